// SPDX-License-Identifier: GPL-2.0
/* What a box's registers do, however they are reached. */
#include <inttypes.h>

#include "hardware.h"

#define FIXED_CONFIG 0xff
#define FIXED_ENABLE BIT(22)
#define EDGE BIT(18)
#define INVERT BIT(23)
#define THRESHOLD_FROM_16 BITS(31, 28)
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

static bool is_switch(const struct reg *reg)
{
	return reg->kind == LAB_BOX_CONTROL || reg->kind == LAB_GLOBAL_CONTROL;
}

/* The box control, or a gate's global control. */
static struct reg *find_switch(struct box *box)
{
	for_each_reg(reg, box)
		if (is_switch(reg))
			return reg;
	return NULL;
}

static uint64_t with_stuck_bits(const struct reg *reg, uint64_t value)
{
	const uint64_t *bits = reg->box->quirks.bits[reg->kind];

	value = (value & ~bits[LAB_STUCK_AT_0]) | bits[LAB_STUCK_AT_1];
	return value & BITS(8 * reg->bytes - 1, 0);
}

/* Chosen: the reset bits clear themselves.  "sticky-reset" is the opposite. */
uint64_t reg_value(const struct reg *reg)
{
	const struct switches *sw = reg->box->unit->switches;
	uint64_t value = reg->value;

	if (is_switch(reg) && !reg->box->quirks.value[LAB_STICKY_RESET])
		value &= ~(sw->reset_controls | sw->reset_counters);
	return with_stuck_bits(reg, value);
}

static uint64_t value_or_zero(struct box *box, enum lab_register kind,
			      unsigned int index)
{
	const struct reg *reg = find_reg(box, kind, index);

	return reg ? reg_value(reg) : 0;
}

bool box_answers(const struct box *box)
{
	return box->fault != LAB_DEAD && box->fault != LAB_INERT;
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
		return BITS(box_width(reg->box) - 1, 0) |
		       (unit->saturates ? OVERFLOW_FLAG : 0);
	case LAB_FIXED_COUNTER:
		return BITS((unit->fixed_width ?: unit->width) - 1, 0);
	case LAB_FREE_COUNTER:
		return BITS(unit->width - 1, 0);
	case LAB_FILTER:
		return (uint32_t)(unit->filter_bits >> 32 * (reg->index % 2));
	case LAB_BOX_CONTROL:
	case LAB_GLOBAL_CONTROL:
		return sw->freeze | sw->thaw | sw->enable | sw->inert |
		       sw->reset_controls | sw->reset_counters |
		       sw->freeze_enable | sw->must_be_0 | sw->must_be_1;
	case LAB_SELECTORS:
		counters = count_regs(reg->box, LAB_COUNTER);
		return BITS(counters * unit->selector_bits - 1, 0);
	case LAB_ENABLES:
		return BITS(count_regs(reg->box, LAB_COUNTER) - 1, 0);
	default:
		return ~0ULL;
	}
}

/* Those of them that exist. */
static uint64_t true_bits(const struct reg *reg)
{
	unsigned int width = reg->box->quirks.value[LAB_NARROW_COUNTERS];

	if (width && is_counter(reg) && reg->kind != LAB_FREE_COUNTER)
		return writable_bits(reg) & BITS(width - 1, 0);
	return writable_bits(reg);
}

static bool control_runs(const struct unit *unit, uint64_t control)
{
	return unit->enable_bit ? control & unit->enable_bit :
				  control & unit->event_bits;
}

bool box_in_use(struct box *box)
{
	for_each_reg(reg, box)
		if (reg->kind == LAB_CONTROL &&
		    control_runs(box->unit, reg_value(reg)))
			return true;
	return (value_or_zero(box, LAB_FIXED_CONTROL, 0) & FIXED_ENABLE) ||
	       value_or_zero(box, LAB_ENABLES, 0);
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
	uint64_t control = counter->control ? reg_value(counter->control) : 0;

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

static uint64_t filter_pair(struct box *box, unsigned int first)
{
	return value_or_zero(box, LAB_FILTER, first) |
	       value_or_zero(box, LAB_FILTER, first + 1) << 32;
}

static bool filter_passes(const struct reg *counter, uint64_t wanted)
{
	struct box *box = counter->box;
	const struct filter_use *use = box->unit->filter_uses;
	uint64_t fields = 0;

	if (counter->kind != LAB_COUNTER || !use)
		return true;
	for (; use->fields; use++)
		if ((reg_value(counter->control) & use->mask) == use->value)
			fields |= use->fields;
	if (!fields)
		return true;

	if (box->unit->masked_filter)
		fields &= filter_pair(box, 2);
	return !((filter_pair(box, 0) ^ wanted) & fields);
}

/*
 * An inverted threshold counts the cycles that have fewer events than that.
 * Chosen: no event happens 16 times in a cycle.
 */
static bool counts_every_cycle(const struct reg *counter)
{
	const struct unit *unit = counter->box->unit;
	uint64_t control = counter->control ? reg_value(counter->control) : 0;

	return counter->kind == LAB_COUNTER && control_runs(unit, control) &&
	       control & (unit->invert_bit ?: INVERT) && !(control & EDGE) &&
	       control & THRESHOLD_FROM_16;
}

bool counter_sees(const struct reg *counter, const struct flow *flow)
{
	if (flow->origin == CYCLES)
		return counts_every_cycle(counter);
	return counter_selects(counter, flow->config) &&
	       filter_passes(counter, flow->filter);
}

static bool is_frozen(struct box *box)
{
	const struct switches *sw = box->unit->switches;
	const struct reg *reg = find_switch(box);

	if (!reg)
		return false;
	if (sw->enable)
		return !(reg_value(reg) & sw->enable);
	if (sw->freeze_enable & ~reg_value(reg))
		return false;
	return (reg_value(reg) & sw->freeze) || box->awaits_thaw;
}

/* Only in a discovery table's units does a reset last while its bit is set. */
static uint64_t held_resets(struct box *box)
{
	const struct switches *sw = box->unit->switches;

	if (!box->table || !sw)
		return 0;
	return value_or_zero(box, LAB_BOX_CONTROL, 0) &
	       (sw->reset_controls | sw->reset_counters);
}

static bool box_runs(struct box *box)
{
	struct box *gate = box->gate;

	if (held_resets(box))
		return false;
	for (struct box *above = box; above; above = above->gate)
		if (is_frozen(above))
			return false;
	return !box->unit->needs_global_write ||
	       (gate && gate->switches_written);
}

/* Its part of the last @amount events of @flow, which are dealt out in turn. */
static uint64_t share_of(const struct reg *counter, const struct flow *flow,
			 uint64_t amount)
{
	const struct unit *unit = counter->box->unit;
	__uint128_t share;

	if (!unit->share)
		return amount;
	share = unit->share(reg_value(counter->control));
	return flow->total * share / WHOLE_SHARE -
	       (flow->total - amount) * share / WHOLE_SHARE;
}

static void advance(struct reg *counter, uint64_t amount)
{
	uint64_t bits = true_bits(counter), top = bits & ~OVERFLOW_FLAG;

	if (counter->box->unit->saturates &&
	    amount > top - (counter->value & top))
		counter->value = bits;
	else
		counter->value = (counter->value + amount) & bits;
}

void box_count(struct box *box, const struct flow *flow, uint64_t amount)
{
	bool runs;

	if (!amount || box->fault == LAB_INERT)
		return;

	runs = box_runs(box);
	for_each_reg(reg, box) {
		if (!runs && reg->kind != LAB_FREE_COUNTER)
			continue;
		if (is_counter(reg) && counter_sees(reg, flow))
			advance(reg, share_of(reg, flow, amount));
	}
}

uint64_t reg_read(struct reg *reg)
{
	if (!is_counter(reg))
		return reg_value(reg);
	traffic_settle(reg->box);
	return reg->value & true_bits(reg);
}

/* Complains of a value that software should not write. */
void reg_check(const struct reg *reg, uint64_t value)
{
	const struct box *box = reg->box;
	const uint64_t *bits = box->quirks.bits[reg->kind];
	uint64_t ones = bits[LAB_STUCK_AT_1] | bits[LAB_READS_AS_1];
	const struct switches *sw = box->unit->switches;
	const char *problem;

	if (is_switch(reg) &&
	    (value & sw->must_be_0 & ~ones || ~value & sw->must_be_1))
		note_stray_write(reg->address);

	if (reg->kind == LAB_FREE_COUNTER)
		problem = "it is read-only";
	else if (value & ~(writable_bits(reg) | ones))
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

void box_hold_reset(struct box *box)
{
	const struct switches *sw = box->unit->switches;
	uint64_t held = held_resets(box);

	if (held)
		box_clear(box, held & sw->reset_controls,
			  held & sw->reset_counters);
}

static void apply_switches(struct reg *reg, uint64_t value)
{
	struct box *box = reg->box;
	const struct switches *sw = box->unit->switches;

	reg->value = value;
	if (sw->thaw && (value & reg_value(reg) & sw->freeze))
		box->awaits_thaw = true;
	else if (reg_value(reg) & sw->thaw)
		box->awaits_thaw = false;
}

static void write_switches(struct reg *reg, uint64_t value)
{
	struct box *box = reg->box;
	uint64_t acting = with_stuck_bits(reg, value);
	bool controls = acting & box->unit->switches->reset_controls;
	bool counters = acting & box->unit->switches->reset_counters;

	if (reg->kind == LAB_BOX_CONTROL) {
		box_clear(box, controls, counters);
	} else {
		for_each_box(gated) {
			if (gated->gate == box)
				box_clear(gated, controls, counters);
			else if (gated->gate && gated->gate->gate == box)
				traffic_settle(gated);
		}
	}
	apply_switches(reg, value);
	box->switches_written = true;
}

void reg_write(struct reg *reg, uint64_t value)
{
	struct box *box = reg->box;

	traffic_settle(box);
	value &= true_bits(reg);

	switch (reg->kind) {
	case LAB_BOX_CONTROL:
	case LAB_GLOBAL_CONTROL:
		write_switches(reg, value);
		break;
	case LAB_BOX_STATUS:
		reg->value &= ~value;
		break;
	case LAB_CONTROL:
		if (with_stuck_bits(reg, value) & box->unit->clear_bit)
			find_reg(box, LAB_COUNTER, reg->index)->value = 0;
		reg->value = value & ~box->unit->clear_bit;
		break;
	default:
		reg->value = value;
	}
	box_hold_reset(box);
}

bool freezes_socket(struct box *box)
{
	return find_reg(box, LAB_GLOBAL_CONTROL, 0) &&
	       box->unit->switches->freeze;
}

/* @value, changed to freeze or to run, and to reset nothing. */
static uint64_t switched(const struct switches *sw, uint64_t value, bool frozen)
{
	uint64_t stop = sw->freeze, run = sw->thaw | sw->enable;

	value &= ~(stop | run | sw->reset_controls | sw->reset_counters);
	return value | sw->freeze_enable | (frozen ? stop : run);
}

void box_freeze(struct box *box, bool frozen)
{
	struct reg *reg = find_switch(box);

	/* A client's enable bit is all that stops its MSR units. */
	if (!reg && box->gate && box->gate->unit->switches->enable)
		reg = find_switch(box->gate);
	if (reg)
		reg_write(reg, switched(reg->box->unit->switches, reg->value,
					frozen));
}

void box_power_on(struct box *box)
{
	const struct switches *sw = box->unit->switches;
	struct reg *control = find_switch(box);

	box->awaits_thaw = false;
	box->switches_written = false;
	for_each_reg(reg, box)
		reg->value = 0;
	if (!control)
		return;

	if (box->quirks.value[LAB_STARTS_FROZEN])
		apply_switches(control, switched(sw, sw->at_reset, true));
	else
		apply_switches(control, sw->at_reset);
}
