// SPDX-License-Identifier: GPL-2.0
#include "perf/report.h"
#include "perf/stray.h"

DEFINE_PER_CPU(struct pmubox_perf_event *, pmubox_stopped_strays);

static void note_times(struct pmubox_perf_event *state)
{
	pmubox_times_seen(&state->shown.times, state->perf);
	if (pmubox_has_software_leader(state->perf))
		pmubox_times_seen(&state->leader->times, state->perf->group_leader);
}

static void take_off_all_time(struct pmubox_perf_event *state)
{
	struct perf_event *leader = pmubox_foreign_leader(state->perf);
	s64 loss = pmubox_unseen_time(state, local_clock());

	pmubox_times_take_off(&state->shown.times, state->perf, loss);
	if (leader)
		pmubox_times_take_off(&state->leader->times, leader, loss);
	note_times(state);
}

void pmubox_stray_add(struct pmubox_perf_event *state)
{
	pmubox_domain_lock(state->event.domain);
	if (!state->stopped)
		note_times(state);
	pmubox_domain_unlock(state->event.domain);
}

void pmubox_stray_del(struct pmubox_perf_event *state)
{
	if (state->stopped)
		return;
	state->stopped = true;
	state->next_stopped = __this_cpu_xchg(pmubox_stopped_strays, state);
}

void __pmubox_strays_enable(void)
{
	struct pmubox_perf_event *state = __this_cpu_xchg(pmubox_stopped_strays, NULL);

	for (; state; state = state->next_stopped) {
		pmubox_domain_lock(state->event.domain);
		take_off_all_time(state);
		state->stopped = false;
		pmubox_domain_unlock(state->event.domain);
	}
}

void pmubox_stray_read(struct pmubox_perf_event *state)
{
	if (!pmubox_domain_trylock(state->event.domain))
		return;
	if (pmubox_times_are_locked(&state->shown.times, state->perf)) {
		take_off_all_time(state);
	} else {
		pmubox_times_peek(&state->shown.times, state->perf, U64_MAX);
		state->peeked_at = local_clock();
	}
	pmubox_domain_unlock(state->event.domain);
}
