// SPDX-License-Identifier: GPL-2.0
/*
 * The core PMU's part of scripts/check-events.  One of Intel's lists comes on
 * standard input, and its CPU in CPU_FAMILY and CPU_MODEL.  For a hybrid CPU,
 * CPU_CORE_TYPE has EAX of CPUID leaf 0x1A.
 */
#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core_encoder.h"

#define CODES 0x10000
#define PRECISE_ONLY 2

static unsigned int family, model, core_type;
static json_t *list, *events;

/* By event and umask: one of the list's names, and whether any has an MSR. */
static const char *names[CODES];
static bool needs_msr[CODES];

static const char *field(const json_t *event, const char *key)
{
	return json_string_value(json_object_get(event, key)) ?: "";
}

static u64 number(const json_t *event, const char *key)
{
	return strtoull(field(event, key), NULL, 0);
}

/* Takes the first number off a text such as "0xB7, 0xBB". */
static bool next_number(const char **text, unsigned int *value)
{
	char *end;

	if (!isdigit(**text))
		return false;
	*value = strtoul(*text, &end, 0);
	*text = end + strspn(end, ", ");
	return true;
}

/* Broadwell-DE's list has only the bare offcore event, which names no MSR. */
static bool has_msr(const json_t *event)
{
	return number(event, "MSRIndex") ||
	       !strcmp(field(event, "EventName"), "OFFCORE_RESPONSE");
}

/* An offcore event has two codes or two umasks, one for each of its MSRs. */
static void note_event(const json_t *event)
{
	const char *selects = field(event, "EventCode");
	unsigned int select, umask;

	while (next_number(&selects, &select)) {
		const char *umasks = field(event, "UMask");

		while (next_number(&umasks, &umask)) {
			unsigned int code = CORE_CODE(select, umask) % CODES;

			if (needs_msr[code])
				continue;
			names[code] = field(event, "EventName");
			needs_msr[code] = has_msr(event);
		}
	}
}

static int read_list(void **state)
{
	json_error_t error;

	list = json_loadf(stdin, 0, &error);
	if (!list)
		fail_msg("line %d: %s", error.line, error.text);
	events = json_object_get(list, "Events");
	assert_int_not_equal(json_array_size(events), 0);
	for (size_t i = 0; i < json_array_size(events); i++)
		note_event(json_array_get(events, i));
	return 0;
}

static bool is_refused(unsigned int on_model, unsigned int code)
{
	return encode_on_core(family, on_model, core_type, code).error == -EOPNOTSUPP;
}

static void assert_refused_on(unsigned int on_model)
{
	unsigned int wrong = 0;

	for (unsigned int code = 0; code < CODES; code++) {
		if (!needs_msr[code] || is_refused(on_model, code))
			continue;
		printf("# %s (%#06x) has an MSRIndex, and is accepted\n",
		       names[code], code);
		wrong++;
	}
	assert_int_equal(wrong, 0);
}

static void events_with_an_msr_are_refused(void **state)
{
	assert_refused_on(model);
}

static void an_unknown_core_refuses_them_too(void **state)
{
	assert_refused_on(UNKNOWN_MODEL);
}

static void no_other_event_is_refused(void **state)
{
	unsigned int wrong = 0;

	for (unsigned int code = 0; code < CODES; code++) {
		if (needs_msr[code] || !is_refused(model, code))
			continue;
		if (names[code]) {
			printf("# %s (%#06x) has no MSRIndex, and is refused\n",
			       names[code], code);
			wrong++;
		} else {
			printf("# %#06x is refused, and is not in the list\n",
			       code);
		}
	}
	assert_int_equal(wrong, 0);
}

/* The general counters, with SMT off if that gives more. */
static u64 listed_counters(const json_t *event)
{
	const char *text = field(event, "CounterHTOff");
	unsigned int counter;
	u64 mask = 0;

	if (!*text)
		text = field(event, "Counter");
	while (next_number(&text, &counter))
		mask |= BIT_ULL(counter % 64);
	return mask & CORE_GENERAL_MASK;
}

static u64 config_of(const json_t *event)
{
	return number(event, "EventCode") | number(event, "UMask") << 8 |
	       number(event, "CounterMask") << 24;
}

/* A name that is only for precise samples does not limit the plain event. */
static bool has_plain_twin(const json_t *event)
{
	if (number(event, "PEBS") != PRECISE_ONLY)
		return false;
	for (size_t i = 0; i < json_array_size(events); i++) {
		const json_t *other = json_array_get(events, i);

		if (config_of(other) == config_of(event) &&
		    number(other, "PEBS") != PRECISE_ONLY)
			return true;
	}
	return false;
}

static void events_reach_only_the_counters_they_may_use(void **state)
{
	unsigned int wrong = 0;
	u64 present = 0;

	for (size_t i = 0; i < json_array_size(events); i++)
		present |= listed_counters(json_array_get(events, i));

	for (size_t i = 0; i < json_array_size(events); i++) {
		const json_t *event = json_array_get(events, i);
		u64 config = config_of(event);
		u64 used = encode_on_core(family, model, core_type, config).request.counters;
		u64 allowed = listed_counters(event);

		if (!allowed || !(used & present & ~allowed) ||
		    has_plain_twin(event))
			continue;
		printf("# %s: uses counters %#llx, may use %#llx\n",
		       field(event, "EventName"), used & present, allowed);
		wrong++;
	}
	assert_int_equal(wrong, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(events_with_an_msr_are_refused),
		cmocka_unit_test(an_unknown_core_refuses_them_too),
		cmocka_unit_test(no_other_event_is_refused),
		cmocka_unit_test(events_reach_only_the_counters_they_may_use),
	};

	family = strtoul(getenv("CPU_FAMILY") ?: "", NULL, 0);
	model = strtoul(getenv("CPU_MODEL") ?: "", NULL, 0);
	core_type = strtoul(getenv("CPU_CORE_TYPE") ?: "", NULL, 0);

	/* On a core that it does not know, the driver only promises to refuse. */
	if (!core_find_model(family, model, core_type, core_type)->name) {
		printf("# the driver does not know this core\n");
		cmocka_set_test_filter("an_unknown_core_*");
	}
	return cmocka_run_group_tests(tests, read_list, NULL);
}
