// SPDX-License-Identifier: GPL-2.0
/* Choosing the CPU that owns each domain, and moving events when that changes. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/cpu.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "compat/cpu.h"
#include "engine/awake.h"
#include "engine/registry.h"
#include "engine/timer.h"
#include "engine/txn.h"
#include "perf/hotplug.h"

struct cpumask pmubox_owners_so_far;

static enum cpuhp_state hotplug_state;
static DECLARE_WAIT_QUEUE_HEAD(move_done);
static unsigned long departures;

/*
 * perf takes events off the old CPU a grace period before it puts them on the
 * new one. They stay on the counters meanwhile, unless they have none or are
 * leaving their domain. Any other reason to remove an event arises in another
 * task or in an interrupt.
 */
bool pmubox_park(struct pmubox_perf_event *state)
{
	struct pmubox_pmu *pmu = to_pmubox_pmu(state->perf->pmu);

	if (READ_ONCE(pmu->mover) != current || !in_task() ||
	    state->event.domain->cpu == PMUBOX_NO_CPU || state->event.standby)
		return false;
	if (!state->parked) {
		state->next_parked = pmu->parked;
		pmu->parked = state;
	}
	WRITE_ONCE(state->parked, true);
	return true;
}

void __pmubox_wait_for_move(struct pmubox_perf_event *state)
{
	/* Pairs with the release in move_events(). */
	wait_event(move_done, !smp_load_acquire(&state->parked));
}

/* On the new owner: stops the events that perf did not bring back. */
static void unpark_here(void *arg)
{
	struct pmubox_pmu *pmu = arg;
	struct pmubox_perf_event *state;

	pmubox_txn_begin();
	for (state = pmu->parked; state; state = state->next_parked) {
		state->unparking = !state->scheduled;
		if (state->unparking)
			pmubox_txn_remove(&state->event);
	}
	pmubox_txn_end();

	for (state = pmu->parked; state; state = state->next_parked)
		state->unparking = false;
}

static void move_events(struct pmubox_pmu *pmu, struct pmubox_domain *domain, int from,
			int to)
{
	struct pmubox_perf_event *state;

	do {
		pmubox_migration_begin(&pmu->migration, &pmu->pmu, from, to);
		WRITE_ONCE(pmu->mover, current);
		perf_pmu_migrate_context(&pmu->pmu, from, to);
		WRITE_ONCE(pmu->mover, NULL);
	} while (pmubox_migration_end(&pmu->migration));

	pmubox_domain_call(domain, unpark_here, pmu);
	while ((state = pmu->parked)) {
		pmu->parked = state->next_parked;
		/* From here on, the event may be freed. */
		smp_store_release(&state->parked, false);
	}
	wake_up_all(&move_done);
}

/* An owner of the same scope, so that strays move on with that CPU's own events. */
static int find_refuge(const struct pmubox_domain *domain)
{
	const struct pmubox_domain *other;

	pmubox_for_each_domain(other) {
		if (other->scope == domain->scope && other->cpu != PMUBOX_NO_CPU)
			return other->cpu;
	}
	return PMUBOX_NO_CPU;
}

static bool has_events(const struct pmubox_pmu *pmu)
{
	unsigned int id;

	for (id = 0; id < pmu->num_parts; id++) {
		if (atomic_read(&pmu->parts[id].events))
			return true;
	}
	return false;
}

/* Runs on the old owner, under pmubox_banks_lock. */
static long hand_over(void *arg)
{
	int from = raw_smp_processor_id();
	struct pmubox_domain *domain = arg;
	bool departs = domain->cpu == PMUBOX_NO_CPU;
	int to = departs ? find_refuge(domain) : domain->cpu;
	struct pmubox_bank *bank;
	struct pmubox_pmu *pmu;
	bool stranded = false;

	list_for_each_entry(bank, &pmubox_banks, node) {
		if (bank->type->scope != domain->scope)
			continue;
		list_for_each_entry(pmu, &bank->pmus, node) {
			bool own = atomic_read(&pmu->parts[domain->id].events);

			stranded |= own && departs;
			pmu->has_strays = (own && departs) || (pmu->has_strays && has_events(pmu));
			if ((own || pmu->has_strays) && to != PMUBOX_NO_CPU)
				move_events(pmu, domain, from, to);
		}
	}
	departures += departs;
	/* An event that was enabled meanwhile may have started the timer here. */
	pmubox_timer_follow_owner(domain);
	if (stranded)
		pr_warn("perf: %s went offline; its events keep their counts, and show as not running. Open them again when it is back\n",
			domain->name);
	return 0;
}

unsigned long pmubox_departures(void)
{
	lockdep_assert_held(&pmubox_banks_lock);
	return departures;
}

static void set_owner(struct pmubox_domain *domain, int cpu)
{
	if (cpu != PMUBOX_NO_CPU)
		cpumask_set_cpu(cpu, &pmubox_owners_so_far);
	WRITE_ONCE(domain->former_cpu, domain->cpu);
	WRITE_ONCE(domain->cpu, cpu);
	/* Pairs with open_in_domain(). */
	smp_mb();
	pmubox_awake_follow_owner(domain);
	pmubox_timer_follow_owner(domain);
}

bool pmubox_is_housekeeping(unsigned int cpu)
{
	bool housekeeping;

	rcu_read_lock();
	housekeeping = housekeeping_test_cpu(cpu, HK_TYPE_DOMAIN) &&
		       housekeeping_test_cpu(cpu, HK_TYPE_TICK);
	rcu_read_unlock();
	return housekeeping;
}

/* The in-tree driver takes a domain's first CPU, isolated or not, and keeps to it. */
static bool is_good_owner(unsigned int cpu)
{
	return pmubox_has_neighbours() || pmubox_is_housekeeping(cpu);
}

static void change_owner(struct pmubox_domain *domain, unsigned int cpu)
{
	int old = domain->cpu;

	set_owner(domain, cpu);
	work_on_cpu(old, hand_over, domain);
}

static void arrive_in(struct pmubox_domain *domain, unsigned int cpu)
{
	int old = domain->cpu;

	if (old == PMUBOX_NO_CPU) {
		set_owner(domain, cpu);
		pmubox_probe_domain(domain);
	} else if (!is_good_owner(old) && is_good_owner(cpu)) {
		change_owner(domain, cpu);
	}
}

static int find_heir(const struct pmubox_domain *domain, unsigned int leaving)
{
	int cpu, heir = PMUBOX_NO_CPU;

	for_each_online_cpu(cpu) {
		if (cpu == leaving || pmubox_cpu_domain(domain->scope, cpu) != domain)
			continue;
		if (is_good_owner(cpu))
			return cpu;
		if (heir == PMUBOX_NO_CPU)
			heir = cpu;
	}
	return heir;
}

static int cpu_arrives(unsigned int cpu)
{
	struct pmubox_domain *domain;
	unsigned int scope;

	mutex_lock(&pmubox_banks_lock);
	pmubox_domains_add_cpu(cpu);
	for (scope = 0; scope < PMUBOX_NUM_SCOPES; scope++) {
		domain = pmubox_cpu_domain(scope, cpu);
		if (domain)
			arrive_in(domain, cpu);
	}
	mutex_unlock(&pmubox_banks_lock);
	return 0;
}

static int cpu_leaves(unsigned int cpu)
{
	struct pmubox_domain *domain;

	mutex_lock(&pmubox_banks_lock);
	pmubox_for_each_domain(domain) {
		if (domain->cpu != cpu)
			continue;
		set_owner(domain, find_heir(domain, cpu));
		hand_over(domain);
	}
	mutex_unlock(&pmubox_banks_lock);
	return 0;
}

static int follow_in(struct pmubox_domain *domain, struct cpumask *cpus)
{
	int cpu;

	cpumask_clear(cpus);
	for_each_online_cpu(cpu) {
		if (pmubox_cpu_domain(domain->scope, cpu) == domain)
			cpumask_set_cpu(cpu, cpus);
	}
	cpu = pmubox_neighbours_cpu(cpus);
	if (cpu >= 0 && cpu != domain->cpu)
		change_owner(domain, cpu);
	return cpu == -ENOMEM ? cpu : 0;
}

int pmubox_follow_neighbours(void)
{
	struct pmubox_domain *domain;
	cpumask_var_t cpus;
	int err = 0;

	if (!alloc_cpumask_var(&cpus, GFP_KERNEL))
		return -ENOMEM;
	cpus_read_lock();
	mutex_lock(&pmubox_banks_lock);
	pmubox_for_each_domain(domain)
		err = err ?: follow_in(domain, cpus);
	mutex_unlock(&pmubox_banks_lock);
	cpus_read_unlock();
	free_cpumask_var(cpus);
	return err;
}

static int take_slot(enum cpuhp_state slot)
{
	int ret = cpuhp_setup_state(slot, "perf/x86/pmubox:online", cpu_arrives, cpu_leaves);

	hotplug_state = ret > 0 ? ret : slot;
	return min(ret, 0);
}

/* The in-tree driver's own slot is the one sure sign that it is active. */
int pmubox_hotplug_init(bool take_over)
{
	if (take_over) {
		int err = take_slot(CPUHP_AP_PERF_X86_UNCORE_ONLINE);

		if (err != -EBUSY)
			return err;
		pmubox_beside = true;
	}
	return take_slot(CPUHP_AP_ONLINE_DYN);
}

void pmubox_hotplug_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
}
