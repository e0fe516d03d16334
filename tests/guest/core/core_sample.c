// SPDX-License-Identifier: GPL-2.0
/*
 * Sampling with the core PMU, and its interrupt.
 *
 * lab: --kernel newest
 * lab-all: --kernel @kernels
 * lab-all: --machine skx,no-full-width
 * lab-all: --machine spr,small --kernel debug
 * lab-all: --machine {ryzen|ryzen,perfmon-v2=0} --driver none --kernel @ends
 * lab-all: --machine lnl,core-kinds=P --driver none
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "core.h"

/* In kernel instructions: a prime, and longer than one NMI, which takes 2,500 on Linux 7.3. */
#define FOREIGN_NMI_INTERVAL (kernel_is("debug") ? 30011 : 3511)

/* On a fixed counter, where there is one. */
#define INSTRUCTIONS (is_amd() ? "arch_instructions" : "fixed_instructions")

static uint64_t throttled(void)
{
	return pmu_number("pmubox_core", "stats/throttled");
}

static struct perf_event_attr with_kernel(struct perf_event_attr attr)
{
	attr.exclude_kernel = 0;
	return attr;
}

static void samples_come_once_a_period(void **state)
{
	const char *const events[] = { INSTRUCTIONS, "event=0xc0,counter_mask=1" };

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		int fd = core_open(-1, "%s,period=100000", events[i]);

		ring_attach(fd);
		spin(5000000);
		event_disable(fd);
		assert_int_equal(ring_next().period, 100000);
		assert_int_equal(ring_drain(), 99);
		ring_close();
	}
}

static void period_outlasts_a_context_switch(void **state)
{
	ring_attach(core_open(-1, EVENT_A ",period=10"));
	happen(CONFIG_A, 8);
	sleep_ms(1);
	happen(CONFIG_A, 1);
	assert_int_equal(ring_drain(), 0);
	happen(CONFIG_A, 1);
	assert_int_equal(ring_drain(), 1);
}

static void period_may_be_longer_than_the_counter(void **state)
{
	const uint64_t step = 1ULL << 45;

	ring_attach(core_open_on(CORE_CPU, core_attr(EVENT_A ",period=%" PRIu64, 20 * step + 2),
				 -1));
	for (int i = 0; i < 20; i++)
		happen_often(CONFIG_A, step);
	happen(CONFIG_A, 1);
	assert_int_equal(ring_drain(), 0);
	happen(CONFIG_A, 1);
	assert_int_equal(ring_next().period, 20 * step + 2);
}

static void period_can_be_changed(void **state)
{
	int fd = core_open(-1, EVENT_A ",period=10");
	uint64_t period = 25;

	ring_attach(fd);
	happen(CONFIG_A, 5);
	assert_return_code(ioctl(fd, PERF_EVENT_IOC_PERIOD, &period), errno);
	happen(CONFIG_A, 24);
	assert_int_equal(ring_drain(), 0);
	happen(CONFIG_A, 1);
	assert_int_equal(ring_next().period, 25);
}

static void frequency_is_kept(void **state)
{
	struct perf_event_attr attr = core_attr("arch_instructions");
	uint64_t start, periods = 0, samples = 0;
	struct sample sample;
	int fd;

	attr.freq = 1;
	attr.sample_freq = 2000;
	attr.disabled = 1;
	fd = core_open_attr(attr, -1);
	ring_attach(fd);
	start = now_ns();
	event_enable(fd);
	spin(50000000);
	event_disable(fd);
	start = now_ns() - start;

	for (; ring_try_next(&sample); samples++)
		periods += sample.period;
	assert_within(samples, 2000 * start / 1e9, 10);
	assert_within(periods, event_count(fd), 2);
}

static void skid_shows_no_kernel_address(void **state)
{
	int fd = core_open(-1, "arch_instructions,period=1009");
	unsigned int samples = 0;
	struct sample sample;

	lab_core_skid(CORE_CPU, 20);
	ring_attach(fd);
	for (int i = 0; i < 5000; i++) {
		spin(20);
		syscall(SYS_getppid);
	}
	event_disable(fd);

	for (; ring_try_next(&sample); samples++)
		assert_true((int64_t)sample.ip > 0);
	assert_in_range(samples, 50, event_count(fd) / 1009 * 9 / 10);
}

static void skid_does_not_lengthen_the_period(void **state)
{
	int fd = core_open(-1, "arch_instructions,period=50000");

	lab_core_skid(CORE_CPU, 5000);
	ring_attach(fd);
	spin(5000000);
	event_disable(fd);
	assert_in_range(ring_drain(), 195, 200);
}

static void refresh_allows_so_many_samples(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A ",period=10");
	int fd;

	attr.disabled = 1;
	fd = core_open_attr(attr, -1);
	ring_attach(fd);
	assert_return_code(ioctl(fd, PERF_EVENT_IOC_REFRESH, 3), errno);
	happen(CONFIG_A, 100);
	assert_int_equal(ring_drain(), 3);
	assert_int_equal(event_count(fd), 30);
}

static int next_signal(const sigset_t *set)
{
	const struct timespec patience = { .tv_sec = 1 };
	siginfo_t info;

	assert_int_equal(sigtimedwait(set, &info, &patience), SIGRTMIN);
	return info.si_code;
}

static void overflows_send_signals(void **state)
{
	int fd = core_open(-1, EVENT_A ",period=10");
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGRTMIN);
	sigprocmask(SIG_BLOCK, &set, NULL);
	assert_return_code(fcntl(fd, F_SETSIG, SIGRTMIN), errno);
	assert_return_code(fcntl(fd, F_SETOWN, getpid()), errno);
	assert_return_code(fcntl(fd, F_SETFL, O_ASYNC), errno);
	assert_return_code(ioctl(fd, PERF_EVENT_IOC_REFRESH, 2), errno);

	happen(CONFIG_A, 10);
	assert_int_equal(next_signal(&set), POLL_IN);
	happen(CONFIG_A, 10);
	assert_int_equal(next_signal(&set), POLL_HUP);
}

static void flood(int cpu, const char *event)
{
	core_open_on(cpu, with_kernel(core_attr("%s,period=1", event)), -1);
}

static void period_of_one_leaves_the_machine_responsive(void **state)
{
	static const char *const fixed[] = { "fixed_cycles", "fixed_ref_cycles",
					     "fixed_topdown_slots" };
	const uint64_t loops = 10000000;
	uint64_t before = throttled(), idle, busy;
	int user = -1;

	idle = now_ns();
	spin(loops);
	idle = now_ns() - idle;

	for (int cpu = 0; cpu < 2; cpu++) {
		/* With no fixed counter, the last general one is for the instructions. */
		for (unsigned int i = 0; i < general_counters() - is_amd(); i++)
			flood(cpu, text("arch_cycles,counter_mask=%d", 1 << i));
		for (size_t i = 0; i < ARRAY_SIZE(fixed); i++)
			if (file_exists(PMU_DIR "/pmubox_core/events/%s", fixed[i]))
				flood(cpu, fixed[i]);
		user = core_open_on(cpu, core_attr("%s,period=1", INSTRUCTIONS), -1);
	}

	/* Past the first burst, which the limit lets through. */
	spin(loops);
	event_reset(user);
	busy = now_ns();
	spin(loops);
	busy = now_ns() - busy;
	assert_within(event_count(user), 2 * loops, 0.5);
	close_events();

	print_message("the loop took %.2f times as long\n", (double)busy / idle);
	assert_true(busy < 2 * idle);
	assert_true(throttled() > before);
	sleep_ms(10);
	assert_int_equal(log_count("NMI received"), 0);
}

static void throttled_samples_keep_their_weight(void **state)
{
	int fd = core_open(-1, "arch_instructions,period=100");
	uint64_t periods = 0, longest = 0;
	struct sample sample;

	ring_attach(fd);
	spin(10000000);
	event_disable(fd);
	while (ring_try_next(&sample)) {
		periods += sample.period;
		longest = sample.period > longest ? sample.period : longest;
	}
	assert_true(longest > 1000);
	assert_within(periods, event_count(fd), 1);
}

/*
 * The lab's interrupt is exact, so a period that grows by one step at a time
 * puts an overflow all along the code that adds, reads, stops and deletes.
 */
static void sweep(uint64_t skid)
{
	struct perf_event_attr attr =
		with_kernel(core_attr("arch_instructions,period=1000000,record=3,reset=3"));
	int steady = core_open_on(CORE_CPU, core_attr(EVENT_A ",period=1"), -1);
	const unsigned int rounds = 600;
	int leader, member;

	attr.disabled = 1;
	leader = core_open_attr(attr, -1);
	member = core_open(leader, EVENT_A);
	ring_attach(steady);
	lab_core_skid(CORE_CPU, skid);

	for (unsigned int i = 0; i < rounds; i++) {
		uint64_t period = 1 + 7 * i, never = 1000000;

		assert_return_code(ioctl(leader, PERF_EVENT_IOC_PERIOD, &period),
				   errno);
		event_enable(leader);
		event_count(leader);
		assert_return_code(ioctl(leader, PERF_EVENT_IOC_PERIOD, &never),
				   errno);
		happen(CONFIG_A, 1);
		spin(skid + 1);
		assert_return_code(ioctl(leader, PERF_EVENT_IOC_PERIOD, &period),
				   errno);
		event_disable(leader);
		/* Keeps the interrupt rate under the limit. */
		sleep_ms(100);
	}

	assert_int_equal(pmu_number("pmubox_core", "stats/conflicts"), 0);
	assert_int_equal(event_count(steady), rounds);
	assert_int_equal(event_count(member), rounds);
	assert_int_equal(log_count("NMI received"), 0);
}

static void overflow_amid_start_and_stop(void **state)
{
	sweep(0);
}

static void late_overflow_amid_start_and_stop(void **state)
{
	sweep(40);
}

/* NMIs that have nothing to do with the PMU, at ever different places. */
static void foreign_nmis_disturb_nothing(void **state)
{
	const char *sunk = "/sys/module/nmi_sink/parameters/count";
	const unsigned int rounds = 300;
	uint64_t nmis;
	int leader, member;

	module_load("nmi_sink");
	leader = core_open(-1, EVENT_A ",period=6,record=3,reset=3");
	member = core_open(leader, EVENT_A);
	ring_attach(leader);

	nmis = lab_cpu_meter(LAB_NMIS, CORE_CPU);
	lab_nmi_every(CORE_CPU, FOREIGN_NMI_INTERVAL);
	for (unsigned int i = 0; i < rounds; i++) {
		event_enable(leader);
		/* At once: an NMI in between would load the counter with its least, 2. */
		lab_core_inject(CORE_CPU, CONFIG_A, 2);
		event_count(member);
		event_disable(leader);
	}
	lab_nmi_every(CORE_CPU, 0);
	nmis = lab_cpu_meter(LAB_NMIS, CORE_CPU) - nmis - rounds / 3;

	assert_int_equal(event_count(member), 2 * rounds);
	for (unsigned int i = 0; i < rounds / 3; i++)
		assert_int_equal(ring_next().value[1], 6);
	assert_true(nmis > rounds);
	/* On AMD's cores, those that follow an overflow pass for late ones. */
	if (!is_amd())
		assert_int_equal(atoi(file_read("%s", sunk)), nmis);
	module_unload("nmi_sink");
}

static void foreign_nmis_amid_throttling(void **state)
{
	module_load("nmi_sink");
	/* Many more would slow the loop until it needs no throttling. */
	lab_nmi_every(CORE_CPU, 10 * FOREIGN_NMI_INTERVAL);
	throttled_samples_keep_their_weight(state);
	lab_nmi_every(CORE_CPU, 0);
	if (!is_amd())
		assert_true(atoi(file_read("/sys/module/nmi_sink/parameters/count")) > 100);
	module_unload("nmi_sink");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(samples_come_once_a_period),
		core_test(period_outlasts_a_context_switch),
		core_test(period_may_be_longer_than_the_counter),
		core_test(period_can_be_changed),
		core_test(frequency_is_kept),
		core_test(skid_shows_no_kernel_address),
		core_test(skid_does_not_lengthen_the_period),
		core_test(refresh_allows_so_many_samples),
		core_test(overflows_send_signals),
		core_test(overflow_amid_start_and_stop),
		core_test(late_overflow_amid_start_and_stop),
		core_test(foreign_nmis_disturb_nothing),
		core_test(foreign_nmis_amid_throttling),
		core_test(period_of_one_leaves_the_machine_responsive),
		core_test(throttled_samples_keep_their_weight),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
