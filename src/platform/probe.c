// SPDX-License-Identifier: GPL-2.0
/*
 * Asks the hardware what the discovery table leaves out and no source is sure
 * of.  A probe writes only to idle controls, and puts back what they held.
 */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/delay.h>

#include "compat/cpu.h"
#include "compat/msr.h"
#include "engine/registry.h"
#include "lib/ops.h"
#include "platform/probe.h"
#include "platform/topology.h"

/* Thousands of cycles of any uncore clock. */
#define TICK_US		10

#define CTL_EVENT	GENMASK(15, 0)
/*
 * For the control of a discovery table's unit. Its other bits may mean anything, so these
 * keep to the fields that the in-tree driver gives to users on any CPU.
 */
#define CTL_CLOCK	0x01		/* the clock's event code in most units */
/* With inv and a threshold of 31: the cycles in which that event adds less. */
#define CTL_CYCLES	(CTL_CLOCK | BIT(23) | GENMASK(28, 24))

#define NARROW_STEP	4
#define WIDE_STEP	8

struct msr_trial {
	u32 ctl;
	u32 ctr;
	u32 enable;
	bool works;
};

static void try_control(void *arg)
{
	struct msr_trial *trial = arg;
	u64 value;

	if (rdmsrq_safe(trial->ctl, &value))
		return;
	trial->works = value;
	if (value || wrmsrq_safe(trial->ctl, CTL_EVENT))
		return;
	trial->works = !rdmsrq_safe(trial->ctl, &value) && value;
	wrmsrq_safe(trial->ctl, 0);
}

/* Whether the MSR holds an event code.  With no enable bit, that starts nothing. */
bool pmubox_is_control(unsigned int die, u32 msr)
{
	struct msr_trial trial = { .ctl = msr };

	return pmubox_call_on_die(die, try_control, &trial) && trial.works;
}

static bool rises(u32 msr)
{
	u64 before, after;

	if (rdmsrq_safe(msr, &before))
		return false;
	udelay(TICK_US);
	return !rdmsrq_safe(msr, &after) && after > before;
}

static void try_clock(void *arg)
{
	struct msr_trial *trial = arg;
	u64 value;

	if (rdmsrq_safe(trial->ctl, &value))
		return;
	if (value & trial->enable) {
		/* Another tool has started it. */
		trial->works = rises(trial->ctr);
	} else if (!value && !rises(trial->ctr) && !wrmsrq_safe(trial->ctl, trial->enable)) {
		trial->works = rises(trial->ctr);
		wrmsrq_safe(trial->ctl, 0);
	}
}

static bool clock_works(const struct pmubox_type *type,
			const struct pmubox_place *place)
{
	struct msr_trial trial = {
		.ctl = place->base + type->fixed_ctl,
		.ctr = place->base + type->fixed_ctr,
		.enable = type->fixed_enable,
	};

	return !place->unreachable && pmubox_call_on_die(place->die, try_clock, &trial) &&
	       trial.works;
}

/* Keeps the fixed counter of an MSR unit only if its control starts it. */
void pmubox_probe_clock(struct pmubox_found_type *found)
{
	struct pmubox_type *type = &found->type;
	unsigned int i;

	for (i = 0; i < found->num_places; i++) {
		if (clock_works(type, &found->places[i]))
			return;
		pmubox_thaw_die(found->places[i].die);
		if (clock_works(type, &found->places[i]))
			return;
	}
	type->fixed_ctr_bits = 0;
	type->fixed_ctr = 0;
	type->fixed_ctl = 0;
	type->fixed_enable = 0;
}

struct slice_trial {
	const struct pmubox_type *type;
	u32 base;
	enum clock_state {
		CLOCK_UNKNOWN,
		CLOCK_STANDS,
		CLOCK_TICKS,
	} clock;
};

/* A slice's clock is event 0. Only an idle box is thawed, so only that can be seen to lack it. */
static void try_slice(void *arg)
{
	struct slice_trial *trial = arg;
	const struct pmubox_type *type = trial->type;
	u32 ctl = trial->base + type->event_ctl, ctr = trial->base + type->perf_ctr;
	u32 box_ctl = trial->base + type->box_ctl;
	u64 control, count, box_control, echo;
	int i, spare = -1;
	bool idle = true;

	for (i = 0; i < type->num_counters; i++) {
		if (rdmsrq_safe(ctl + i, &control)) {
			trial->clock = CLOCK_STANDS;
			return;
		}
		if (control & type->enable)
			idle = false;
		else
			spare = i;
	}
	if (spare < 0 || rdmsrq_safe(ctl + spare, &control) || rdmsrq_safe(ctr + spare, &count) ||
	    rdmsrq_safe(box_ctl, &box_control))
		return;

	box_control &= ~(u64)type->box_reset;
	if (idle)
		wrmsrq_safe(box_ctl, box_control & ~(u64)type->box_freeze);
	wrmsrq_safe(ctl + spare, type->enable);
	if (rises(ctr + spare))
		trial->clock = CLOCK_TICKS;
	else if (idle && !rdmsrq_safe(ctl + spare, &echo) && echo == type->enable)
		trial->clock = CLOCK_STANDS;
	wrmsrq_safe(ctl + spare, control);
	wrmsrq_safe(ctr + spare, count);
	if (idle && (box_control & type->box_freeze))
		wrmsrq_safe(box_ctl, box_control);
}

static enum clock_state slice_clock(const struct pmubox_type *type, unsigned int die, u32 base)
{
	struct slice_trial trial = { .type = type, .base = base };

	pmubox_call_on_die(die, try_slice, &trial);
	return trial.clock;
}

static bool lacks_clock(const struct pmubox_found_type *found, const struct pmubox_place *place,
			unsigned int certain)
{
	const struct pmubox_type *type = &found->type;
	enum clock_state clock = CLOCK_UNKNOWN;
	unsigned int i, die = place->die;

	/* Ours stands in while that one is offline. */
	if (READ_ONCE(pmubox_domain(PMUBOX_SCOPE_DIE, die)->cpu) == PMUBOX_NO_CPU)
		die = topology_logical_die_id(raw_smp_processor_id());

	if (slice_clock(type, die, place->base) != CLOCK_STANDS)
		return false;
	pmubox_thaw_die(die);
	if (slice_clock(type, die, place->base) != CLOCK_STANDS)
		return false;
	/* If a slice that must be there stands too, it is the trial that has failed. */
	for (i = 0; i < certain && clock == CLOCK_UNKNOWN; i++)
		clock = slice_clock(type, die, found->unit->offset + i * type->msr_offset);
	return clock != CLOCK_STANDS;
}

/*
 * Leaves out the cache slices that the cores do not account for and that have no clock. Their
 * registers may hold writes, but they would lower each average over the slices.
 */
void pmubox_probe_slices(struct pmubox_found_type *found)
{
	unsigned int cores = topology_num_cores_per_package();
	unsigned int certain = max(cores / found->unit->cores_per_slice, 1U);
	unsigned int i, kept = 0;

	for (i = 0; i < found->num_places; i++) {
		const struct pmubox_place *place = &found->places[i];

		if (place->id < certain || !lacks_clock(found, place, certain))
			found->places[kept++] = *place;
	}
	if (kept < found->num_places)
		pr_info("%s: leaving out %u of %u boxes, which have no clock\n", found->type.name,
			found->num_places - kept, found->num_places);
	found->num_places = kept;
}

/*
 * The control 8 bytes past the first drives counter 1 or counter 2, which gives
 * the step away.  A box with two counters may have no register there, so it is
 * asked only whether the in-tree driver's second control drives counter 1.
 */
struct trial {
	const struct pmubox_type *type;
	struct pmubox_window window;
	u32 distance;
	/* Gives the step, or 0 if this box does not tell. */
	u32 (*run)(const struct trial *trial);
	u32 step;
};

static u64 read_count(const struct trial *trial, unsigned int counter)
{
	const struct pmubox_type *type = trial->type;

	return type->ops->read_counter(&trial->window,
				       type->perf_ctr + counter * sizeof(u64),
				       type->perf_ctr_bits > 32);
}

static void write_count(const struct trial *trial, unsigned int counter,
			u64 count)
{
	const struct pmubox_type *type = trial->type;

	type->ops->write_counter(&trial->window,
				 type->perf_ctr + counter * sizeof(u64),
				 type->perf_ctr_bits > 32, count);
}

static u64 read_control(const struct trial *trial, u32 distance)
{
	const struct pmubox_type *type = trial->type;

	return (u32)type->ops->read(&trial->window, type->event_ctl + distance, false);
}

static void pulse_control(const struct trial *trial, u32 value)
{
	const struct pmubox_type *type = trial->type;
	u32 offset = type->event_ctl + trial->distance;
	u64 held = read_control(trial, trial->distance);

	type->ops->write(&trial->window, offset, false, value);
	udelay(TICK_US);
	type->ops->write(&trial->window, offset, false, held);
}

static bool stays_at(const struct trial *trial, unsigned int counter, u64 count)
{
	udelay(TICK_US);
	return count != U64_MAX && read_count(trial, counter) == count;
}

static bool starts_counter(const struct trial *trial, unsigned int counter, u32 event)
{
	u64 before = read_count(trial, counter), after;

	if (!stays_at(trial, counter, before))
		return false;
	pulse_control(trial, event);
	after = read_count(trial, counter);
	if (after == before || !stays_at(trial, counter, after))
		return false;
	write_count(trial, counter, before);
	return true;
}

static bool is_idle(const struct trial *trial)
{
	u32 distance;

	for (distance = 0; distance <= trial->distance; distance += NARROW_STEP) {
		if (read_control(trial, distance) & CTL_EVENT)
			return false;
	}
	return true;
}

static u32 by_event(const struct trial *trial, u32 event)
{
	if (starts_counter(trial, 1, event))
		return trial->distance;
	return trial->type->num_counters > 2 && starts_counter(trial, 2, event) ? NARROW_STEP : 0;
}

static u32 by_starting(const struct trial *trial)
{
	if (!is_idle(trial))
		return 0;
	return by_event(trial, CTL_CLOCK) ?: by_event(trial, CTL_CYCLES);
}

/*
 * The freeze bit need not be readable. The in-tree driver leaves reset bits set, which may
 * hold a box at 0.
 */
static u32 by_thawing(const struct trial *trial)
{
	const struct pmubox_type *type = trial->type;
	u64 control;
	u32 step;

	if (!is_idle(trial) ||
	    pmubox_read_or_fail(type->ops, &trial->window, type->box_ctl, false, &control) ||
	    control == U32_MAX)
		return 0;
	control &= ~type->box_reset;
	type->ops->write(&trial->window, type->box_ctl, false, control & ~type->box_freeze);
	step = by_starting(trial);
	if (control & type->box_freeze)
		type->ops->write(&trial->window, type->box_ctl, false, control);
	return step;
}

/* No box looks idle if an event bit is stuck, but then it shows in each control. */
static u32 by_stuck_bits(const struct trial *trial)
{
	u32 first = read_control(trial, 0), next = read_control(trial, NARROW_STEP);

	if (trial->distance != WIDE_STEP || first == U32_MAX ||
	    hweight32(first & CTL_EVENT) != 1 || read_control(trial, WIDE_STEP) != first)
		return 0;
	if (next == first)
		return NARROW_STEP;
	/* A tool may have put one event on every other control. */
	return !next && read_control(trial, 2 * WIDE_STEP) == first ? WIDE_STEP : 0;
}

static void run_trial(void *arg)
{
	struct trial *trial = arg;

	trial->step = trial->run(trial);
}

/* The step that the first box to tell has, or 0. */
static u32 find_step(const struct pmubox_found_type *found, u32 (*run)(const struct trial *))
{
	const struct pmubox_type *type = &found->type;
	u32 size = max(type->event_ctl, type->perf_ctr) +
		   type->num_counters * sizeof(u64);
	bool far = type->num_counters > 2 || type->ops == &pmubox_pci_ops;
	unsigned int i;
	u32 step = 0;

	for (i = 0; !step && i < found->num_places; i++) {
		const struct pmubox_place *place = &found->places[i];
		struct trial trial = {
			.type = type,
			.window = { .base = place->base, .pdev = place->pdev },
			.distance = far ? WIDE_STEP : NARROW_STEP,
			.run = run,
		};

		if (place->unreachable || type->ops->attach(&trial.window, size))
			continue;
		if (!pmubox_call_on_die(place->die, run_trial, &trial))
			run_trial(&trial);
		step = trial.step;
		if (type->ops->detach)
			type->ops->detach(&trial.window);
	}
	return step;
}

/* What disturbs least goes first. */
static u32 learn_step(const struct pmubox_found_type *found)
{
	const struct pmubox_type *type = &found->type;
	unsigned int die;
	u32 step;

	/* Wide controls would reach into the counters. */
	if (type->event_ctl < type->perf_ctr &&
	    type->event_ctl + WIDE_STEP * type->num_counters > type->perf_ctr)
		return NARROW_STEP;
	step = find_step(found, by_starting);
	if (step)
		return step;
	for (die = 0; die < pmubox_num_dies(); die++)
		pmubox_thaw_die(die);
	return find_step(found, by_thawing) ?: find_step(found, by_stuck_bits);
}

/*
 * Finds the step between the controls of a PCI or MMIO unit.  With a wrong one,
 * an event would be read from a counter that another control drives.  If no box
 * tells, the type's step stands; if that has none, only counter 0 is used.
 */
void pmubox_probe_step(struct pmubox_found_type *found)
{
	struct pmubox_type *type = &found->type;

	if (type->ops == &pmubox_msr_ops || type->num_counters < 2)
		return;
	type->ctl_step = learn_step(found) ?: type->ctl_step;
	if (type->ctl_step)
		return;
	pr_notice("%s: using one of %u counters, since no idle box showed where the other controls are\n",
		  type->name, type->num_counters);
	type->num_counters = 1;
}
