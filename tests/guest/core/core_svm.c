// SPDX-License-Identifier: GPL-2.0
/*
 * exclude_guest on AMD, with the kernel's own KVM and a real guest.
 *
 * lab-all: --machine ryzen --driver none --kernel {5.10|6.1|6.12|newest}
 * lab-all: --machine ryzen,perfmon-v2=0,ignore-host-guest --driver none
 * lab-all: --machine ryzen --driver none --kernel debug -- svm_*
 */
#include <asm/msr.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "core.h"
#include "engine.h"
#include "svm.h"

#define TURNS 1000000
#define GUEST_INSTRUCTIONS (TURNS * KVM_LOOP_LENGTH)
#define MSR_EFER 0xc0000080
#define EFER_SVME (1 << 12)

/* The least that @event counts while a guest runs, since the host has other work at times. */
static uint64_t count_a_guest(const char *event, bool exclude_guest)
{
	struct perf_event_attr attr = event_attr("%s", event);
	uint64_t count, least = UINT64_MAX;
	int fd;

	attr.exclude_guest = exclude_guest;
	fd = core_open_on(CORE_CPU, attr, -1);
	for (int run = 0; run < 3; run++) {
		event_reset(fd);
		kvm_run(TURNS);
		count = event_count(fd);
		least = MIN(least, count);
	}
	close(fd);
	return least;
}

static void guest_is_left_out_as_by_the_built_in_pmu(void **state)
{
	kvm_start();
	for (int exclude = 0; exclude < 2; exclude++) {
		double theirs = count_a_guest("cpu/instructions/k", exclude);
		double ours = count_a_guest("pmubox_core/arch_instructions/k", exclude);

		assert_int_equal(theirs >= GUEST_INSTRUCTIONS, !exclude);
		assert_float_equal(ours, theirs, GUEST_INSTRUCTIONS / 100);
	}
	kvm_stop();
}

/* Nothing reads the events meanwhile, and SVM ends as it began. */
static void kvm_comes_and_goes_in_mid_count(void **state)
{
	struct perf_event_attr kernel = event_attr("pmubox_core/arch_instructions/k");
	int host = core_open_for_host(kernel), all = core_open_on(CORE_CPU, kernel, -1);
	int sampler = core_open_for_host(core_attr(EVENT_A ",period=10"));

	ring_attach(sampler);
	happen(CONFIG_A, 7);
	for (int round = 0; round < 2; round++) {
		kvm_start();
		happen(CONFIG_A, 7);
		kvm_run(TURNS);
		kvm_stop();
		happen(CONFIG_A, 7);
	}
	assert_within((double)event_count(all) - event_count(host), 2 * GUEST_INSTRUCTIONS, 1);
	assert_whole(sampler, 35);
	assert_int_equal(ring_drain(), 3);
}

static void svm_goes_and_comes_in_mid_count(void **state)
{
	int fd;

	svm_set(CORE_CPU, true);
	fd = core_open_for_host(core_attr(EVENT_A));
	happen(CONFIG_A, 1);
	svm_set(CORE_CPU, false);
	happen(CONFIG_A, 2);
	svm_set(CORE_CPU, true);
	happen(CONFIG_A, 4);
	assert_whole(fd, 7);
	svm_set(CORE_CPU, false);
}

/* This way of writing an MSR passes no tracepoint, like a hypervisor's own code. */
static void flip_svm_unannounced(void)
{
	uint32_t registers[8] = { msr_read(CORE_CPU, MSR_EFER) ^ EFER_SVME, MSR_EFER };
	int fd = open(text("/dev/cpu/%d/msr", CORE_CPU), O_RDWR);

	assert_return_code(ioctl(fd, X86_IOC_WRMSR_REGS, registers), errno);
	close(fd);
}

static void svm_that_changes_unannounced_shows_as_lost_time(void **state)
{
	int host = core_open_for_host(core_attr(EVENT_A));
	int all = core_open_on(CORE_CPU, core_attr(EVENT_A), -1);
	struct event_reading reading;

	for (int flips = 1; flips <= 2; flips++) {
		happen(CONFIG_A, 20);
		flip_svm_unannounced();
		sleep_ms(1000);
		event_read(host);
		happen(CONFIG_A, 3);
		sleep_ms(1000);
		reading = event_read(host);
		assert_int_equal(reading.count, 3 * flips);
		assert_within((double)reading.running / reading.enabled, 0.5, 5);
	}
	assert_whole(all, 46);
	assert_contains(log_text(), "started or stopped unannounced");
	assert_int_equal(pmu_number("pmubox_core", "stats/conflicts"), 0);
}

/* While the snapshot device is open, the kernel is on its way to hibernation. */
static void sleep_loses_only_its_own_time(void **state)
{
	int fd = core_open_for_host(core_attr(EVENT_A));
	int snapshot;

	happen(CONFIG_A, 8);
	snapshot = open("/dev/snapshot", O_RDONLY);
	assert_return_code(snapshot, errno);
	happen(CONFIG_A, 1);
	svm_set(CORE_CPU, true);
	close(snapshot);
	happen(CONFIG_A, 2);
	svm_set(CORE_CPU, false);
	happen(CONFIG_A, 4);
	assert_int_equal(event_count(fd), 14);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(guest_is_left_out_as_by_the_built_in_pmu),
		core_test(kvm_comes_and_goes_in_mid_count),
		core_test(svm_goes_and_comes_in_mid_count),
		core_test(svm_that_changes_unannounced_shows_as_lost_time),
		core_test(sleep_loses_only_its_own_time),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
