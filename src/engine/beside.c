// SPDX-License-Identifier: GPL-2.0
#include "engine/beside.h"

bool pmubox_beside __read_mostly;

/* The boxes of a socket ask the same thing one after the other, so answers are kept. */
bool pmubox_neighbour_may_have(struct pmubox_domain *domain, int index, u32 event)
{
	struct pmubox_answer *answer = &domain->answers[index & (PMUBOX_ANSWERS - 1)];
	int former = READ_ONCE(domain->former_cpu);

	lockdep_assert_held(&domain->lock);
	if (answer->given_at == domain->now && answer->index == index && answer->event == event)
		return answer->yes;

	*answer = (struct pmubox_answer) {
		.given_at = domain->now,
		.index = index,
		.event = event,
		/* When a CPU goes offline, our events leave it before the neighbour's. */
		.yes = pmubox_neighbour_counts(smp_processor_id(), index, event) ||
		       (former != PMUBOX_NO_CPU && pmubox_neighbour_counts(former, index, event)),
	};
	return answer->yes;
}
