// SPDX-License-Identifier: GPL-2.0
/*
 * Claims on core counters, by the sample module and from user space.
 *
 * lab:
 * lab-all: --kernel debug --machine spr,small
 * lab-all: --kernel @kernels
 * lab-all: --machine {ryzen|ryzen,perfmon-v2=0} --driver none --kernel @ends
 */
#include <signal.h>
#include <sys/wait.h>

#include "claims.h"
#include "core.h"

#define CORE "pmubox_core"
#define CPUS 4
#define SAMPLE_COUNTERS 0xd
#define PERIOD 10

#define sample_test(function) \
	cmocka_unit_test_setup_teardown(function, setup, teardown)

static int setup(void **state)
{
	core_setup(state);
	module_load("pmubox_sample");
	return 0;
}

static int teardown(void **state)
{
	close_claims();
	module_unload("pmubox_sample");
	return core_teardown(state);
}

static void set(const char *parameter, const char *value)
{
	file_write(text(SAMPLE_DIR "/%s", parameter), "%s", value);
}

static int activate(bool active)
{
	return file_try_write(SAMPLE_DIR "/active", "%d", active);
}

static uint64_t seen(const char *name)
{
	const char *report = file_read(SAMPLE_DIR "/report");
	const char *key = text(" %s=", name);

	assert_contains(report, key);
	return strtoull(strstr(report, key) + strlen(key), NULL, 10);
}

/* Events of one CPU, since a task's would pin the module on some kernels. */
static int open_on(int cpu, const char *terms)
{
	return core_open_on(cpu, core_attr("%s", terms), -1);
}

/* Distinct events that only general counters can count. */
static int open_nth(int cpu, int n)
{
	return open_on(cpu, text("event=0xc5,umask=%d", n + 1));
}

static void assert_all_counters_free(int cpu)
{
	int fds[8];

	for (unsigned int n = 0; n < general_counters(); n++)
		assert_int_equal(lab_core_peek(cpu, MSR_SELECT(n)), 0);
	for (unsigned int n = 0; n < general_counters(); n++)
		fds[n] = open_nth(cpu, n);
	sleep_ms(20);
	for (unsigned int n = 0; n < general_counters(); n++) {
		struct event_reading reading = event_read(fds[n]);

		assert_int_equal(reading.running, reading.enabled);
		close(fds[n]);
	}
}

static void handler_gets_the_owners_overflows(void **state)
{
	assert_int_equal(activate(true), 0);
	happen(CONFIG_A, 3 * PERIOD - 1);
	happen(CONFIG_B, PERIOD);
	happen(CONFIG_C, 5 * PERIOD);

	assert_int_equal(seen("on0"), 2);
	assert_int_equal(seen("on2"), 1);
	assert_int_equal(seen("on3"), 5);
	assert_int_equal(seen("interrupts"), 8);
	assert_int_equal(seen("wrong"), 0);
	if (has_global_registers())
		assert_int_equal(lab_core_peek(CORE_CPU, MSR_GLOBAL_STATUS), 0);
}

static void one_interrupt_can_bring_several_overflows(void **state)
{
	set("events", "0x412e,0,0x412e,0x412e");
	set("threshold", "2");
	assert_int_equal(activate(true), 0);
	happen(CONFIG_A, 2 * PERIOD);

	assert_int_equal(seen("interrupts"), 2);
	assert_int_equal(seen("on0") + seen("on2") + seen("on3"), 6);
	assert_int_equal(seen("batches"), 3);
	assert_int_equal(seen("entries"), 6);
}

static void buffer_comes_at_the_threshold_and_at_release(void **state)
{
	set("entry_size", "64");
	assert_int_equal(activate(true), 0);
	happen(CONFIG_A, 3 * PERIOD);
	assert_int_equal(seen("batches"), 0);
	happen(CONFIG_B, PERIOD);
	assert_int_equal(seen("batches"), 1);
	assert_int_equal(seen("entries"), 4);

	assert_int_equal(seen("counter"), 2);
	assert_int_equal(seen("cpu"), CORE_CPU);
	assert_int_equal(seen("pid"), getpid());
	assert_int_equal(seen("tid"), gettid());
	assert_int_equal(seen("user"), 1);
	assert_in_range(seen("ip"), (uintptr_t)lab_call, (uintptr_t)lab_call + 512);

	/* Each CPU fills its own. */
	happen(CONFIG_C, 3 * PERIOD);
	cpu_pin(3);
	lab_core_inject(3, CONFIG_C, PERIOD);
	assert_int_equal(seen("batches"), 1);
	assert_int_equal(activate(false), 0);
	assert_int_equal(seen("batches"), 3);
	assert_int_equal(seen("entries"), 8);
	assert_int_equal(seen("wrong"), 0);
}

static void perf_moves_aside_and_samples_beside_the_owner(void **state)
{
	uint64_t others = ((1 << general_counters()) - 1) & ~SAMPLE_COUNTERS;
	int claim = claim_hold(CORE, CORE_CPU, others, NULL);
	int counting = open_on(CORE_CPU, EVENT_A);

	/* Both start on counters that the sample module wants. */
	ring_attach(open_on(CORE_CPU, EVENT_B ",period=5"));
	close(claim);
	happen(CONFIG_A, 7);
	assert_true(SAMPLE_COUNTERS >> counter_of(CONFIG_A) & 1);
	assert_int_equal(activate(true), 0);
	happen(CONFIG_A, 2 * PERIOD);
	happen(CONFIG_B, 3 * PERIOD);

	assert_int_equal(event_count(counting), 7 + 2 * PERIOD);
	assert_int_equal(ring_drain(), 3 * PERIOD / 5);
	assert_int_equal(seen("on0"), 2);
	assert_int_equal(seen("on2"), 3);
	assert_int_equal(seen("wrong"), 0);
}

static void no_handler_runs_after_release(void **state)
{
	pid_t spinner = fork();
	uint64_t interrupts;

	if (!spinner) {
		cpu_pin(2);
		spin(UINT64_MAX);
	}
	set("events", text("0xc0,0,%d,%d", CONFIG_CYCLES, CONFIG_BRANCHES));
	set("period", "20011");
	for (int round = 0; round < 10; round++) {
		assert_int_equal(activate(true), 0);
		while (seen("on3") < 2)
			spin(1000);
		assert_int_equal(activate(false), 0);
		interrupts = seen("interrupts");
		sleep_ms(1);
		assert_int_equal(seen("interrupts"), interrupts);
		assert_int_equal(seen("entries"),
				 seen("on0") + seen("on2") + seen("on3"));
		assert_int_equal(seen("wrong"), 0);
	}
	kill(spinner, SIGKILL);
	waitpid(spinner, NULL, 0);
	assert_int_equal(log_count("NMI received"), 0);
}

static void failed_claim_leaves_nothing_on_any_cpu(void **state)
{
	for (unsigned int n = 0; n < general_counters() - 2; n++)
		open_nth(CPUS - 1, n);
	assert_int_equal(activate(true), -EBUSY);
	assert_contains(log_text(), "\"sample\" is refused: perf events on CPU 3");
	assert_string_equal(file_read(SAMPLE_DIR "/active"), "0");
	assert_int_equal(claim_count(NULL), 0);

	close_events();
	for (int cpu = 0; cpu < CPUS; cpu++)
		assert_all_counters_free(cpu);
	module_unload(CORE);
}

static void refusals_reach_the_module(void **state)
{
	static const struct {
		const char *parameter, *bad, *good;
		int error;
	} cases[] = {
		{ "extended", "0x1a6", "0", EOPNOTSUPP },
		{ "pmu", "uncore_cha_0", CORE, EOPNOTSUPP },
		{ "pmu", "cpu", CORE, ENOENT },
		{ "pmu", "pmubox_atom", CORE, ENOENT },
		{ "threshold", "0", "4", EINVAL },
		{ "threshold", "1025", "1024", E2BIG },
		{ "entry_size", "8", "0", EINVAL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		/* AMD's CPUs have no CHA. */
		if (is_amd() && !strcmp(cases[i].bad, "uncore_cha_0"))
			continue;
		set(cases[i].parameter, cases[i].bad);
		assert_int_equal(activate(true), -cases[i].error);
		set(cases[i].parameter, cases[i].good);
	}
	/* It has no handle to release. */
	assert_int_equal(activate(false), -EINVAL);
	assert_int_equal(activate(true), 0);
}

static void claims_collide_by_cpu_and_counter(void **state)
{
	struct pmubox_claim_info info;

	set("cpu", "1");
	assert_int_equal(activate(true), 0);
	assert_int_equal(claim_count(&info), 1);
	assert_string_equal(info.owner, "pmubox_sample");
	assert_int_equal(info.flags, PMUBOX_CLAIM_BY_MODULE);
	assert_int_equal(info.counters, SAMPLE_COUNTERS);
	assert_int_equal(module_try_unload(CORE), -EAGAIN);

	assert_int_equal(claim_try(CORE, EVERY_CPU, 0x6, NULL), -EBUSY);
	assert_contains(log_text(), "counter 2 of CPU 1 is claimed by \"sample\"");
	assert_int_equal(claim_try(CORE, 0, 1 << 20, NULL), -ERANGE);
	claim_hold(CORE, 1, 0x2 | 1ULL << (is_amd() ? 5 : PMUBOX_CORE_FIXED_0), NULL);
	claim_hold(CORE, 2, 0, NULL);

	module_unload("pmubox_sample");
	assert_int_equal(claim_count(NULL), 2);
}

static void starved_event_is_reported(void **state)
{
	uint64_t starved = pmu_number(CORE, "stats/starved");
	int claim = claim_hold(CORE, CORE_CPU, 0, "greedy tool");
	int fd = open_on(CORE_CPU, EVENT_A);

	sleep_ms(50);
	assert_int_equal(event_read(fd).running, 0);
	assert_int_equal(pmu_number(CORE, "stats/starved"), starved + 1);
	assert_contains(log_text(), "\"greedy tool\"");

	close(claim);
	sleep_ms(50);
	happen(CONFIG_A, 3);
	assert_int_equal(event_count(fd), 3);
}

static void built_in_pmu_and_claims_exclude_each_other(void **state)
{
	struct perf_event_attr attr = event_attr("cpu/event=0xc5/");
	int fd = event_open_attr(&attr, -1, 0, -1);

	assert_true(fd >= 0);
	assert_int_equal(activate(true), -EBUSY);
	close(fd);
	assert_int_equal(activate(true), 0);
	assert_int_equal(event_open_attr(&attr, -1, 0, -1), -EBUSY);
}

static void claim_on_every_cpu_covers_one_that_arrives(void **state)
{
	cpu_pin(0);
	cpu_set_online(CORE_CPU, false);
	assert_int_equal(activate(true), 0);
	cpu_set_online(CORE_CPU, true);
	for (unsigned int n = 0; n < general_counters(); n++)
		open_nth(CORE_CPU, n);
	for (unsigned int n = 0; n < general_counters(); n++)
		assert_int_equal(!lab_core_peek(CORE_CPU, MSR_SELECT(n)),
				 SAMPLE_COUNTERS >> n & 1);
	close_events();

	cpu_set_online(2, false);
	assert_int_equal(activate(false), 0);
	cpu_set_online(2, true);
	assert_all_counters_free(2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sample_test(handler_gets_the_owners_overflows),
		sample_test(one_interrupt_can_bring_several_overflows),
		sample_test(buffer_comes_at_the_threshold_and_at_release),
		sample_test(perf_moves_aside_and_samples_beside_the_owner),
		sample_test(no_handler_runs_after_release),
		sample_test(failed_claim_leaves_nothing_on_any_cpu),
		sample_test(refusals_reach_the_module),
		sample_test(claims_collide_by_cpu_and_counter),
		sample_test(starved_event_is_reported),
		sample_test(built_in_pmu_and_claims_exclude_each_other),
		sample_test(claim_on_every_cpu_covers_one_that_arrives),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
