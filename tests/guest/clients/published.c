// SPDX-License-Identifier: GPL-2.0
/*
 * Every uncore event that the newest perf knows opens, reaches the register
 * with all its bits, and sits only on counters that can count it.  The model
 * judges the last.  The in-tree driver's runs give the figure to compare with.
 *
 * lab-all: --clients --machine {skx|skx,stepping=7|icx|spr,chas=4|spr,emr,chas=4}
 * lab-all: --clients --machine gnr,chas=4{|,srf|,grr|,cwf}
 * lab-all: --clients --machine {@others|snbep,ivbep|hsx,bdx|hsx,bdx-de}
 * lab-all: --clients --machine {snb,model=0x3a|snb,model=0x3c|snb,model=0x3d|mtl,model=0xc5}
 * lab-all: --clients --machine {skx|icx|spr,chas=4|gnr,chas=4} --driver in-tree --kernel newest
 */
#include <ctype.h>
#include <jansson.h>

#include "counters.h"

#define LIST "/tmp/events.json"
#define AMOUNT 7
#define SHOWN 5

static const char *field(const json_t *event, const char *key)
{
	return json_string_value(json_object_get(event, key)) ?: "";
}

/* perf names a unit, its alias, or one of its boxes. */
static bool find_box(const char *name, struct lab_box_info *info)
{
	const char *last = strrchr(name, '_');

	if (!strcmp(name, "hac_cbo"))
		return first_box("hac_cbox", info);
	if (!last || !isdigit(last[1]))
		return first_box(name, info);
	return lab_describe(LAB_BOX(strndupa(name, last - name), 0, atoi(last + 1)), 0, info);
}

/* Returns what went wrong, or NULL. */
static const char *try_event(const struct lab_box_info *info, const char *terms,
			     json_t *placed)
{
	uint64_t complaints = lab_meter(LAB_EVERY_BOX, LAB_COMPLAINTS), count;
	const char *pmu = named_pmu(info);
	struct perf_event_attr attr = event_attr("%s/%s", pmu, terms);
	int fd = event_open_attr(&attr, -1, 0, -1);
	char code[64];

	if (fd < 0)
		return strerror(-fd);
	lab_inject(box_of(info), LAB_FILTERED(attr.config, attr.config1), AMOUNT);
	count = event_count(fd);
	close(fd);
	if (count != AMOUNT)
		return "it lost some of its bits, or is on the wrong counter";

	/* Alone, it took the first counter.  Now let it have each in turn. */
	snprintf(code, sizeof(code), "%s/%llx", info->unit, attr.config & 0xffff);
	if ((attr.config & 0xff) != FIXED_CONFIG && !json_object_get(placed, code)) {
		json_object_set_new(placed, code, json_true());
		if (reachable_counters(info, attr.config & 0xffff) & DEAF_COUNTER)
			return "it was put on a counter that cannot count it";
	}
	if (lab_meter(LAB_EVERY_BOX, LAB_COMPLAINTS) != complaints)
		return lab_last_complaint();
	return NULL;
}

static void events_open_and_count(void **state)
{
	json_t *list, *event, *placed = json_object();
	unsigned int tried = 0, failed = 0;
	struct lab_box_info info = {};
	size_t i;

	shell("perf-newest list --deprecated --json -o " LIST " pmu");
	list = json_load_file(LIST, 0, NULL);
	assert_non_null(list);
	lab_clocks(false);
	lab_allow_complaints(true);

	json_array_foreach(list, i, event) {
		const char *unit = field(event, "Unit"), *fault;

		/* Those with no topic come from sysfs. */
		if (!*field(event, "Topic") || strncmp(unit, "uncore_", 7))
			continue;
		if (strcmp(unit + 7, info.unit) && !find_box(unit + 7, &info))
			fail_msg("the model has no %s", unit);
		fault = try_event(&info, strchr(field(event, "Encoding"), '/') + 1,
				  placed);
		/* On some clients, perf looks for this in a unit that has no fixed counter. */
		if (!info.fixed && !strcasecmp(field(event, "EventName"), "UNC_CLOCK.SOCKET")) {
			assert_string_equal(fault ?: "it counts", strerror(EINVAL));
			printf("# %s is rightly refused\n", field(event, "Encoding"));
			continue;
		}
		tried++;
		if (fault && failed++ < SHOWN)
			printf("# %s: %s\n", field(event, "Encoding"), fault);
	}
	json_decref(list);
	json_decref(placed);

	printf("# %u events tried, %u passed\n", tried, tried - failed);
	/* Only servers have a PCU. */
	assert_true(tried - failed >= (lab_count_boxes(LAB_BOX("pcu", 0, LAB_ALL)) ? 200 : 3));
	assert_true(!failed || driver_is("in-tree"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(events_open_and_count),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
