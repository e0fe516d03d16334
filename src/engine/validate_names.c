// SPDX-License-Identifier: GPL-2.0
/*
 * The text in a descriptor. perf parses it, and one bad file makes old versions
 * drop the whole PMU. No kernel state is used here.
 */
#include <linux/errno.h>
#include <linux/string.h>

#include "engine/arithmetic.h"
#include "engine/validate.h"

#define LETTERS		"abcdefghijklmnopqrstuvwxyz"
#define DIGITS		"0123456789"
#define NAME_CHARS	LETTERS DIGITS "_"

/* perf's own limits. */
#define MAX_TERMS	254
#define MAX_UNIT	31

static int check_name(const char *field, const char *name,
		      struct pmubox_reason *why)
{
	if (!name || !strspn(name, LETTERS) || name[strspn(name, NAME_CHARS)] ||
	    strlen(name) > PMUBOX_MAX_NAME)
		return invalid(why, "%s: \"%.40s\" is not a letter and up to %u more of a-z, 0-9 and _",
			       field, name ?: "", PMUBOX_MAX_NAME - 1);
	return 0;
}

static const struct pmubox_format *find_format(const struct pmubox_type *type,
					       const char *name, size_t length)
{
	const struct pmubox_format *format;

	for (format = type->formats; format && format->name; format++) {
		if (!strncmp(format->name, name, length) &&
		    !format->name[length])
			return format;
	}
	return NULL;
}

static int check_formats(const struct pmubox_type *type,
			 struct pmubox_reason *why)
{
	const struct pmubox_format *format;

	for (format = type->formats; format && format->name; format++) {
		if (check_name("formats", format->name, why))
			return -EINVAL;
		if (!format->mask || format->word > 2)
			return invalid(why, "formats: %s needs bits in config, config1 or config2",
				       format->name);
		if (find_format(type, format->name, strlen(format->name)) !=
		    format)
			return invalid(why, "formats: %s is there twice",
				       format->name);
	}
	return 0;
}

/* One term is FIELD=NUMBER, or FIELD for the number 1. */
static int check_term(const struct pmubox_type *type, const char *event,
		      const char *term, size_t length, struct pmubox_reason *why)
{
	size_t name_length = strcspn(term, "=,");
	const struct pmubox_format *format;
	char number[24] = "1";
	u64 value;

	format = find_format(type, term, name_length);
	if (!format)
		return invalid(why, "events: %s uses \"%.*s\", which is no format field",
			       event, (int)name_length, term);

	if (name_length < length) {
		length -= name_length + 1;
		if (length >= sizeof(number))
			length = 0;
		memcpy(number, term + name_length + 1, length);
		number[length] = '\0';
	}
	/* perf knows no octal, no sign and no white space. */
	if (number[strspn(number, DIGITS "abcdefABCDEFx")] ||
	    kstrtoull(number, strncmp(number, "0x", 2) ? 10 : 16, &value))
		return invalid(why, "events: %s gives %s no number", event,
			       format->name);
	if (value > pmubox_mask(hweight64(format->mask)))
		return invalid(why, "events: %s has a value too wide for %s",
			       event, format->name);
	return 0;
}

static bool is_scale(const char *text)
{
	const char *rest = text + strspn(text, DIGITS);

	if (rest == text || strlen(text) > MAX_UNIT)
		return false;
	if (*rest == '.')
		rest += 1 + strspn(rest + 1, DIGITS);
	if (*rest != 'e' && *rest != 'E')
		return !*rest;
	rest += 1 + (rest[1] == '-' || rest[1] == '+');
	return *rest && !rest[strspn(rest, DIGITS)];
}

static bool is_unit(const char *text)
{
	size_t i;

	for (i = 0; text[i]; i++) {
		if ((u8)text[i] < ' ')
			return false;
	}
	return i && i <= MAX_UNIT;
}

static int check_event(const struct pmubox_type *type,
		       const struct pmubox_named_event *event,
		       struct pmubox_reason *why)
{
	const char *term = event->terms;
	size_t length;

	if (check_name("events", event->name, why))
		return -EINVAL;
	if (event->scale && !is_scale(event->scale))
		return invalid(why, "events: the scale of %s is no decimal number",
			       event->name);
	if (event->unit && !is_unit(event->unit))
		return invalid(why, "events: the unit of %s is not one line of 1 to %u bytes",
			       event->name, MAX_UNIT);
	if (!term || strlen(term) > MAX_TERMS)
		return invalid(why, "events: %s needs terms, of at most %u bytes",
			       event->name, MAX_TERMS);

	do {
		length = strcspn(term, ",");
		if (check_term(type, event->name, term, length, why))
			return -EINVAL;
		term += length;
	} while (*term++);
	return 0;
}

static int check_events(const struct pmubox_type *type,
			const struct pmubox_named_event *list,
			struct pmubox_reason *why)
{
	const struct pmubox_named_event *event, *other;

	for (event = list; event && event->name; event++) {
		if (check_event(type, event, why))
			return -EINVAL;
		for (other = list; other < event; other++) {
			if (!strcmp(event->name, other->name))
				return invalid(why, "events: %s is there twice",
					       event->name);
		}
	}
	return 0;
}

int pmubox_check_names(const struct pmubox_type *type,
		       struct pmubox_reason *why)
{
	if (check_name("name", type->name, why))
		return -EINVAL;
	if (type->socket_name &&
	    check_name("socket_name", type->socket_name, why))
		return -EINVAL;
	if (type->alias && check_name("alias", type->alias, why))
		return -EINVAL;

	return check_formats(type, why) ?:
	       check_events(type, type->events, why) ?:
	       check_events(type, type->socket_events, why);
}
