// SPDX-License-Identifier: GPL-2.0
/* The files in a PMU's directory. */
#include <linux/slab.h>

#include "perf/attrs.h"
#include "perf/describe.h"
#include "perf/hotplug.h"
#include "perf/sysfs.h"

static struct pmubox_pmu *dev_to_pmu(struct device *dev)
{
	return to_pmubox_pmu(dev_get_drvdata(dev));
}

/* A socket PMU stays in a domain whose boxes are broken, so that opens say so. */
static bool serves(const struct pmubox_pmu *pmu, unsigned int domain)
{
	const struct pmubox_span *span = &pmu->parts[domain].span;
	unsigned int i;

	for (i = 0; i < span->count; i++) {
		enum pmubox_box_state state = READ_ONCE(span->boxes[i]->state);

		if (state == PMUBOX_LIVE ||
		    (state == PMUBOX_BROKEN && pmu->is_socket))
			return true;
	}
	return false;
}

static const struct pmubox_place *place_in(const struct pmubox_pmu *pmu,
					   unsigned int domain)
{
	const struct pmubox_span *span = &pmu->parts[domain].span;

	return span->count ? &span->boxes[0]->place : NULL;
}

/* perf stat --per-node puts a box on the node of its CPU in cpumask. */
static int cpu_in_own_node(const struct pmubox_pmu *pmu, const struct pmubox_domain *domain,
			   int owner)
{
	const struct pmubox_place *place = place_in(pmu, domain->id);
	int cpu, found = PMUBOX_NO_CPU;

	if (pmu->is_socket || !place->has_node)
		return PMUBOX_NO_CPU;
	if (cpu_to_node(owner) == place->node)
		return owner;
	for_each_online_cpu(cpu) {
		if (cpu_to_node(cpu) != place->node ||
		    pmubox_cpu_domain(domain->scope, cpu) != domain)
			continue;
		if (pmubox_is_housekeeping(cpu))
			return cpu;
		if (found == PMUBOX_NO_CPU)
			found = cpu;
	}
	return found;
}

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr,
			    char *page)
{
	const struct pmubox_pmu *pmu = dev_to_pmu(dev);
	cpumask_var_t cpus;
	bool by_node = true;
	unsigned int id;
	ssize_t length;

	if (!zalloc_cpumask_var(&cpus, GFP_KERNEL))
		return -ENOMEM;
	for (id = 0; id < pmu->num_parts; id++) {
		const struct pmubox_domain *domain = pmubox_pmu_domain(pmu, id);
		int cpu, owner = READ_ONCE(domain->cpu);

		if (owner == PMUBOX_NO_CPU || !serves(pmu, id))
			continue;
		cpu = by_node ? cpu_in_own_node(pmu, domain, owner) : PMUBOX_NO_CPU;
		/*
		 * If a mask starts with CPU 0, newer perf may shift all of it to the
		 * node that it expects. So the rest must not be shifted already.
		 */
		if (cpu == PMUBOX_NO_CPU && !owner)
			by_node = false;
		cpumask_set_cpu(cpu == PMUBOX_NO_CPU ? owner : cpu, cpus);
	}
	length = sysfs_emit(page, "%*pbl\n", cpumask_pr_args(cpus));
	free_cpumask_var(cpus);
	return length;
}
static DEVICE_ATTR_RO(cpumask);

static struct attribute *common_attrs[] = { &dev_attr_cpumask.attr, NULL };
static const struct attribute_group common_group = { .attrs = common_attrs };

static ssize_t show_sum(struct device *dev, size_t offset, char *page)
{
	const struct pmubox_pmu *pmu = dev_to_pmu(dev);
	unsigned int domain, i;
	u64 sum = 0;

	for (domain = 0; domain < pmu->num_parts; domain++) {
		const struct pmubox_span *span = &pmu->parts[domain].span;

		for (i = 0; i < span->count; i++)
			sum += READ_ONCE(*(u64 *)((void *)span->boxes[i] +
						  offset));
	}
	return sysfs_emit(page, "%llu\n", sum);
}

static ssize_t conflicts_show(struct device *dev, struct device_attribute *attr,
			      char *page)
{
	return show_sum(dev, offsetof(struct pmubox_box, conflicts), page);
}
static DEVICE_ATTR_RO(conflicts);

static ssize_t bad_reads_show(struct device *dev, struct device_attribute *attr,
			      char *page)
{
	return show_sum(dev, offsetof(struct pmubox_box, bad_reads), page);
}
static DEVICE_ATTR_RO(bad_reads);

static ssize_t starved_show(struct device *dev, struct device_attribute *attr,
			    char *page)
{
	return sysfs_emit(page, "%ld\n",
			  atomic_long_read(&dev_to_pmu(dev)->starvations));
}
static DEVICE_ATTR_RO(starved);

static struct attribute *stats_attrs[] = {
	&dev_attr_conflicts.attr,
	&dev_attr_bad_reads.attr,
	&dev_attr_starved.attr,
	NULL
};

static const struct attribute_group stats_group = {
	.name = "stats",
	.attrs = stats_attrs,
};

/* Each fills in a domain's word of a list, if it is known. */
typedef void word_fn(const struct pmubox_place *place, char *word, size_t size);

static void node_word(const struct pmubox_place *place, char *word, size_t size)
{
	if (place->has_node)
		snprintf(word, size, "%d", place->node);
}

static void bus_word(const struct pmubox_place *place, char *word, size_t size)
{
	strscpy(word, place->root_bus, size);
}

/* One word for each domain, "-" where it is unknown; no file if all are. */
static int add_list(struct pmubox_pmu *pmu, const char *name, word_fn *fill)
{
	const size_t word_size = sizeof_field(struct pmubox_place, root_bus);
	size_t used = 0, size = pmu->num_parts * word_size + 1;
	char *text = kmalloc(size, GFP_KERNEL);
	bool known = false;
	unsigned int domain;
	int err;

	if (!text)
		return -ENOMEM;
	for (domain = 0; domain < pmu->num_parts; domain++) {
		char word[sizeof_field(struct pmubox_place, root_bus)] = "";

		if (place_in(pmu, domain))
			fill(place_in(pmu, domain), word, word_size);
		known |= word[0];
		used += scnprintf(text + used, size - used, " %s",
				  word[0] ? word : "-");
	}
	err = known ? pmubox_add_text(pmu->files, name, text + 1) : 0;
	kfree(text);
	return err;
}

/* The in-tree driver may have a PMU of that name, and perf would count on both. */
static bool has_alias(const struct pmubox_type *type)
{
	return type->alias && !pmubox_beside;
}

/* The name that the PMU had while its unit was unknown to us keeps working. */
static int add_socket_files(struct pmubox_pmu *pmu)
{
	const struct pmubox_type *type = pmu->bank->type;
	char text[PMUBOX_PMU_NAME_SIZE];

	if (!has_alias(type))
		return 0;
	snprintf(text, sizeof(text), "socket_%s", type->alias);
	return pmubox_add_text(pmu->files, "alias", text);
}

static int add_box_files(struct pmubox_pmu *pmu)
{
	const struct pmubox_type *type = pmu->bank->type;
	char text[PMUBOX_PMU_NAME_SIZE];
	unsigned int domain;
	u32 id = 0;

	for (domain = 0; domain < pmu->num_parts; domain++) {
		const struct pmubox_place *place = place_in(pmu, domain);

		if (!place)
			continue;
		id = place->id;
		snprintf(text, sizeof(text), "die%u", domain);
		if (place->die_file[0] &&
		    pmubox_add_text(pmu->files, text, place->die_file))
			return -ENOMEM;
	}

	if (has_alias(type)) {
		pmubox_box_name(text, type, type->alias, id);
		if (pmubox_add_text(pmu->files, "alias", text))
			return -ENOMEM;
	}
	return add_list(pmu, "numa_nodes", node_word) ?:
	       add_list(pmu, "root_buses", bus_word);
}

int pmubox_sysfs_create(struct pmubox_pmu *pmu,
			const struct pmubox_pmu *sibling)
{
	const struct pmubox_type *type = pmu->bank->type;
	const struct attribute_group *own[8], **extra = NULL;
	unsigned int num_own = 0, num_extra = 0;

	pmu->owns_groups = !sibling;
	if (sibling) {
		pmu->formats = sibling->formats;
		pmu->events = sibling->events;
	} else {
		pmu->formats = pmubox_format_group(type->formats);
		pmu->events = pmubox_events_group(pmu->is_socket ?
						  type->socket_events :
						  type->events);
	}
	pmu->files = pmubox_text_group(NULL, pmu->num_parts + 3);
	if (!pmu->formats || !pmu->events || !pmu->files)
		return -ENOMEM;

	/* perf opens a bare name on each PMU that has it in events/, and adds them up. */
	if (pmu->stands_in && pmu->events->name)
		pmu->events->name = "named_events";

	if (pmu->is_socket ? add_socket_files(pmu) : add_box_files(pmu))
		return -ENOMEM;
	if (!pmu->is_socket)
		extra = type->attr_groups;
	while (extra && extra[num_extra])
		num_extra++;

	own[num_own++] = pmu->formats;
	own[num_own++] = pmu->events;
	own[num_own++] = pmu->files;
	own[num_own++] = &common_group;
	own[num_own++] = &stats_group;
	own[num_own++] = &pmubox_describe_group;

	pmu->groups = kcalloc(num_own + num_extra + 1, sizeof(*pmu->groups),
			      GFP_KERNEL);
	if (!pmu->groups)
		return -ENOMEM;
	memcpy(pmu->groups, own, num_own * sizeof(*own));
	while (num_extra--)
		pmu->groups[num_own + num_extra] = extra[num_extra];
	pmu->pmu.attr_groups = pmu->groups;
	return 0;
}

/* Also after pmubox_sysfs_create() has failed. */
void pmubox_sysfs_destroy(struct pmubox_pmu *pmu)
{
	if (pmu->owns_groups) {
		pmubox_free_group(pmu->formats);
		pmubox_free_group(pmu->events);
	}
	pmubox_free_group(pmu->files);
	kfree(pmu->groups);
}
