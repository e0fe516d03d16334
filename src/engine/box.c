// SPDX-License-Identifier: GPL-2.0
/*
 * Other tools write the registers without asking. We drop what is in doubt and step
 * aside; writing our values back would spoil their numbers too.
 */
#include "engine/box.h"
#include "engine/global.h"
#include "engine/incident.h"

static __always_inline u64 read_box_control(struct pmubox_box *box)
{
	return (u32)pmubox_read_register(box, box->type->box_ctl, false);
}

/* One that does not answer looks frozen, unless it did not at the last thaw either. */
static bool check_box_control(struct pmubox_box *box, u64 control)
{
	bool frozen;

	if (control == U32_MAX) {
		box->control = control;
		return !box->control_is_mute;
	}
	/* The in-tree driver freezes a box for as long as perf changes its events. */
	if (unlikely(control != box->control) && box->control != U32_MAX &&
	    pmubox_neighbour_is_changing())
		control = box->control;
	box->control_is_mute = false;
	box->freeze_stuck &= control;
	frozen = control & box->type->box_freeze & ~box->freeze_stuck;
	if (box->in_state[PMUBOX_RUNNING] && control != box->control) {
		if (frozen || box->control != U32_MAX)
			pmubox_report(box, frozen ? PMUBOX_BOX_FROZEN : PMUBOX_BOX_CHANGED);
		pmubox_box_doubt(box);
	}
	box->control = control;
	return frozen;
}

/* A box's first event sets the global enable bits, whatever they read as. */
static noinline bool enable_globally(struct pmubox_box *box)
{
	struct pmubox_box *other;
	u64 cleared;
	int err;

	err = pmubox_global_set(box->global, box->type->global_enable,
				box->dirty & PMUBOX_WAS_IDLE, &cleared);
	if (err)
		pmubox_report(box, PMUBOX_BAD_WRITE);
	if (!cleared || pmubox_neighbour_is_changing())
		return !err;

	list_for_each_entry(other, &box->domain->busy, busy_node) {
		if (other->global == box->global && other->in_state[PMUBOX_RUNNING] &&
		    (other->type->global_enable & cleared)) {
			pmubox_report(other, PMUBOX_GLOBAL_CLEARED);
			pmubox_box_doubt(other);
		}
	}
	return !err;
}

static bool is_in_use(const struct pmubox_domain *domain, const struct pmubox_global *global)
{
	const struct pmubox_box *box;

	list_for_each_entry(box, &domain->busy, busy_node) {
		if (box->global == global)
			return true;
	}
	/* The owner of a claim may have found the bits set, and rely on them. */
	return domain->reservations;
}

void pmubox_restore_idle_globals(struct pmubox_domain *domain)
{
	struct pmubox_global *global;

	/* The in-tree driver may have come to rely on the bits. */
	if (pmubox_beside)
		return;
	list_for_each_entry(global, &domain->globals, node) {
		if (global->ours && !is_in_use(domain, global) && pmubox_domain_is_local(domain))
			pmubox_global_restore(global);
	}
}

/* Nothing stops a free-running counter. */
static bool can_freeze(const struct pmubox_box *box)
{
	return pmubox_controlled_counters(box->type);
}

static void set_frozen(struct pmubox_box *box, bool frozen)
{
	if (likely(frozen == box->frozen))
		return;
	box->frozen = frozen;
	if (frozen)
		box->tool_seen_at = box->domain->now;
	pmubox_box_mark_dirty(box, PMUBOX_CHANGED);
}

static noinline void check_freezes(struct pmubox_domain *domain)
{
	bool was_frozen = domain->frozen;
	struct pmubox_box *box;

	domain->checked_at = domain->now;
	domain->frozen = pmubox_shows_freeze(domain);
	if (!domain->frozen || was_frozen)
		return;

	list_for_each_entry(box, &domain->busy, busy_node) {
		if (!box->in_state[PMUBOX_RUNNING] || !can_freeze(box))
			continue;
		pmubox_report(box, PMUBOX_DIE_FROZEN);
		pmubox_box_doubt(box);
		if (in_nmi() && !box->ops->nmi_safe) {
			/* Its next sample checks it. */
			box->checked_at = 0;
			continue;
		}
		set_frozen(box, true);
	}
}

void pmubox_thaw_domain(struct pmubox_domain *domain)
{
	/* Events that ran under the freeze must not miss that it was there. */
	if (!list_empty(&domain->events))
		check_freezes(domain);
	pmubox_release_freezes(domain);
	domain->frozen = false;
	domain->checked_at = domain->now;
	domain->thawed_at = domain->now;
}

static bool freezes_are_due(const struct pmubox_domain *domain, u64 slack)
{
	return domain->now - domain->checked_at > min_t(u64, slack, PMUBOX_FRESH_NS);
}

static noinline void check_in_full(struct pmubox_box *box, u64 control, u64 slack)
{
	struct pmubox_domain *domain = box->domain;
	bool frozen = box->type->box_freeze && check_box_control(box, control);

	if (box->global && !enable_globally(box))
		frozen = true;
	if (can_freeze(box)) {
		if (freezes_are_due(domain, slack))
			check_freezes(domain);
		frozen |= domain->frozen;
	}

	if (frozen)
		pmubox_box_doubt(box);
	set_frozen(box, frozen);
}

void __pmubox_box_check(struct pmubox_box *box, u64 slack)
{
	u64 control = box->type->box_freeze ? read_box_control(box) : 0;
	struct pmubox_domain *domain = box->domain;

	lockdep_assert_held(&domain->lock);
	box->checked_at = domain->now;
	if (control != box->control || (control & box->type->box_freeze) || box->frozen ||
	    box->global || domain->frozen || freezes_are_due(domain, slack))
		check_in_full(box, control, slack);
}

/*
 * Firmware and tools leave boxes frozen, and the freeze bit need not be readable.
 * So this writes the box control in any case.
 */
void pmubox_box_thaw(struct pmubox_box *box)
{
	const struct pmubox_type *type = box->type;
	u64 value, before = box->control == U32_MAX ? 0 : box->control;
	unsigned int tries;

	box->thawed_at = box->domain->now;
	if (!type->box_freeze)
		return;

	value = (before & ~(type->box_freeze | type->box_reset)) | type->box_always;
	/* A tool that freezes it again at once must not pass for a stuck bit. */
	for (tries = 0; tries < PMUBOX_READ_TRIES; tries++) {
		if (box->ops->write(&box->window, type->box_ctl, false, value))
			return;
		box->control = read_box_control(box);
		if (!(box->control & type->box_freeze))
			break;
	}
	box->control_is_mute = box->control == U32_MAX;
	if (!box->control_is_mute)
		box->freeze_stuck = box->control & type->box_freeze;
	if (before & type->box_freeze & ~box->control)
		pmubox_report(box, PMUBOX_BOX_THAWED);
	if (box->frozen)
		pmubox_box_check(box);
}

void pmubox_box_inspect(struct pmubox_box *box, u64 counters)
{
	struct pmubox_counter *counter;

	counters &= box->in_state[PMUBOX_FREE] | pmubox_occupied(box);
	pmubox_for_each_counter(counter, box, counters)
		pmubox_counter_inspect(box, counter);
}

bool pmubox_box_rescan(struct pmubox_box *box)
{
	u64 before = pmubox_occupied(box);
	bool had_filter = box->foreign_filter;

	if (box->scanned_at == box->domain->now)
		return false;
	box->scanned_at = box->domain->now;

	/* The filter is a tool's for as long as any counter may be. */
	pmubox_box_inspect(box, had_filter ? before | pmubox_general_counters(box->type) :
					     before);
	if (!pmubox_occupied(box))
		box->foreign_filter = false;
	return (before & ~pmubox_occupied(box)) || had_filter != box->foreign_filter;
}
