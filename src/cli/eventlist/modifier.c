// SPDX-License-Identifier: GPL-2.0
/* Changes an event's terms as its modifiers say. */
#include <ctype.h>
#include <string.h>

#include "cli/eventlist/modifier.h"
#include "cli/util/split.h"

#define MAX_LENGTH 256

/* Such as c1. */
static bool set_control(struct intel_event *event, const char *word)
{
	uint64_t value;

	if (!parse_u64(word + 1, &value))
		return false;
	if (*word == 'c' && value <= 0xfff)
		set_event_term(event, threshold_term(event), value);
	else if ((*word == 'e' || *word == 'i') && value <= 1)
		set_event_term(event, *word == 'e' ? "edge" : "inv", value);
	else
		return false;
	return true;
}

static bool set_filter(struct intel_event *event, const char *name, uint64_t value)
{
	uint64_t both = get_event_term(event, "config1");

	if (!strcmp(name, "filter0") && value <= UINT32_MAX) {
		set_event_term(event, "config1", both >> 32 << 32 | value);
	} else if (!strcmp(name, "filter1") && value <= UINT32_MAX) {
		set_event_term(event, "config1", value << 32 | (uint32_t)both);
	} else if (!strcmp(name, "opc")) {
		set_event_term(event, "filter_opc", value);
	} else if (!strcmp(name, "tid") || !strcmp(name, "filter_tid")) {
		set_event_term(event, "filter_tid", value);
		set_event_term(event, "tid_en", 1);
	} else if (is_filter_term(name)) {
		set_event_term(event, name, value);
	} else {
		return false;
	}
	free(event->open_filter);
	event->open_filter = NULL;
	return true;
}

static bool apply(struct intel_event *event, const char *modifier, bool *one_box)
{
	auto_char *word = xstrdup(modifier);
	char *equals = strchr(word, '=');
	uint64_t value;

	for (char *letter = word; *letter; letter++)
		*letter = tolower((unsigned char)*letter);
	if (one_box && !strcmp(word, "one_unit")) {
		*one_box = true;
		return true;
	}
	if (event->fixed || event->free_running)
		return false;
	if (!equals)
		return set_control(event, word);
	*equals = '\0';
	return parse_u64(equals + 1, &value) && set_filter(event, word, value);
}

char *apply_modifiers(struct intel_event *event, const char *modifiers, bool *one_box)
{
	auto_list words = NULL;

	if (event->refusal)
		return xstrdup(event->refusal);
	if (strlen(modifiers) > MAX_LENGTH)
		return xasprintf("has modifiers longer than the limit of %d bytes", MAX_LENGTH);
	words = split(modifiers, ":");
	for (char **word = words; *word; word++)
		if (!apply(event, *word, one_box))
			return xasprintf("cannot take the modifier ':%.40s'", *word);
	if (event->open_filter)
		return xasprintf("depends on the filter %.80s, %s", event->open_filter,
				 "for which the file has no value; add one to the name, such as :filter0=VALUE or :filter1=VALUE");
	return NULL;
}
