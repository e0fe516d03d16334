// SPDX-License-Identifier: GPL-2.0
/* The uncore as a claim provider: one reservation in each box of the PMU. */
#include <linux/cpu.h>
#include <linux/slab.h>

#include "claim/uncore.h"
#include "engine/reserve.h"
#include "perf/publish.h"

struct claimed_boxes {
	struct pmubox_pmu *pmu;
	unsigned int count;
	struct pmubox_reservation reservations[];
};

static bool covers(const struct pmubox_claim *claim, const struct pmubox_domain *domain)
{
	unsigned int cpu;

	if (claim->all_cpus)
		return true;
	for_each_cpu(cpu, claim->cpus) {
		if (pmubox_cpu_domain(domain->scope, cpu) == domain)
			return true;
	}
	return false;
}

/* Returns NULL when out of memory. */
static struct claimed_boxes *list_boxes(const struct pmubox_claim *claim,
					struct pmubox_pmu *pmu)
{
	struct pmubox_reservation *next;
	struct claimed_boxes *boxes;
	unsigned int id, i, most = 0;

	for (id = 0; id < pmu->num_parts; id++)
		most += pmu->parts[id].span.count;
	boxes = kvzalloc(struct_size(boxes, reservations, most), GFP_KERNEL);
	if (!boxes)
		return NULL;
	boxes->pmu = pmu;

	for (id = 0; id < pmu->num_parts; id++) {
		const struct pmubox_span *span = &pmu->parts[id].span;

		if (!covers(claim, pmubox_pmu_domain(pmu, id)))
			continue;
		for (i = 0; i < span->count; i++) {
			next = &boxes->reservations[boxes->count++];
			next->box = span->boxes[i];
			next->counters = claim->counters;
			next->tag = claim->tag;
		}
	}
	return boxes;
}

static int reserve(struct pmubox_reservation *reservation,
		   struct pmubox_reason *why)
{
	const struct pmubox_box *box = reservation->box;
	struct pmubox_holder holder;
	int err;

	err = pmubox_reserve(reservation, &holder);
	if (!err)
		return 0;
	if (holder.is_claim)
		return pmubox_because(why, err, "a counter of %s, %s, " PMUBOX_CLAIMED_BY,
				      box->name, box->domain->name, holder.name);
	return pmubox_because(why, err,
			      "pinned events of %s on %s, %s, fit nowhere else; close them or claim fewer counters",
			      holder.name, box->name, box->domain->name);
}

static int reserve_all(struct claimed_boxes *boxes, struct pmubox_reason *why)
{
	unsigned int done;
	int err = 0;

	if (!boxes->count)
		return pmubox_because(why, -ENODEV,
				      "the dies of these CPUs have no such box; use the CPUs in cpumask");
	cpus_read_lock();
	for (done = 0; done < boxes->count; done++) {
		err = reserve(&boxes->reservations[done], why);
		if (err)
			break;
	}
	while (err && done--)
		pmubox_unreserve(&boxes->reservations[done], false);
	cpus_read_unlock();
	return err;
}

static int claim_pmu(struct pmubox_claim *claim, struct pmubox_pmu *pmu,
		     struct pmubox_reason *why)
{
	u64 existing = pmubox_mask(pmubox_controlled_counters(pmu->bank->type));
	int err;

	if (pmubox_has_handler(claim))
		return pmubox_because(why, -EOPNOTSUPP,
				      "uncore counters raise no interrupt; only pmubox_core takes handlers");
	err = pmubox_choose_counters(claim, existing, why);
	if (err)
		return err;
	claim->private = list_boxes(claim, pmu);
	if (!claim->private)
		return pmubox_because(why, -ENOMEM, "out of memory");
	return reserve_all(claim->private, why);
}

static int uncore_claim(struct pmubox_claim *claim, struct pmubox_reason *why)
{
	struct pmubox_pmu *pmu = pmubox_pmu_get(claim->pmu_name);
	int err;

	if (!pmu)
		return pmubox_because(why, -ENOENT,
				      "pmubox has no such PMU; see /sys/bus/event_source/devices");
	err = claim_pmu(claim, pmu, why);
	if (err) {
		kvfree(claim->private);
		pmubox_pmu_put(pmu);
	}
	return err;
}

static void uncore_release(struct pmubox_claim *claim)
{
	struct claimed_boxes *boxes = claim->private;
	unsigned int i;

	cpus_read_lock();
	for (i = 0; i < boxes->count; i++)
		pmubox_unreserve(&boxes->reservations[i], true);
	cpus_read_unlock();
	pmubox_pmu_put(boxes->pmu);
	kvfree(boxes);
}

const struct pmubox_provider pmubox_uncore_provider = {
	.claim = uncore_claim,
	.release = uncore_release,
};
