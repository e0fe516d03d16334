// SPDX-License-Identifier: GPL-2.0
/* Lists of events from files, and the PMUs that count them. */
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/eventlist/intel.h"
#include "cli/eventlist/modifier.h"
#include "cli/eventlist/origin.h"
#include "cli/util/jsonfile.h"
#include "cli/util/suggest.h"
#include "cli/util/text.h"

#define WANTED "this needs a file of uncore events, such as *_uncore.json or uncore-*.json"

struct found_event {
	struct intel_event event;
	struct found_event *next;
};

/* What a unit is called on the CPUs that have no PMU of its usual name. */
static const struct {
	const char *unit;
	const char *instead;
} other_names[] = {
	{ "clock", "cncu" },
	{ "clock", "cbox_0" },
	{ "mdf", "mdf_sbo" },
};

/* Without modifiers, in lower case. */
static char *key_of(const char *name)
{
	char *key = checked(strndup(name, strcspn(name, ":")));

	for (char *letter = key; *letter; letter++)
		*letter = tolower((unsigned char)*letter);
	return key;
}

static const json_t *place_of(const struct intel_events *list, const char *name)
{
	auto_char *key = key_of(name);

	return json_object_get(list->places, key);
}

static bool same_text(const char *one, const char *other)
{
	return !strcmp(one ?: "", other ?: "");
}

static void index_event(struct intel_events *list, const struct intel_event *event)
{
	const json_t *place = place_of(list, event->name);
	const struct intel_event *first = &list->events[json_integer_value(place)];
	auto_char *key = key_of(event->name);

	if (!place)
		json_object_set_new(list->places, key, json_integer(event - list->events));
	else if (!same_text(first->unit, event->unit) || first->box != event->box ||
		 !same_text(first->terms, event->terms))
		json_object_set_new(list->places, key, json_null());
}

/* What a file is, if it is of a kind that lies beside the uncore's; or NULL. */
static const char *other_kind(const json_t *root, const json_t *entries)
{
	size_t i, core = 0, metrics = 0, named = 0, count = json_array_size(entries);
	const json_t *entry;

	if (json_object_get(root, "Metrics"))
		return "is a file of metrics, which --perfmon DIR reads; " WANTED;
	if (!json_is_array(entries))
		return "Events: is missing; " WANTED;
	json_array_foreach(entries, i, entry) {
		const char *unit = text_of(entry, "Unit"), *name = text_of(entry, "EventName");

		named += !!*name;
		metrics += !*name && *text_of(entry, "MetricName");
		core += *name && strncasecmp(name, "UNC_", 4) &&
			(!*unit || !strncmp(unit, "cpu", 3));
	}
	if (count && metrics == count)
		return "is a file of perf's metrics; " WANTED;
	if (count && core == count)
		return "is a file of core events; " WANTED;
	return count && !named ? "has no entry with an EventName; " WANTED : NULL;
}

char *add_intel_events(const json_t *root, struct intel_events *list)
{
	/* perf's files, and Intel's older ones, are only the array. */
	const json_t *entry, *entries = json_object_get(root, "Events") ?: root;
	const char *kind = other_kind(root, entries);
	size_t i;

	if (kind)
		return xstrdup(kind);
	if (!list->places) {
		list->places = checked(json_object());
		list->found = xcalloc(1, sizeof(*list->found));
	}
	json_array_foreach(entries, i, entry) {
		struct intel_event *event = APPEND(list->events, list->count);
		auto_char *cause = read_event(entry, entries == root, event);

		if (cause)
			return xasprintf("Events[%zu].%s", i, cause);
		index_event(list, event);
	}
	return NULL;
}

static void read_file(const char *path, struct intel_events *list, bool mapped)
{
	json_auto_t *root = read_json(path, INTEL_FILE_MAX_MIB);
	size_t before = list->count;
	char *error = add_intel_events(root, list);

	if (error)
		file_error(path, error);
	if (list->count > before)
		check_origin(path, root, list->events + before, list->count - before, mapped);
}

void read_intel_file(const char *path, struct intel_events *list)
{
	struct stat status;

	if (strcmp(path, "-") && !stat(path, &status) && S_ISDIR(status.st_mode))
		file_error(path,
			   "is a directory; give its uncore files one by one, or a checkout of intel/perfmon with --perfmon");
	read_file(path, list, false);
}

void read_mapped_file(const char *path, struct intel_events *list)
{
	read_file(path, list, true);
}

void free_intel_events(struct intel_events *list)
{
	while (list->found && *list->found) {
		struct found_event *found = *list->found;

		*list->found = found->next;
		free_event(&found->event);
		free(found);
	}
	for (size_t i = 0; i < list->count; i++)
		free_event(&list->events[i]);
	free(list->events);
	free(list->found);
	json_decref(list->places);
	*list = (struct intel_events){};
}

bool has_intel_event(const struct intel_events *list, const char *name)
{
	return place_of(list, name);
}

char *resolve_intel_event(const struct intel_events *list, const char *name,
			  struct intel_event *event, bool *one_box)
{
	const json_t *place = place_of(list, name);

	if (!place)
		return xstrdup("is not in the uncore event files");
	if (json_is_null(place))
		return xstrdup("is in the files twice, with different encodings");
	*event = copy_event(&list->events[json_integer_value(place)]);
	return apply_modifiers(event, strchrnul(name, ':'), one_box);
}

static __noreturn void no_such_event(const struct intel_events *list, const char *name)
{
	const char **names = xcalloc(list->count + 1, sizeof(*names)), *hint;

	for (size_t i = 0; i < list->count; i++)
		names[i] = list->events[i].name;
	hint = did_you_mean(key_of(name), names);
	errx(EXIT_FAILURE, "there is no event '%s'%s", printable(name),
	     *hint ? hint : "; 'pmubox list' shows the names, given the same files");
}

const struct intel_event *find_intel_event(const struct intel_events *list, const char *name)
{
	struct found_event *found = xcalloc(1, sizeof(*found));
	char *cause = resolve_intel_event(list, name, &found->event, NULL);

	if (!has_intel_event(list, name))
		no_such_event(list, name);
	if (cause)
		errx(EXIT_FAILURE, "%s %s", printable(found->event.name ?: name), printable(cause));
	found->next = *list->found;
	*list->found = found;
	return &found->event;
}

bool pmu_name_matches(const struct pmu_list *pmus, const char *name)
{
	size_t length = strlen(name);
	const struct pmu *pmu;

	for_each_pmu(pmu, pmus)
		if (!strncmp(pmu->name, name, length) &&
		    (!pmu->name[length] ||
		     (pmu->box >= 0 &&
		      pmu->name + length == strrchr(pmu->name, '_'))))
			return true;
	return false;
}

static bool has_pmu(const struct pmu_list *pmus, const char *unit)
{
	auto_char *name = xasprintf("uncore_%s", unit);

	return pmu_name_matches(pmus, name);
}

char *intel_pmu_name(const struct intel_event *event,
		     const struct pmu_list *pmus, bool socket)
{
	const char *unit = event->unit;
	char *name;

	if (event->box >= 0)
		return xasprintf("uncore_%s_%d", unit, event->box);
	for (size_t i = 0; i < ARRAY_SIZE(other_names); i++)
		if (!strcmp(unit, other_names[i].unit) &&
		    !has_pmu(pmus, unit) &&
		    has_pmu(pmus, other_names[i].instead))
			unit = other_names[i].instead;

	/* A unit's only box is its socket's total. */
	name = xasprintf("uncore_%s", unit);
	if (!socket || find_pmu(pmus, name))
		return name;
	free(name);
	return xasprintf("socket_%s", unit);
}

char *intel_string(const struct intel_event *event, const char *pmu_name)
{
	return xasprintf("%s/%s,name=%s/", pmu_name, event->terms, event->name);
}
