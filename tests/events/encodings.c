// SPDX-License-Identifier: GPL-2.0
/*
 * For scripts/check-events: each event of Intel's lists in /share gets the same
 * bits from "pmubox encode" as from the newest perf, or differs in a known way.
 */
#include <ctype.h>
#include <fnmatch.h>
#include <glob.h>
#include <jansson.h>

#include "guest.h"

#define OURS "/tmp/ours.json"
#define PERFS "/tmp/perf.json"
#define UMASK 0xff00ULL
#define EXT_SEL (1ULL << 21)

enum verdict {
	SAME, NO_UNIT, NO_ADDRESS, DEPRECATED, OTHER_NAME, NOT_IN_PERF,
	EXTENSION_DROPPED, FILTER_MISPLACED, NINTH_BIT_DROPPED, FILTER_CHOSEN,
	CLOCK_MISPLACED, UNEXPLAINED, NUM_VERDICTS
};

static const char *const verdicts[NUM_VERDICTS] = {
	[SAME] = "have the same bits",
	[NO_UNIT] = "are for a unit that this machine does not expose",
	[NO_ADDRESS] = "are outbound free-running counters, whose addresses are unknown",
	[DEPRECATED] = "are deprecated, and not in perf",
	[OTHER_NAME] = "are for hbm or mdf_sbo, which perf looks for under another name",
	[NOT_IN_PERF] = "are not in perf's copy of the list",
	[EXTENSION_DROPPED] = "lose their UMaskExt in perf, as their UMask is 0",
	[FILTER_MISPLACED] = "have Filter1's value in filter 0 in perf",
	[NINTH_BIT_DROPPED] = "lose their ExtSel in perf",
	[FILTER_CHOSEN] = "leave a filter open, for which perf has chosen a value",
	[CLOCK_MISPLACED] = "are a clock that perf looks for in a unit with no fixed counter",
	[UNEXPLAINED] = "differ for no known reason",
};

static const char *field(const json_t *event, const char *key)
{
	return json_string_value(json_object_get(event, key)) ?: "";
}

static const char *lower_case(const char *name)
{
	char *copy = (char *)text("%s", name);

	for (char *letter = copy; *letter; letter++)
		*letter = tolower((unsigned char)*letter);
	return copy;
}

/* The first PMU that perf takes for the one in "PMU/terms/", or NULL. */
static const char *first_pmu(const char *string)
{
	const char *name = text("%.*s", (int)strcspn(string, "/"), string);
	glob_t found;

	/* That is its alias. */
	if (!strcmp(name, "uncore_hac_cbo"))
		name = "uncore_hac_cbox";
	if (pmu_exists(name))
		return name;
	if (glob(text(PMU_DIR "/%s_[0-9]*", name), 0, NULL, &found))
		return NULL;
	name = text("%s", basename(found.gl_pathv[0]));
	globfree(&found);
	return name;
}

static enum verdict compare(const struct perf_event_attr *ours,
			    const char *encoding, bool open_filter)
{
	struct perf_event_attr perfs = event_attr("%s%s", first_pmu(encoding),
						  strchr(encoding, '/'));

	if (!fnmatch("uncore_@(arb|santa)/event=0xff/", encoding, FNM_EXTMATCH) &&
	    ours->config == perfs.config)
		return CLOCK_MISPLACED;
	if (perfs.type != ours->type || perfs.config2 != ours->config2)
		return UNEXPLAINED;
	if (perfs.config == ours->config && perfs.config1 == ours->config1)
		return SAME;
	if (perfs.config == ours->config && perfs.config1 << 32 == ours->config1)
		return FILTER_MISPLACED;
	if (perfs.config1 == ours->config1 && !(ours->config & UMASK) &&
	    perfs.config == (uint32_t)ours->config)
		return EXTENSION_DROPPED;
	if (perfs.config1 == ours->config1 && perfs.config == (ours->config & ~EXT_SEL))
		return NINTH_BIT_DROPPED;
	if (perfs.config == ours->config && open_filter)
		return FILTER_CHOSEN;
	return UNEXPLAINED;
}

static enum verdict judge(const json_t *event, const char *encoding)
{
	const char *pmu = first_pmu(field(event, "perf"));
	struct perf_event_attr ours;
	int fd;

	if (!json_object_get(event, "perf"))
		return UNEXPLAINED;
	if (!pmu)
		return NO_UNIT;
	ours = event_attr("%s/%s/", pmu, field(event, "terms"));
	fd = event_open_attr(&ours, -1, 0, -1);
	if (fd < 0)
		return (machine_is("icx") || machine_is("snr")) && !encoding &&
		       strstr(field(event, "name"), "BANDWIDTH_OUT") ?
		       NO_ADDRESS : UNEXPLAINED;
	close(fd);

	if (encoding)
		return compare(&ours, encoding, *field(event, "needs_filter"));
	if (strstr(pmu, "uncore_hbm") || strstr(pmu, "uncore_mdf_sbo"))
		return OTHER_NAME;
	return json_is_true(json_object_get(event, "deprecated")) ?
	       DEPRECATED : NOT_IN_PERF;
}

/* By the events' names, in lower case. Those with no topic come from sysfs. */
static json_t *perfs_encodings(void)
{
	json_t *list, *event, *encodings = json_object();
	size_t i;

	shell("perf-newest list --deprecated --json -o " PERFS " pmu");
	list = json_load_file(PERFS, 0, NULL);
	json_array_foreach(list, i, event)
		if (*field(event, "Topic"))
			json_object_set(encodings,
					lower_case(field(event, "EventName")),
					json_object_get(event, "Encoding"));
	json_decref(list);
	return encodings;
}

static void events_encode_as_in_perf(void **state)
{
	json_t *encodings = perfs_encodings(), *ours, *unit, *event;
	unsigned int counts[NUM_VERDICTS] = {};
	size_t i, j;

	shell("pmubox list --json $(printf -- '-e %%s ' /share/*_uncore*.json) >" OURS);
	ours = json_load_file(OURS, 0, NULL);

	json_array_foreach(json_object_get(ours, "units"), i, unit) {
		json_array_foreach(json_object_get(unit, "events"), j, event) {
			const char *name = lower_case(field(event, "name"));
			const json_t *known = json_object_get(encodings, name);
			const char *encoding = json_string_value(known);
			enum verdict verdict = judge(event, encoding);

			counts[verdict]++;
			if (verdict == UNEXPLAINED || verdict == NOT_IN_PERF ||
			    (verdict == NO_UNIT && !j))
				printf("# %s: %s\n", field(event, "perf"),
				       encoding ?: "not in perf");
		}
	}
	json_decref(ours);
	json_decref(encodings);

	for (i = 0; i < NUM_VERDICTS; i++)
		if (counts[i])
			printf("# %4u %s\n", counts[i], verdicts[i]);
	assert_int_equal(counts[UNEXPLAINED], 0);
	/* Or perf does not know this CPU, and nothing was compared. */
	assert_true(counts[SAME] > counts[NOT_IN_PERF]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(events_encode_as_in_perf),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
