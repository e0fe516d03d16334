// SPDX-License-Identifier: GPL-2.0
/*
 * Everything at once, at random; then the modules come and go.  "make soak"
 * runs it for longer, through the SOAK_* variables.
 *
 * lab: --kernel 6.1 --machine spr,small
 * lab-all: --kernel {@kernels|backports|debug} --machine spr,small,chas=18
 */
#include "claims.h"
#include "core.h"
#include "engine.h"
#include "soak.h"
#include "spare.h"

#define NS_PER_S 1000000000ULL
#define REPORT_EVERY (60 * NS_PER_S)
#define PATIENCE (60 * NS_PER_S)
/* What each actor must have done, however short the run. */
#define LEAST_DONE 4

/* Both phases are long on the debug kernel, where silence would look like a hang. */
static void report_progress(uint64_t done, const char *what)
{
	static uint64_t due;

	if (now_ns() < due)
		return;
	if (due)
		printf("# %" PRIu64 " %s so far\n", done, what);
	due = now_ns() + REPORT_EVERY;
}

static uint64_t setting(const char *name, uint64_t fallback)
{
	const char *value = getenv(text("SOAK_%s", name));
	uint64_t number;
	char *end;

	if (!value)
		return fallback;
	number = strtoull(value, &end, 10);
	expect(*value >= '0' && *value <= '9' && !*end,
	       "%s must be a whole number, not '%s'", name, value);
	return number;
}

static bool all_have_acted(const struct actor *actors, size_t count)
{
	while (count && actors[count - 1].done >= LEAST_DONE)
		count--;
	return !count;
}

/* No other tool ran, and nothing may be left on a counter. */
static void assert_quiet(void)
{
	struct lab_box_info info;

	assert_int_equal(claim_count(NULL), 0);
	assert_string_equal(shell("cd %s && sort -u */stats/conflicts */stats/bad_reads",
				  PMU_DIR), "0");
	for (unsigned int i = 0; lab_describe(LAB_EVERY_BOX, i, &info); i++) {
		struct lab_box box = LAB_BOX(info.unit, info.socket, info.box);

		for (unsigned int n = 0; !info.free_running && n < info.counters; n++)
			assert_int_equal(lab_peek(box, LAB_CONTROL, n), 0);
		if (info.fixed)
			assert_int_equal(lab_peek(box, LAB_FIXED_CONTROL, 0), 0);
	}
	for (int cpu = 0; cpu < CPUS; cpu++) {
		for (unsigned int n = 0; n < general_counters(); n++)
			assert_int_equal(lab_core_peek(cpu, MSR_SELECT(n)), 0);
		assert_int_equal(lab_core_peek(cpu, MSR_FIXED_CONTROL), 0);
	}
}

static void steady_events_stay_exact(void **state)
{
	static struct actor actors[] = {
		{ "events", use_events, close_own_events },
		{ "events", use_events, close_own_events },
		{ "events", use_events, close_own_events },
		{ "steady", check_steady_event, close_steady_events, 20 },
		{ "claims", toggle_claim, release_claims, 25 },
		{ "sysfs", read_sysfs, NULL, 50 },
		{ "types", toggle_type, NULL, 100 },
		{ "hotplug", toggle_cpu, restore_cpus, 250 },
	};
	uint64_t seed = setting("SEED", 1), seconds = setting("SECONDS", 0);
	uint64_t operations = setting("OPERATIONS", 2000);
	uint64_t start = now_ns();

	printf("# seed %" PRIu64 "\n", seed);
	module_load("pmubox_sample");
	file_write(SAMPLE_DIR "/events", "0xc0,0,0x3c,0xc4");
	file_write(SAMPLE_DIR "/period", "100003");
	spare_create();
	start_flows();
	open_steady_events();
	open_crowd();

	actors_start(actors, ARRAY_SIZE(actors), seed);
	while (operations_done() < operations ||
	       (now_ns() - start) / NS_PER_S < seconds ||
	       !all_have_acted(actors, ARRAY_SIZE(actors))) {
		sleep_ms(20);
		report_progress(operations_done(), "operations");
	}
	actors_stop(actors, ARRAY_SIZE(actors));
	printf("# %lu operations in %llu s\n", operations_done(),
	       (now_ns() - start) / NS_PER_S);

	close_crowd();
	assert_quiet();
	assert_int_equal(spare_enable(false), 0);
	assert_return_code(rmdir(SPARE_DIR), errno);
}

/* An event of the other thread may be in the way, for a moment. */
static void unload(const char *module)
{
	uint64_t start = now_ns();
	int error;

	while ((error = module_try_unload(module)) == -EAGAIN &&
	       now_ns() - start < PATIENCE)
		sleep_ms(1);
	expect(!error, "%s stays loaded: %s", module, strerror(-error));
}

static void enable_spare(bool on)
{
	uint64_t start = now_ns();
	int error;

	while ((error = spare_enable(on)) == -EBUSY && now_ns() - start < PATIENCE)
		sleep_ms(1);
	assert_int_equal(error, 0);
}

static void modules_come_and_go(void **state)
{
	static struct actor actors[] = {
		{ "events", open_and_close, .pause_ms = 20 },
		{ "sysfs", read_sysfs, .pause_ms = 40 },
	};
	uint64_t cycles = setting("CYCLES", 2);
	struct holdings holdings = holdings_now();

	actors_start(actors, ARRAY_SIZE(actors), setting("SEED", 1));
	for (uint64_t cycle = 0; cycle < cycles; cycle++) {
		unload("pmubox_runtime");
		unload("pmubox_core");
		unload("pmubox");
		assert_int_equal(pmu_count("uncore_*") + pmu_count("socket_*"), 0);

		module_load("pmubox");
		module_load("pmubox_core");
		module_load("pmubox_runtime");
		close(claim_hold("socket_cha", EVERY_CPU, 0x8, NULL));
		spare_create();
		enable_spare(true);
		assert_pmu_counts("uncore_mdf", "mdf");
		enable_spare(false);
		assert_return_code(rmdir(SPARE_DIR), errno);
		report_progress(cycle + 1, "cycles");
	}
	actors_stop(actors, ARRAY_SIZE(actors));
	printf("# %" PRIu64 " cycles\n", cycles);

	assert_quiet();
	assert_holdings(holdings);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(steady_events_stay_exact),
		cmocka_unit_test(modules_come_and_go),
	};

	return cmocka_run_group_tests(tests, spare_begin, spare_end);
}
