// SPDX-License-Identifier: GPL-2.0
/*
 * Surveys the machine through the newest in-tree driver and through ours: the
 * sysfs tree, the values written to the controls, and the counts for the same
 * traffic.  The two may differ only as Documentation/reference/comparison.rst says, and
 * every difference that the page claims must be seen.
 *
 * lab: --driver in-tree --kernel newest --machine {spr|gnr}
 * lab-all: --driver in-tree --kernel newest --machine {@families|unknown}
 * lab-all: --driver in-tree --kernel newest --machine {@variants|spr,dies=2}
 * lab-all: --driver in-tree --kernel newest --machine spr,{snc=2|reversed|ubox|stack-ids=0}
 * lab-all: --driver in-tree --kernel newest --machine skl,cores=8
 * lab-all: --driver in-tree --kernel newest --machine {@others|snbep,ivbep|hsx,bdx,ex|hsx,bdx-de}
 * lab-all: --kernel newest --machine snbep,ivb-ex
 */
#include <fnmatch.h>
#include <ftw.h>

#include "boxes.h"

#define DIFFERENCES "Documentation/reference/comparison.rst"
#define DEVICES "/sys/devices/"
#define AMOUNT 1000

enum driver {
	IN_TREE,
	OURS
};

/* What one driver showed under one key, such as "uncore_imc_0/cpumask". */
struct finding {
	char *key;
	char *value;
	enum driver driver;
};

/* A row of the page's table. */
struct difference {
	char *machines;
	char *pattern;
	char *change;
	bool seen;
};

static struct finding findings[32768];
static size_t finding_count;
static enum driver surveyed;

static struct difference differences[128];
static size_t difference_count;

static void note(const char *key, const char *value)
{
	assert_true(finding_count < ARRAY_SIZE(findings));
	findings[finding_count++] =
		(struct finding){ strdup(key), strdup(value), surveyed };
}

static int note_file(const char *path, const struct stat *status, int kind,
		     struct FTW *place)
{
	const char *name = path + place->base;

	/* These are the kernel's, not the driver's. */
	if (place->level == 1 &&
	    !fnmatch("@(type|power|subsystem|uevent)", name, FNM_EXTMATCH))
		return FTW_SKIP_SUBTREE;

	if (kind == FTW_F)
		note(path + strlen(DEVICES), file_read("%s", path));
	else if (!place->level)
		note(name, "a PMU");
	return FTW_CONTINUE;
}

static void survey_sysfs(void)
{
	const char *pattern = DEVICES "{uncore,socket}_*";
	glob_t pmus;

	assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &pmus), 0);
	for (char **pmu = pmus.gl_pathv; *pmu; pmu++)
		assert_int_equal(nftw(*pmu, note_file, 4,
				      FTW_PHYS | FTW_ACTIONRETVAL),
				 0);
	globfree(&pmus);
}

/* Neither the counter nor the filter fields that go unused matter. */
static const char *programmed(const struct lab_box_info *info,
			      struct lab_event event)
{
	struct lab_box box = box_of(info);
	uint64_t control = 0, filter = 0;

	for (unsigned int i = 0; i < info->counters; i++)
		control |= lab_peek(box, LAB_CONTROL, i);
	/* Any others are config2's. */
	for (unsigned int i = 0; i < info->filters && i < 2; i++)
		filter |= lab_peek(box, LAB_FILTER, i) << 32 * i;
	return text("control %#" PRIx64 ", filter %#" PRIx64, control,
		    filter & event.filter);
}

static void survey_controls(const struct lab_box_info *info, const char *pmu)
{
	glob_t fields;

	list_fields(pmu, &fields);
	for (char **path = fields.gl_pathv; *path; path++) {
		const char *field = basename(*path);
		struct lab_event event = event_with_field(pmu, field);
		int fd;

		/* A lab_event has no config2. The test "ring" tries QPI's masks. */
		if (strstr(file_read("%s", *path), "config2"))
			continue;

		lab_reset_box(box_of(info));
		for (unsigned int i = 0; i < info->filters; i++)
			lab_poke(box_of(info), LAB_FILTER, i, 0);
		fd = open_raw(pmu, info->socket, event);
		note(text("%s/control/%s", pmu, field),
		     fd < 0 ? strerror(-fd) : programmed(info, event));
		close(fd);
	}
	globfree(&fields);
}

static void survey_count(const struct lab_box_info *info, const char *pmu,
			 struct lab_event event)
{
	int fd = open_raw(pmu, info->socket, event);

	lab_inject(box_of(info), event, AMOUNT);
	note(text("%s/count/%#" PRIx64 "/socket%d", pmu, event.config,
		  info->socket),
	     fd < 0 ? strerror(-fd) : text("%" PRIu64, event_count(fd)));
	close(fd);
}

static void survey_box(const struct lab_box_info *info, const char *pmu)
{
	move_to_box(info, pmu);
	if (info->fixed)
		survey_count(info, pmu, LAB_EVENT(FIXED_CONFIG));
	if (!info->counters)
		return;

	if (!info->free_running) {
		survey_count(info, pmu, LAB_EVENT(PLAIN_CODE));
		if (box_is_first(info))
			survey_controls(info, pmu);
		return;
	}
	for (unsigned int i = 0; i < info->counters; i++)
		survey_count(info, pmu, lab_free_event(box_of(info), i));
}

/*
 * Ivy Bridge-EX's third r3qpi would make the in-tree driver write past the end of an
 * array. pmubox binds to no function, so this does not hide it from ours.
 */
static void spare_in_tree_driver(void)
{
	shell("for id in $(grep -lx 0x0e3e /sys/bus/pci/devices/*/device); do %s; done",
	      "echo none >${id%/*}/driver_override");
}

static void survey(enum driver driver)
{
	struct lab_box_info info;

	surveyed = driver;
	use_driver("none");
	lab_lose_registers();
	use_driver(driver == OURS ? "pmubox" : "in-tree");
	survey_sysfs();

	for_each_box(&info) {
		char pmu[64];

		if (!any_pmu(&info) || is_left_out_of_driver(&info))
			continue;
		snprintf(pmu, sizeof(pmu), "%s", any_pmu(&info));
		survey_box(&info, pmu);
	}
}

static char *next_cell(char **row)
{
	char *cell = strsep(row, ";");

	assert_non_null(*row);
	cell += strspn(cell, " `");
	return strndup(cell, strcspn(cell, "`"));
}

/* The rows of the table are the lines that start with a literal. */
static void read_differences(void)
{
	char *page = strdup(file_read(DIFFERENCES)), *rest = page, *row;

	while ((row = strsep(&rest, "\n"))) {
		struct difference *difference = &differences[difference_count];

		if (strncmp(row, "   ``", 5))
			continue;
		assert_true(++difference_count < ARRAY_SIZE(differences));
		difference->machines = next_cell(&row);
		difference->pattern = next_cell(&row);
		difference->change = next_cell(&row);
	}
	free(page);
}

static bool names(const struct difference *difference, const char *machine)
{
	return strstr(text(" %s ", difference->machines),
		      text(" %s ", machine));
}

/* A row for a machine also allows the difference on the machine's variants. */
static bool is_listed(const char *key, const char *change)
{
	const char *machine = getenv("LAB_MACHINE");
	char *family = strndupa(machine, strcspn(machine, ","));
	bool listed = false;

	for (size_t i = 0; i < difference_count; i++) {
		struct difference *row = &differences[i];

		if (strcmp(row->change, change) ||
		    fnmatch(row->pattern, key, FNM_EXTMATCH))
			continue;
		if (names(row, "all") || names(row, family) ||
		    names(row, machine)) {
			row->seen = true;
			listed = true;
		}
	}
	return listed;
}

static unsigned int report_unseen(void)
{
	const char *machine = getenv("LAB_MACHINE");
	unsigned int unseen = 0;

	for (size_t i = 0; i < difference_count; i++) {
		const struct difference *row = &differences[i];

		if (row->seen || !(names(row, machine) || names(row, "all")))
			continue;
		printf("# listed but not seen: %s %s\n", row->pattern,
		       row->change);
		unseen++;
	}
	return unseen;
}

/* A PMU comes first, and its own keys straight after it. */
static int by_key(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return strcmp(a->key, b->key) ?: (int)a->driver - (int)b->driver;
}

static bool is_under(const char *key, const char *pmu)
{
	return !strncmp(key, pmu, strlen(pmu)) && key[strlen(pmu)] == '/';
}

static unsigned int report_unlisted(unsigned int *equal)
{
	const struct finding *next = findings, *end = findings + finding_count;
	const char *lone_pmu = "";
	unsigned int unlisted = 0;

	qsort(findings, finding_count, sizeof(*findings), by_key);
	while (next < end) {
		const char *key = next->key, *value[2] = {}, *change;

		for (; next < end && !strcmp(next->key, key); next++)
			value[next->driver] = next->value;

		if (value[IN_TREE] && value[OURS]) {
			change = "changed";
			if (!strcmp(value[IN_TREE], value[OURS])) {
				++*equal;
				continue;
			}
		} else {
			change = value[OURS] ? "added" : "removed";
			if (!strchr(key, '/'))
				lone_pmu = key;
		}
		if (is_under(key, lone_pmu) || is_listed(key, change))
			continue;
		printf("# not listed: %s %s: %.60s -> %.60s\n", key, change,
		       value[IN_TREE] ?: "nothing", value[OURS] ?: "nothing");
		unlisted++;
	}
	return unlisted;
}

static void drivers_differ_only_as_documented(void **state)
{
	unsigned int equal = 0, wrong;

	lab_clocks(false);
	read_differences();
	spare_in_tree_driver();
	survey(IN_TREE);
	survey(OURS);

	wrong = report_unlisted(&equal);
	wrong += report_unseen();
	printf("# %u findings are equal\n", equal);
	assert_true(equal);
	assert_int_equal(wrong, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(drivers_differ_only_as_documented),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
