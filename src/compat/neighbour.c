// SPDX-License-Identifier: GPL-2.0
#include <linux/device.h>
#include <linux/platform_device.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include <pmubox/type.h>

#include "compat/context.h"
#include "compat/neighbour.h"

struct neighbour {
	struct list_head node;
	struct pmu *pmu;
};

/* Readers need the mutex, or interrupts off. */
static LIST_HEAD(neighbours);
static DEFINE_MUTEX(neighbours_lock);
/* A PMU that is always there, and so leads to the bus of all PMUs. */
static struct device *software;

#define for_each_neighbour(neighbour) \
	list_for_each_entry_rcu(neighbour, &neighbours, node, true)

static struct neighbour *find(const struct pmu *pmu)
{
	struct neighbour *neighbour;

	for_each_neighbour(neighbour) {
		if (neighbour->pmu == pmu)
			return neighbour;
	}
	return NULL;
}

static bool has_uncore_name(const struct device *dev)
{
	static const char *const prefixes[] = { "uncore_", "amd_df", "amd_l3", "amd_umc" };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (strstarts(dev_name(dev), prefixes[i]))
			return true;
	}
	return false;
}

/* While its module comes or goes, a PMU may have a device and lack its per-CPU data. */
static bool is_whole(const struct pmu *pmu)
{
	return !pmu->module || READ_ONCE(pmu->module->state) == MODULE_STATE_LIVE;
}

static int add(struct device *dev, void *module)
{
	struct pmu *pmu = dev_get_drvdata(dev);
	struct neighbour *neighbour;

	if (!has_uncore_name(dev) || pmu->task_ctx_nr != perf_invalid_context || find(pmu) ||
	    (module && pmu->module != module) || !is_whole(pmu))
		return 0;
	neighbour = kzalloc(sizeof(*neighbour), GFP_KERNEL);
	if (!neighbour)
		return -ENOMEM;
	neighbour->pmu = pmu;
	list_add_tail_rcu(&neighbour->node, &neighbours);
	return 0;
}

int pmubox_neighbours_add(const struct module *module)
{
	int err;

	mutex_lock(&neighbours_lock);
	err = bus_for_each_dev(software->bus, NULL, (void *)module, add);
	mutex_unlock(&neighbours_lock);
	return err;
}

/* perf removes a PMU's device before it frees its contexts. */
static int bus_event(struct notifier_block *block, unsigned long action, void *dev)
{
	struct neighbour *neighbour;

	if (action != BUS_NOTIFY_DEL_DEVICE)
		return NOTIFY_DONE;
	mutex_lock(&neighbours_lock);
	neighbour = find(dev_get_drvdata(dev));
	if (neighbour)
		list_del_rcu(&neighbour->node);
	mutex_unlock(&neighbours_lock);
	if (neighbour)
		synchronize_rcu();
	kfree(neighbour);
	return NOTIFY_OK;
}

static struct notifier_block bus_notifier = { .notifier_call = bus_event };

int pmubox_neighbours_init(void)
{
	struct kernfs_node *directory = sysfs_get_dirent(platform_bus.kobj.parent->sd, "software");

	if (!directory)
		return -ENODEV;
	software = kobj_to_dev(directory->priv);
	sysfs_put(directory);
	return bus_register_notifier(software->bus, &bus_notifier);
}

void pmubox_neighbours_exit(void)
{
	struct neighbour *neighbour, *next;

	bus_unregister_notifier(software->bus, &bus_notifier);
	list_for_each_entry_safe(neighbour, next, &neighbours, node)
		kfree(neighbour);
	INIT_LIST_HEAD(&neighbours);
}

bool pmubox_has_neighbours(void)
{
	return !list_empty(&neighbours);
}

static bool is_of_unit(const char *name, const char *unit)
{
	size_t length = str_has_prefix(name, "uncore_");

	if (!length || !strstarts(name + length, unit))
		return false;
	name += length + strlen(unit);
	return !*name || (*name == '_' && !name[1 + strspn(name + 1, "0123456789")]);
}

bool pmubox_neighbour_has_unit(const char *unit)
{
	const struct neighbour *neighbour;
	bool found = false;

	mutex_lock(&neighbours_lock);
	for_each_neighbour(neighbour)
		found |= is_of_unit(neighbour->pmu->name, unit);
	mutex_unlock(&neighbours_lock);
	return found;
}

/* Reads the PMU's file "cpumask", as perf's tool would. */
static bool read_cpumask(const struct pmu *pmu, char *page, struct cpumask *mask)
{
	struct kernfs_node *file = sysfs_get_dirent(pmu->dev->kobj.sd, "cpumask");
	struct device_attribute *attr;

	if (!file)
		return false;
	attr = container_of((struct attribute *)file->priv, struct device_attribute, attr);
	sysfs_put(file);
	memset(page, 0, PAGE_SIZE);
	return attr->show(pmu->dev, attr, page) > 0 && !cpulist_parse(page, mask);
}

/* Of the PMUs with one CPU there, that with the most in all has domains of this size. */
static int choose_cpu(const struct cpumask *cpus, char *page, struct cpumask *mask)
{
	const struct neighbour *neighbour;
	unsigned int weight, most = 0;
	int cpu = -ENODEV;

	for_each_neighbour(neighbour) {
		weight = read_cpumask(neighbour->pmu, page, mask) ? cpumask_weight(mask) : 0;
		if (weight > most && cpumask_and(mask, mask, cpus) && cpumask_weight(mask) == 1) {
			most = weight;
			cpu = cpumask_first(mask);
		}
	}
	return cpu;
}

int pmubox_neighbours_cpu(const struct cpumask *cpus)
{
	char *page = (char *)__get_free_page(GFP_KERNEL);
	int cpu = -ENOMEM;
	cpumask_var_t mask;

	if (page && alloc_cpumask_var(&mask, GFP_KERNEL)) {
		mutex_lock(&neighbours_lock);
		cpu = choose_cpu(cpus, page, mask);
		mutex_unlock(&neighbours_lock);
		free_cpumask_var(mask);
	}
	free_page((unsigned long)page);
	return cpu;
}

static bool is_on_counter(const struct perf_event *event, int index, u32 code)
{
	if (READ_ONCE(event->state) != PERF_EVENT_STATE_ACTIVE)
		return false;
	if (index == PMUBOX_FIXED_INDEX)
		return event->attr.config == PMUBOX_FIXED_CONFIG;
	return READ_ONCE(event->hw.idx) == index &&
	       (code == PMUBOX_ANY_EVENT || (u16)event->hw.config == code);
}

/* A CPU's context is never freed, and its list of events is safe under RCU. */
bool pmubox_neighbour_counts(unsigned int cpu, int index, u32 code)
{
	const struct perf_event_context *ctx, *last = NULL;
	const struct neighbour *neighbour;
	const struct perf_event *event;

	for_each_neighbour(neighbour) {
		ctx = pmubox_event_context(neighbour->pmu, cpu);
		if (!ctx || ctx == last)
			continue;
		last = ctx;
		list_for_each_entry_rcu(event, &ctx->event_list, event_entry, true) {
			if (is_on_counter(event, index, code) && find(event->pmu))
				return true;
		}
	}
	return false;
}

bool pmubox_neighbour_is_changing(void)
{
	const struct neighbour *neighbour;

	for_each_neighbour(neighbour) {
		if (is_whole(neighbour->pmu) && pmubox_disable_count(neighbour->pmu))
			return true;
	}
	return false;
}
