// SPDX-License-Identifier: GPL-2.0
/* Reads the descriptions that pmubox.ko publishes. */
#include <errno.h>
#include <string.h>

#include "cli/kernel/catalogue.h"
#include "cli/kernel/sysfs.h"
#include "cli/util/split.h"
#include "lib/flags.h"
#include "lib/request.h"
#include "lib/terms.h"

static struct pmubox_description *read_file(const char *pmu, const char *file,
					    bool whole)
{
	auto_char *dir = pmu_dir(pmu);
	auto_char *text = sysfs_read("%s/%s", dir, file);
	struct pmubox_description *description;
	struct pmubox_reason why;
	unsigned int line;

	if (!text && (errno == ENOENT || errno == ENODEV))
		return NULL;
	if (!text && errno == EACCES)
		errx(EXIT_FAILURE, "only root may see the addresses of %s", pmu);
	if (!text)
		err(EXIT_FAILURE, "%s/%s", dir, file);
	if (whole ? pmubox_parse_description(text, strlen(text), &description, &line, &why) :
		    pmubox_parse_known_fields(text, strlen(text), &description, &line, &why))
		errx(EXIT_FAILURE, "%s/%s: %s; is pmubox.ko newer than this command?",
		     dir, file, why.text);
	return description;
}

struct pmubox_description *read_catalogue(const char *pmu)
{
	return read_file(pmu, "catalogue", false);
}

struct pmubox_description *read_descriptor(const char *pmu, bool whole)
{
	return read_file(pmu, "descriptor", whole);
}

bool has_socket_pmu(const struct pmubox_description *description)
{
	const struct pmubox_box_row *row = description->boxes;

	for (; row && row->count; row++)
		if (row->id != description->boxes->id)
			return true;
	return description->type.socket_events;
}

bool is_pmu_of(const struct pmu *pmu,
	       const struct pmubox_description *description)
{
	const struct pmubox_type *type = &description->type;

	if (pmu->kind == PMU_SOCKET)
		return !strcmp(pmu->unit, type->socket_name ?: type->name) &&
		       has_socket_pmu(description);
	if (pmu->kind != PMU_BOX)
		return false;
	/* A number at the end of a single box's name is part of the type's. */
	if (type->num_boxes == 1)
		return !strcmp(pmu->name + strlen("uncore_"), type->name);
	return pmu->box >= 0 && !strcmp(pmu->unit, type->name);
}

static bool has_approximate(const struct pmubox_type *type, const struct pmubox_named_event *named,
			    const struct event *event)
{
	struct pmubox_reason why;
	u64 config[CONFIG_WORDS];

	for (; named && named->name; named++)
		if (named->flags & PMUBOX_APPROXIMATE &&
		    !pmubox_encode_named(type, named, NULL, config, &why) &&
		    !memcmp(config, event->config, sizeof(config)))
			return true;
	return false;
}

bool is_approximate(const struct pmubox_type *type, const struct event *event)
{
	return has_approximate(type, type->events, event) ||
	       has_approximate(type, type->socket_events, event);
}

unsigned int fit_at_once(const struct pmubox_type *type, const struct event *event)
{
	struct pmubox_encoding encoding;
	struct pmubox_reason why;
	u64 config[CONFIG_WORDS];

	memcpy(config, event->config, sizeof(config));
	return pmubox_encode(type, config, &encoding, &why) ? 0 :
	       type->num_counters / encoding.count;
}

struct pmubox_description **read_catalogues(const struct pmu_list *pmus)
{
	struct pmubox_description **list = NULL, *found;
	const struct pmu *pmu;
	size_t count = 0;

	for_each_pmu(pmu, pmus) {
		bool known = pmu->kind != PMU_BOX;

		for (size_t i = 0; !known && i < count; i++)
			known = is_pmu_of(pmu, list[i]);
		found = known ? NULL : read_catalogue(pmu->name);
		if (found)
			*APPEND(list, count) = found;
	}
	if (!count)
		errx(EXIT_FAILURE,
		     "no PMU has a catalogue: see 'pmubox doctor', or use --events");
	APPEND(list, count);
	return list;
}

void free_catalogues(struct pmubox_description **list)
{
	for (struct pmubox_description **entry = list; *entry; entry++)
		pmubox_free_description(*entry);
	free(list);
}

static bool is_socket_event(const struct pmubox_type *type,
			    const struct pmubox_named_event *event)
{
	const struct pmubox_named_event *other = type->socket_events;

	for (; other && other->name; other++)
		if (other == event)
			return true;
	return false;
}

static char *umask_terms(const struct pmubox_named_event *event,
			 const struct pmubox_umask *umask)
{
	auto_list terms = split(event->terms, ",");
	char *text = NULL;

	/* perf would OR a second umask term into the first. */
	for (char **term = terms; *term; term++)
		if (strcmp(*term, "umask") && strstr(*term, "umask=") != *term)
			append_text(&text, "%s,", *term);
	append_text(&text, "umask=0x%llx", umask->code);
	return text;
}

char *catalogue_string(const struct pmubox_type *type,
		       const struct pmubox_named_event *event,
		       const struct pmubox_umask *umask, bool socket)
{
	const char *unit = socket ? type->socket_name ?: type->name : type->name;
	const char *kind = socket ? "socket" : "uncore";
	auto_char *terms = NULL;

	if (!umask && socket == is_socket_event(type, event))
		return xasprintf("%s_%s/%s/", kind, unit, event->name);
	if (!umask)
		return xasprintf("%s_%s/%s,name=%s/", kind, unit, event->terms,
				 event->name);
	terms = umask_terms(event, umask);
	return xasprintf("%s_%s/%s,name=%s.%s/", kind, unit, terms, event->name, umask->name);
}
