// SPDX-License-Identifier: GPL-2.0
/* The text form of pmubox list. */
#include <stdio.h>
#include <string.h>

#include "cli/eventlist/listing.h"
#include "cli/util/split.h"
#include "cli/util/text.h"

#define LINE_WIDTH 79

static long long number_of(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static void print_wrapped(int indent, const char *text)
{
	auto_list words = split(text, " \t\r\n");
	size_t column = 0;

	for (char **word = words; *word; word++) {
		auto_char *shown = printable(*word);

		if (column && column + 1 + strlen(shown) > LINE_WIDTH) {
			putchar('\n');
			column = 0;
		}
		column += printf("%*s%s", column ? 1 : indent, "", shown);
	}
	if (column)
		putchar('\n');
}

/* Such as "box 3" or "boxes 0-3,8". */
static void print_numbers(const char *one, const char *many, const json_t *numbers)
{
	auto_char *ranges = ranges_text(numbers);

	printf("%s %s", json_array_size(numbers) == 1 ? one : many, ranges);
}

/* A line with the text at @key, if there is any. */
static void print_note(int indent, const char *before, const json_t *entry, const char *key,
		       const char *after)
{
	auto_char *text = printable(text_of(entry, key));

	if (*text)
		printf("%*s%s%s%s\n", indent, "", before, text, after);
}

static void print_body(int indent, const json_t *entry)
{
	print_wrapped(indent, text_of(entry, "description"));
	print_note(indent, "(each count is ", entry, "each_count", ")");
	print_note(indent, "(add a value for the filter ", entry, "needs_filter", ")");
	print_note(indent, "(refused: it ", entry, "refusal", ")");
	print_note(indent, "", entry, "perf", "");
}

static void print_event(const json_t *event)
{
	const json_t *counters = json_object_get(event, "counters"), *umask;
	size_t i;

	printf("  %s: code %s", text_of(event, "name"), text_of(event, "code"));
	if (json_array_size(counters))
		print_numbers(", counter", ", counters", counters);
	else
		printf(", %s counter", text_of(event, "counter_type"));
	if (number_of(event, "flags"))
		printf(", flags %#llx", number_of(event, "flags"));
	if (*text_of(event, "unit")) {
		auto_char *unit = printable(text_of(event, "unit"));

		printf(", in %s", unit);
	}
	if (json_is_true(json_object_get(event, "deprecated")))
		fputs(", deprecated", stdout);
	putchar('\n');
	print_body(6, event);

	json_array_foreach(json_object_get(event, "umasks"), i, umask) {
		printf("    %s.%s: umask %s", text_of(event, "name"),
		       text_of(umask, "name"), text_of(umask, "code"));
		if (!json_equal(json_object_get(umask, "counters"), counters))
			print_numbers(", counter", ", counters",
				      json_object_get(umask, "counters"));
		putchar('\n');
		print_body(8, umask);
	}
}

/* @boxes are in the order of their dies, then of their ids. */
static void print_boxes(const json_t *boxes, const char *scope)
{
	json_auto_t *ids = json_array();
	const json_t *box;
	size_t i;

	json_array_foreach(boxes, i, box) {
		const json_t *next = json_array_get(boxes, i + 1);

		json_array_append(ids, json_object_get(box, "id"));
		if (next && number_of(next, "die") == number_of(box, "die"))
			continue;
		printf("  %s %lld: ", scope, number_of(box, "die"));
		print_numbers("box", "boxes", ids);
		putchar('\n');
		json_array_clear(ids);
	}
}

static void print_hardware(const json_t *unit)
{
	long long general = number_of(unit, "counters");
	long long free_running = number_of(unit, "free_running_counters");

	printf(": %s", text_of(unit, "access"));
	if (general)
		printf(", %lld counter%s of %lld bits", general,
		       general == 1 ? "" : "s", number_of(unit, "counter_bits"));
	if (number_of(unit, "fixed_counters"))
		fputs(", a fixed counter", stdout);
	if (free_running)
		printf(", %lld free-running counter%s", free_running,
		       free_running == 1 ? "" : "s");
}

void print_listing(const json_t *units)
{
	const json_t *unit, *event;
	size_t i, j;

	json_array_foreach(units, i, unit) {
		printf("%s%s", i ? "\n" : "", text_of(unit, "name"));
		if (*text_of(unit, "access"))
			print_hardware(unit);
		putchar('\n');
		print_boxes(json_object_get(unit, "boxes"), text_of(unit, "scope"));
		json_array_foreach(json_object_get(unit, "events"), j, event) {
			print_event(event);
		}
	}
}

void print_metric_listing(const json_t *metrics)
{
	const json_t *metric, *event;
	size_t i, j;

	json_array_foreach(metrics, i, metric) {
		auto_char *name = printable(text_of(metric, "name"));
		auto_char *unit = printable(text_of(metric, "unit"));

		printf("%s%s%s\n", name, *unit ? ", in " : "", unit);
		print_body(4, metric);
		print_note(4, "= ", metric, "formula", "");
		json_array_foreach(json_object_get(metric, "events"), j, event) {
			auto_char *alias = printable(text_of(event, "alias"));
			bool one_box = json_is_true(json_object_get(event, "one_box"));

			printf("    %s: %s%s\n", alias, text_of(event, "perf"),
			       one_box ? " on one box" : "");
		}
	}
}
