// SPDX-License-Identifier: GPL-2.0
/* What a box's registers do, however they are reached. */
#include <inttypes.h>

#include "hardware.h"

#define FIXED_CONFIG 0xff
#define FIXED_ENABLE BIT(22)
/* Controls keep this bit, but no uncore overflow interrupt is modelled. */
#define OVERFLOW_ENABLE BIT(20)

static const char *const register_names[LAB_REGISTER_KINDS] =
	LAB_REGISTER_NAMES;

struct reg *find_reg(struct box *box, enum lab_register kind,
		     unsigned int index)
{
	for_each_reg(reg, box)
		if (reg->kind == kind && reg->index == index)
			return reg;
	return NULL;
}

unsigned int count_regs(const struct box *box, enum lab_register kind)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < box->reg_count; i++)
		count += box->regs[i].kind == kind;
	return count;
}

static uint64_t value_or_zero(struct box *box, enum lab_register kind,
			      unsigned int index)
{
	const struct reg *reg = find_reg(box, kind, index);

	return reg ? reg->value : 0;
}

unsigned int box_width(const struct box *box)
{
	if (settings.width && box->table && !box->unit->misdescribed)
		return settings.width;
	return box->unit->width;
}

bool is_counter(const struct reg *reg)
{
	return reg->kind == LAB_COUNTER || reg->kind == LAB_FIXED_COUNTER ||
	       reg->kind == LAB_FREE_COUNTER;
}

/* The bits that a write may set. */
static uint64_t writable_bits(const struct reg *reg)
{
	const struct unit *unit = reg->box->unit;
	const struct switches *sw = unit->switches;
	unsigned int counters;

	switch (reg->kind) {
	case LAB_CONTROL:
		return unit->event_bits | unit->enable_bit | unit->clear_bit |
		       unit->mode_bits | OVERFLOW_ENABLE;
	case LAB_FIXED_CONTROL:
		return FIXED_ENABLE | OVERFLOW_ENABLE;
	case LAB_COUNTER:
		return BITS(box_width(reg->box) - 1, 0);
	case LAB_FIXED_COUNTER:
	case LAB_FREE_COUNTER:
		return BITS(unit->width - 1, 0);
	case LAB_FILTER:
		return (uint32_t)(unit->filter_bits >> 32 * reg->index);
	case LAB_BOX_CONTROL:
	case LAB_GLOBAL_CONTROL:
		return sw->freeze | sw->thaw | sw->enable | sw->inert |
		       sw->reset_controls | sw->reset_counters;
	case LAB_SELECTORS:
		counters = count_regs(reg->box, LAB_COUNTER);
		return BITS(counters * unit->selector_bits - 1, 0);
	case LAB_ENABLES:
		return BITS(count_regs(reg->box, LAB_COUNTER) - 1, 0);
	default:
		return ~0ULL;
	}
}

static bool control_runs(const struct unit *unit, uint64_t control)
{
	return unit->enable_bit ? control & unit->enable_bit :
				  control & unit->event_bits;
}

static bool may_count(const struct unit *unit, uint64_t control,
		      unsigned int counter)
{
	const struct constraint *rule = unit->constraints;
	uint8_t code = control, umask = control >> 8;

	for (; rule && rule->counters; rule++)
		if (code >= rule->first && code <= rule->last &&
		    (!rule->umask || rule->umask == umask))
			return rule->counters & BIT(counter);
	return true;
}

static bool packed_selects(const struct reg *counter, uint64_t config)
{
	struct box *box = counter->box;
	unsigned int bits = box->unit->selector_bits;
	uint64_t selector = value_or_zero(box, LAB_SELECTORS, 0);

	selector = selector >> counter->index * bits & BITS(bits - 1, 0);
	return (value_or_zero(box, LAB_ENABLES, 0) & BIT(counter->index)) &&
	       config == (counter->index << bits | selector);
}

uint64_t free_config(const struct reg *counter)
{
	if (counter->box->unit->plain_codes)
		return counter->index;
	return FIXED_CONFIG | counter->index << 8;
}

bool counter_selects(const struct reg *counter, uint64_t config)
{
	const struct unit *unit = counter->box->unit;
	uint64_t control = counter->control ? counter->control->value : 0;

	switch (counter->kind) {
	case LAB_FREE_COUNTER:
		return config == free_config(counter);
	case LAB_FIXED_COUNTER:
		return config == FIXED_CONFIG && (control & FIXED_ENABLE);
	case LAB_COUNTER:
		if (unit->selector_bits)
			return packed_selects(counter, config);
		config &= ~(unit->enable_bit | unit->mode_bits);
		return (control & unit->event_bits) == config &&
		       control_runs(unit, control) &&
		       may_count(unit, control, counter->index);
	default:
		return false;
	}
}

static bool filter_passes(const struct reg *counter, uint64_t wanted)
{
	struct box *box = counter->box;
	const struct filter_use *use = box->unit->filter_uses;
	uint64_t fields = 0, filter;

	if (counter->kind != LAB_COUNTER || !use)
		return true;
	for (; use->fields; use++)
		if ((counter->control->value & use->mask) == use->value)
			fields |= use->fields;
	if (!fields)
		return true;

	filter = value_or_zero(box, LAB_FILTER, 0) |
		 value_or_zero(box, LAB_FILTER, 1) << 32;
	return !((filter ^ wanted) & fields);
}

bool counter_sees(const struct reg *counter, const struct flow *flow)
{
	return counter_selects(counter, flow->config) &&
	       filter_passes(counter, flow->filter);
}

static bool box_runs(const struct box *box)
{
	const struct box *gate = box->gate;

	if (box->frozen || (gate && gate->frozen))
		return false;
	return !box->unit->needs_global_write ||
	       (gate && gate->switches_written);
}

void box_count(struct box *box, const struct flow *flow, uint64_t amount)
{
	bool runs = box_runs(box);

	for_each_reg(reg, box) {
		if (!runs && reg->kind != LAB_FREE_COUNTER)
			continue;
		if (counter_sees(reg, flow))
			reg->value = (reg->value + amount) & writable_bits(reg);
	}
}

uint64_t reg_read(struct reg *reg)
{
	if (!is_counter(reg))
		return reg->value;
	traffic_settle(reg->box);
	return reg->value & writable_bits(reg);
}

/* Complains of a value that software should not write. */
void reg_check(const struct reg *reg, uint64_t value)
{
	const struct box *box = reg->box;
	const char *problem;

	if (reg->kind == LAB_FREE_COUNTER)
		problem = "it is read-only";
	else if (value & ~writable_bits(reg))
		problem = "reserved bits are set";
	else if (reg->kind == LAB_CONTROL && control_runs(box->unit, value) &&
		 !may_count(box->unit, value, reg->index))
		problem = "this counter cannot count that event";
	else
		return;

	model_complain("%s:%u:%u: %#" PRIx64 " written to %s %u: %s",
		       box->unit->name, box->die, box->id, value,
		       register_names[reg->kind], reg->index, problem);
}

void box_clear(struct box *box, bool controls, bool counters)
{
	traffic_settle(box);
	for_each_reg(reg, box) {
		switch (reg->kind) {
		case LAB_CONTROL:
		case LAB_FIXED_CONTROL:
		case LAB_SELECTORS:
		case LAB_ENABLES:
			if (controls)
				reg->value = 0;
			break;
		case LAB_COUNTER:
		case LAB_FIXED_COUNTER:
			if (counters)
				reg->value = 0;
			break;
		default:
			break;
		}
	}
}

static void apply_switches(struct reg *reg, uint64_t value)
{
	struct box *box = reg->box;
	const struct switches *sw = box->unit->switches;

	if (sw->enable)
		box->frozen = !(value & sw->enable);
	else if (value & sw->freeze)
		box->frozen = true;
	else if (!sw->thaw || (value & sw->thaw))
		box->frozen = false;

	/* Chosen: the reset bits clear themselves. */
	reg->value = value & ~(sw->reset_controls | sw->reset_counters);
}

static void write_switches(struct reg *reg, uint64_t value)
{
	struct box *box = reg->box;
	bool controls = value & box->unit->switches->reset_controls;
	bool counters = value & box->unit->switches->reset_counters;

	if (reg->kind == LAB_BOX_CONTROL) {
		box_clear(box, controls, counters);
	} else {
		for_each_box(gated)
			if (gated->gate == box)
				box_clear(gated, controls, counters);
	}
	apply_switches(reg, value);
	box->switches_written = true;
}

void reg_write(struct reg *reg, uint64_t value)
{
	struct box *box = reg->box;

	traffic_settle(box);
	value &= writable_bits(reg);

	switch (reg->kind) {
	case LAB_BOX_CONTROL:
	case LAB_GLOBAL_CONTROL:
		write_switches(reg, value);
		break;
	case LAB_BOX_STATUS:
		reg->value &= ~value;
		break;
	case LAB_CONTROL:
		if (value & box->unit->clear_bit)
			find_reg(box, LAB_COUNTER, reg->index)->value = 0;
		reg->value = value & ~box->unit->clear_bit;
		break;
	default:
		reg->value = value;
	}
}

/* A box with no control of its own is frozen through its global control. */
void box_freeze(struct box *box, bool frozen)
{
	struct reg *reg = find_reg(box, LAB_BOX_CONTROL, 0);
	const struct switches *sw;
	uint64_t stop, run;

	if (!reg && box->gate)
		reg = find_reg(box->gate, LAB_GLOBAL_CONTROL, 0);
	if (!reg)
		return;

	sw = reg->box->unit->switches;
	stop = sw->freeze;
	run = sw->thaw | sw->enable;
	reg_write(reg, (reg->value & ~(stop | run)) | (frozen ? stop : run));
}

void box_power_on(struct box *box)
{
	box->frozen = false;
	box->switches_written = false;
	for_each_reg(reg, box) {
		reg->value = 0;
		if (reg->kind == LAB_BOX_CONTROL ||
		    reg->kind == LAB_GLOBAL_CONTROL)
			apply_switches(reg, box->unit->switches->at_reset);
	}
}
