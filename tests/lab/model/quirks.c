// SPDX-License-Identifier: GPL-2.0
/*
 * Sets a box's quirks, and applies the quirks and errata that stand between the
 * guest and a register.  box.c and traffic.c apply those that change what counts.
 */
#include <inttypes.h>

#include "hardware.h"

const char *set_quirk(struct box *box, uint64_t quirk, uint64_t value)
{
	if (quirk >= LAB_QUIRK_KINDS)
		return "no such quirk";
	if (quirk == LAB_NARROW_COUNTERS && (value == 1 || value > 64))
		return "narrow counters need a width of 2 to 64 bits";
	if (quirk != LAB_NARROW_COUNTERS && value > 1)
		return "the quirk's value is 0 or 1";

	box->quirks.value[quirk] = value;
	if (quirk == LAB_STARTS_FROZEN && value)
		box_freeze(box, true);
	box_hold_reset(box);
	return NULL;
}

const char *set_stuck(struct box *box, uint64_t kind, uint64_t how,
		      uint64_t bits)
{
	if (how >= LAB_STUCK_KINDS)
		return "no such way to stick";
	if (kind != LAB_CONTROL && kind != LAB_FIXED_CONTROL &&
	    kind != LAB_FILTER && kind != LAB_BOX_CONTROL &&
	    kind != LAB_GLOBAL_CONTROL)
		return "only the bits of controls and filters can stick";

	if (kind == LAB_GLOBAL_CONTROL && box->gate)
		box = box->gate;
	box->quirks.bits[kind][how] = bits;
	box_hold_reset(box);
	return NULL;
}

void set_frozen_sockets(bool frozen)
{
	for_each_box(box)
		if (freezes_socket(box))
			set_quirk(box, LAB_STARTS_FROZEN, frozen);
}

/* Boxes share a global control, and any one of them gives it the quirk. */
static bool hides_freeze(const struct reg *reg)
{
	if (reg->kind == LAB_BOX_CONTROL)
		return reg->box->quirks.value[LAB_WRITE_ONLY_FREEZE];
	if (reg->kind != LAB_GLOBAL_CONTROL)
		return false;

	for_each_box(box)
		if (box->gate == reg->box &&
		    box->quirks.value[LAB_WRITE_ONLY_FREEZE])
			return true;
	return false;
}

uint64_t quirky_read(const struct reg *reg, uint64_t value)
{
	const struct switches *sw = reg->box->unit->switches;
	const uint64_t *bits = reg->box->quirks.bits[reg->kind];

	if (reg->kind == LAB_BOX_CONTROL && settings.write_only_boxes)
		value = 0;
	if (hides_freeze(reg))
		value &= ~(sw->freeze | sw->thaw | sw->enable);
	return (value & ~bits[LAB_READS_AS_0]) | bits[LAB_READS_AS_1];
}

static bool is_writable_counter(const struct reg *reg)
{
	return reg->kind == LAB_COUNTER || reg->kind == LAB_FIXED_COUNTER;
}

bool write_is_ignored(const struct reg *reg)
{
	const uint64_t *quirks = reg->box->quirks.value;

	if (!is_writable_counter(reg))
		return reg->kind == LAB_FREE_COUNTER;
	return quirks[LAB_DEAF_COUNTERS] ||
	       quirks[LAB_FAULTING_COUNTER_WRITES] ||
	       (quirks[LAB_IDLE_DEAF_COUNTERS] && !box_in_use(reg->box));
}

bool write_faults(const struct reg *reg)
{
	return is_writable_counter(reg) && box_answers(reg->box) &&
	       reg->box->quirks.value[LAB_FAULTING_COUNTER_WRITES];
}

bool write_is_refused(const struct reg *reg, uint64_t value)
{
	const struct box *box = reg->box;

	if (reg->kind != LAB_BOX_CONTROL || !box_answers(box) ||
	    !box->unit->switches->one_bit_at_a_time ||
	    __builtin_popcountll(value & ~reg->value) < 2)
		return false;

	model_complain("%s:%u:%u: %#" PRIx64
		       " sets several bits of the box control at once",
		       box->unit->name, box->die, box->id, value);
	return true;
}

/* Chosen: a write that enables the counter leaves the old event in place. */
uint64_t quirky_write(const struct reg *reg, uint64_t value)
{
	const struct unit *unit = reg->box->unit;

	if (reg->kind != LAB_CONTROL || !(value & unit->enable_bit) ||
	    !reg->box->forgets_events || !settings.write_twice)
		return value;
	return (value & ~unit->event_bits) | (reg->value & unit->event_bits);
}
