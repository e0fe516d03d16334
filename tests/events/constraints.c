// SPDX-License-Identifier: GPL-2.0
/* The guest's part of scripts/check-events.  The lists are in /share. */
#include <ctype.h>
#include <jansson.h>

#include "counters.h"

static unsigned int checked, narrower, wrong, without_pmu;

static const char *field(const json_t *event, const char *key)
{
	return json_string_value(json_object_get(event, key)) ?: "";
}

static const char *unit_of(const json_t *event)
{
	static const char *const renamed[][2] = {
		{ "upi ll", "upi" }, { "cbo", "cbox" },
		{ "mchbm", "hbm" },  { "mdf", "mdf_sbo" },
		{ "qpi ll", "qpi" }, { "sbo", "sbox" },
		{ "hac_cbo", "hac_cbox" },
	};
	static char unit[LAB_NAME_MAX];
	struct lab_box_info info;

	snprintf(unit, sizeof(unit), "%s", field(event, "Unit"));
	for (char *c = unit; *c; c++)
		*c = tolower(*c);
	for (size_t i = 0; i < ARRAY_SIZE(renamed); i++)
		if (!strcmp(unit, renamed[i][0]) && first_box(renamed[i][1], &info))
			return renamed[i][1];
	return unit;
}

/* Such as "0,1"; 0 for the fixed and the free-running counters. */
static uint64_t allowed_counters(const json_t *event)
{
	const char *list = field(event, "Counter");
	uint64_t mask = 0;
	char *end;

	if (!strcmp(field(event, "CounterType"), "FREERUN"))
		return 0;
	for (; isdigit(*list); list = end + (*end == ','))
		mask |= 1ULL << strtoul(list, &end, 10) % 64;
	/* Ice Lake's one arb counter is at the address of the second. */
	return machine_is("icl") ? mask >> 1 : mask;
}

/* No constraint looks at the bits of the upper unit mask. */
static void check_event(const json_t *event, json_t *known)
{
	uint64_t config = strtoul(field(event, "EventCode"), NULL, 16) |
			  strtoul(field(event, "UMask"), NULL, 16) << 8 |
			  strtoul(field(event, "ExtSel"), NULL, 16) << 21;
	uint64_t allowed = allowed_counters(event), reached;
	const char *unit = unit_of(event);
	struct lab_box_info info;
	char key[64];

	if (!allowed)
		return;
	snprintf(key, sizeof(key), "%s/%" PRIx64, unit, config);
	if (!json_object_get(known, key)) {
		if (!first_box(unit, &info)) {
			without_pmu++;
			return;
		}
		json_object_set_new(known, key,
				    json_integer(reachable_counters(&info, config)));
	}
	reached = json_integer_value(json_object_get(known, key));

	checked++;
	if (!reached || reached & ~allowed) {
		wrong++;
		printf("# %s: uses counters %#" PRIx64 ", may use %#" PRIx64 "\n",
		       field(event, "EventName"), reached, allowed);
	} else if (reached != allowed) {
		narrower++;
	}
}

static void events_reach_only_the_counters_they_may_use(void **state)
{
	json_t *known = json_object();
	glob_t lists;

	assert_int_equal(glob("/share/*_uncore*.json", 0, NULL, &lists), 0);
	for (char **path = lists.gl_pathv; *path; path++) {
		json_error_t error;
		json_t *list = json_load_file(*path, 0, &error);
		json_t *events = json_object_get(list, "Events");

		if (!list)
			fail_msg("%s:%d: %s", *path, error.line, error.text);
		for (size_t i = 0; i < json_array_size(events); i++)
			check_event(json_array_get(events, i), known);
		json_decref(list);
	}
	globfree(&lists);
	json_decref(known);

	printf("# %u events checked, %u wrong, %u limited needlessly; %u have no PMU\n",
	       checked, wrong, narrower, without_pmu);
	assert_int_not_equal(checked, 0);
	assert_int_equal(wrong, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(events_reach_only_the_counters_they_may_use),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
