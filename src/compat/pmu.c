// SPDX-License-Identifier: GPL-2.0
/*
 * Who still uses a PMU's contexts. In each function, @leaving is an event that
 * is being destroyed and whose reference does not count, or NULL.
 */
#include <linux/device.h>
#include <linux/module.h>
#include <linux/sched/signal.h>

#include "compat/context.h"
#include "compat/pmu.h"

#ifdef PMUBOX_HAVE_PMU_CPU_CONTEXT

static bool used_on_cpu(struct pmu *pmu, unsigned int cpu,
			const struct perf_event *leaving)
{
	struct perf_cpu_context *context = pmubox_cpu_context(pmu, cpu);

	return context && refcount_read(&context->ctx.refcount) >
			  1 + (leaving && leaving->ctx == &context->ctx);
}

/* A task's event has pinned the module for good. */
static bool used_by_task(struct pmu *pmu, struct task_struct *task,
			 const struct perf_event *leaving)
{
	return false;
}

#else

/* Where the PMU points to its contexts, it keeps a reference of its own. */
#ifdef PMUBOX_HAVE_CPC_POINTERS
#define IDLE_REFERENCES	1
#else
#define IDLE_REFERENCES	0
#endif

static int references(const struct perf_event_pmu_context *part,
		      const struct perf_event *leaving)
{
	return atomic_read(&part->refcount) - (leaving && leaving->pmu_ctx == part);
}

/* The count means nothing until the first event has set ctx. */
static bool used_on_cpu(struct pmu *pmu, unsigned int cpu,
			const struct perf_event *leaving)
{
	const struct perf_event_pmu_context *part = &pmubox_cpu_context(pmu, cpu)->epc;

	return READ_ONCE(part->ctx) && references(part, leaving) > IDLE_REFERENCES;
}

/* Under RCU. */
static bool used_by_task(struct pmu *pmu, struct task_struct *task,
			 const struct perf_event *leaving)
{
	struct perf_event_context *ctx = READ_ONCE(task->perf_event_ctxp);
	struct perf_event_pmu_context *part;
	bool used = false;

	if (!ctx)
		return false;
	raw_spin_lock_irq(&ctx->lock);
	list_for_each_entry(part, &ctx->pmu_ctx_list, pmu_ctx_entry)
		used |= part->pmu == pmu && references(part, leaving) > 0;
	raw_spin_unlock_irq(&ctx->lock);
	return used;
}

#endif

static bool has_sw_events(const struct pmubox_pin *pin, const struct perf_event *leaving)
{
	struct pmu *pmu = pin->pmu;
	struct task_struct *process, *task;
	bool used = false;
	unsigned int cpu;

	for_each_cpu(cpu, pin->cpus ?: cpu_possible_mask)
		used |= used_on_cpu(pmu, cpu, leaving);
	if (pmu->task_ctx_nr == perf_invalid_context)
		return used;

	rcu_read_lock();
	for_each_process_thread(process, task)
		used |= used_by_task(pmu, task, leaving);
	rcu_read_unlock();
	return used;
}

bool pmubox_pmu_has_sw_events(const struct pmubox_pin *pin)
{
	return has_sw_events(pin, NULL);
}

/* The first checks come soon: the user may be an event of ours, half closed. */
#define LONGEST_DELAY	(HZ / 2)

static void unpin(struct pmubox_pin *pin)
{
	if (pin->held)
		module_put(pin->pmu->module);
	pin->held = false;
}

/* An exit that begins once the pin is gone waits for this to return. */
static void recheck(struct work_struct *work)
{
	struct pmubox_pin *pin = container_of(work, struct pmubox_pin,
					      recheck.work);

	mutex_lock(&pin->lock);
	/* New events hold the module, and the last of them will check again. */
	if (atomic_read(&pin->events) || !has_sw_events(pin, NULL)) {
		unpin(pin);
	} else {
		if (pin->delay < LONGEST_DELAY && 2 * pin->delay >= LONGEST_DELAY)
			dev_info_ratelimited(pin->pmu->dev,
					     "a software event that was grouped with one of ours keeps the module loaded until it is closed\n");
		pin->delay = min_t(unsigned long, 2 * pin->delay, LONGEST_DELAY);
		schedule_delayed_work(&pin->recheck, pin->delay);
	}
	mutex_unlock(&pin->lock);
}

/* A recheck that has seen this event holds the lock until it has dropped the pin. */
void __pmubox_pin_close(struct pmubox_pin *pin, const struct perf_event *event)
{
	if (!has_sw_events(pin, event))
		return;
	mutex_lock(&pin->lock);
	if (!pin->held) {
		__module_get(pin->pmu->module);
		pin->held = true;
		pin->delay = 1;
		schedule_delayed_work(&pin->recheck, pin->delay);
	}
	mutex_unlock(&pin->lock);
}
EXPORT_SYMBOL_GPL(__pmubox_pin_close);

int pmubox_pmu_register(struct pmu *pmu, const char *name, struct pmubox_pin *pin)
{
	pin->pmu = pmu;
	mutex_init(&pin->lock);
	INIT_DELAYED_WORK(&pin->recheck, recheck);
	return perf_pmu_register(pmu, name, -1);
}
EXPORT_SYMBOL_GPL(pmubox_pmu_register);

void pmubox_pmu_unregister(struct pmubox_pin *pin)
{
	const struct attribute interval = { .name = "perf_event_mux_interval_ms" };
	struct pmu *pmu = pin->pmu;
	unsigned int cpu;

	cancel_delayed_work_sync(&pin->recheck);
	unpin(pin);

	/* A write to that file starts the timers too. */
	sysfs_remove_file(&pmu->dev->kobj, &interval);
	for_each_possible_cpu(cpu) {
		if (pmubox_cpu_context(pmu, cpu))
			hrtimer_cancel(&pmubox_cpu_context(pmu, cpu)->hrtimer);
	}
	perf_pmu_unregister(pmu);
}
EXPORT_SYMBOL_GPL(pmubox_pmu_unregister);
