// SPDX-License-Identifier: GPL-2.0
/* What the family's tables say, in /sys/module/pmubox, so that tools need none. */
#include "perf/inventory.h"
#include "platform/match.h"
#include "platform/sysfs.h"

static const char *const use_names[] = {
	[PMUBOX_USE_SOME] = "some",
	[PMUBOX_USE_ALWAYS] = "always",
	[PMUBOX_USE_LINK] = "link",
	[PMUBOX_USE_OPTIONAL] = "optional",
};

static void print_family(struct pmubox_text *text, struct cpumask *scratch)
{
	const struct pmubox_family *family = pmubox_machine.family;

	pmubox_put(text, "%s\n", family == &pmubox_unknown ? "" : family->name);
}

static void print_unit(struct pmubox_text *text, const struct pmubox_unit *unit,
		       const char *name, const char *state, bool listed,
		       const struct pmubox_named_event *total)
{
	const char *before = " totals=";

	pmubox_put(text, "unit=%s state=%s listed=%d use=%s", name, state, listed,
		   use_names[unit->use]);
	if (unit->clock)
		pmubox_put(text, " clock=%s", unit->clock);
	for (; total && total->name; total++, before = ",")
		pmubox_put(text, "%s%s", before, total->name);
	pmubox_put(text, "\n");
}

static const char *state_of(const struct pmubox_found_type *found)
{
	if (found->bank)
		return "live";
	if (!found->error)
		return "absent";
	/* Such a type is sound, so it is CPUID's numbers that were refused. */
	if (found->error == -EINVAL && found->type.cpuid_leaf)
		return "doubtful";
	return found->error == -ENODEV ? "disabled" : "broken";
}

static bool was_found(const struct pmubox_unit *unit)
{
	const struct pmubox_found_type *found;

	list_for_each_entry(found, &pmubox_machine.types, link) {
		if (found->unit == unit)
			return true;
	}
	return false;
}

static void print_units(struct pmubox_text *text, struct cpumask *scratch)
{
	const struct pmubox_unit *unit = pmubox_machine.family->listed;
	const struct pmubox_found_type *found;

	list_for_each_entry(found, &pmubox_machine.types, link)
		print_unit(text, found->unit, found->type.name, state_of(found), found->listed,
			   found->type.socket_events);
	for (; unit && (unit->type || unit->id); unit++) {
		const char *name = unit->type ? unit->name ?: unit->type->name : NULL;

		if (name && !was_found(unit))
			print_unit(text, unit, name, "absent", true, pmubox_socket_events(unit));
	}
}

static struct pmubox_list_file files[] = {
	PMUBOX_LIST_FILE(family),
	PMUBOX_LIST_FILE(units),
};

static struct bin_attribute *attrs[] = { &files[0].attr, &files[1].attr, NULL };

/* The cast suits the kernels whose list is const, and the others. */
const struct attribute_group pmubox_machine_group = { .bin_attrs = (void *)attrs };
