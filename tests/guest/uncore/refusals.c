// SPDX-License-Identifier: GPL-2.0
/*
 * Bad input gets an errno that clients know, one line in the log, and no write.
 *
 * lab: --kernel 6.1
 * lab-all: --kernel @ends
 * lab-all: --kernel debug --machine spr,small
 * lab-all: --kernel @stock
 */
#include <grp.h>
#include <sys/wait.h>

#include "engine.h"

#define PMU "uncore_cha_0"
#define NOBODY 65534

static void check_refusal(struct perf_event_attr attr, pid_t pid, int group,
			  int error, const char *cause)
{
	uint64_t accesses = lab_meter(LAB_EVERY_BOX, LAB_WRITES);

	log_mark();
	/* perf tries again and again. */
	for (int try = 0; try < 3; try++)
		assert_int_equal(event_open_attr(&attr, pid, 0, group), -error);
	assert_int_equal(log_count("pmubox: perf:"), 1);
	assert_contains(log_text(), cause);
	assert_int_equal(lab_meter(LAB_EVERY_BOX, LAB_WRITES), accesses);
}

static void check_invalid(const char *event, const char *cause)
{
	check_refusal(event_attr("%s", event), -1, -1, EINVAL, cause);
}

/* The model complains if a bit that we accept is reserved. */
static void each_config_bit(void **state)
{
	static const struct {
		const char *pmu;
		uint64_t accepted[3];
	} units[] = {
		{ "uncore_cha_0", { 0xffffffffffc5ffff, 0x3ff } },
		{ "uncore_imc_0", { 0xffc4ffff } },
		{ "uncore_m2m_0", { 0xffffffffc4ffff } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(units) * 3 * 64; i++) {
		const char *pmu = units[i / 192].pmu;
		unsigned int word = i / 64 % 3;
		uint64_t bit = 1ULL << i % 64;
		struct perf_event_attr attr = event_attr("%s/config=0/", pmu);
		__u64 *words[] = { &attr.config, &attr.config1, &attr.config2 };

		*words[word] = bit;
		if (units[i / 192].accepted[word] & bit)
			assert_return_code(close(event_open_attr(&attr, -1, 0, -1)),
					   errno);
		else if (i % 8)
			assert_int_equal(event_open_attr(&attr, -1, 0, -1),
					 -EINVAL);
		else
			check_refusal(attr, -1, -1, EINVAL,
				      text("bits %#" PRIx64 ";", bit));
	}
}

/* Our headers have no such word, and neither has Linux 6.1. */
static void config3(void **state)
{
	struct {
		struct perf_event_attr attr;
		uint64_t config3;
	} longer = { event_attr(PMU "/config=0/"), 1 };

	longer.attr.size = sizeof(longer);
	assert_int_equal(event_open_attr(&longer.attr, -1, 0, -1),
			 linux_up_to("6.1") ? -E2BIG : -EINVAL);
	assert_int_equal(log_count("no bits after config2"), !linux_up_to("6.1"));
}

static void exclude_flags(void **state)
{
	struct perf_event_attr attr = event_attr(PMU "/event=0x50/");

	check_invalid(PMU "/event=0x50/u", "such as :u");
	attr.exclude_guest = 1;
	assert_true(event_open_attr(&attr, -1, 0, -1) >= 0);

	for (int flag = 0; flag < 5; flag++) {
		attr.exclude_user = flag == 0;
		attr.exclude_kernel = flag == 1;
		attr.exclude_hv = flag == 2;
		attr.exclude_idle = flag == 3;
		attr.exclude_host = flag == 4;
		assert_int_equal(event_open_attr(&attr, -1, 0, -1), -EINVAL);
	}
}

static void per_task_event(void **state)
{
	struct perf_event_attr attr = event_attr(PMU "/event=0x50/");

	check_refusal(attr, 0, -1, EINVAL, "with -a");
	assert_int_equal(event_open_attr(&attr, 0, -1, -1), -EINVAL);
}

static void sampling(void **state)
{
	struct perf_event_attr attr = event_attr(PMU "/event=0x50/");

	attr.sample_period = 1000;
	check_refusal(attr, -1, -1, EOPNOTSUPP, "cannot sample");
}

static void wrong_fixed_or_free_running_code(void **state)
{
	check_invalid("uncore_iio_free_running_0/event=0xff,umask=0x28/",
		      "0x28ff names none");
	check_invalid("uncore_imc_free_running_0/event=0x05/", "0x5 names none");
	check_invalid(PMU "/event=0xff/", "that this unit lacks");
	check_invalid("uncore_imc_0/event=0xff,umask=0x10/",
		      "that this unit lacks");
}

static void group_that_can_never_fit(void **state)
{
	int leader = open_config(0, PMU, PLAIN(0));

	for (int i = 1; i < 4; i++)
		assert_true(event_try(0, leader, PMU "/config=%#x/",
				      PLAIN(i)) >= 0);
	check_refusal(event_attr(PMU "/config=%#x/", PLAIN(4)), -1, leader,
		      EINVAL, "can never fit");
	/* Equal members need no counter of their own, however many they are. */
	for (int i = 0; i < 70; i++)
		assert_true(event_try(0, leader, PMU "/config=%#x/",
				      PLAIN(0)) >= 0);

	leader = open_config(0, "uncore_cha_1", COUNTER_0_ONLY);
	assert_int_equal(event_try(0, leader, "uncore_cha_1/event=0x11/"),
			 -EINVAL);
}

static void group_that_disagrees_on_the_filter(void **state)
{
	int leader = event_open(0, PMU "/event=0x50,tid_en=1,filter_tid=1/");

	check_refusal(event_attr(PMU "/event=0x51,tid_en=1,filter_tid=2/"), -1,
		      leader, EINVAL, "disagree on a filter");
}

static void group_with_foreign_members(void **state)
{
	struct perf_event_attr clock = {
		.size = sizeof(clock),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
	};
	int leader = open_config(0, PMU, PLAIN(0)), member;

	check_refusal(event_attr("uncore_cha_1/event=0x50/"), -1, leader, EINVAL,
		      "cannot also hold events of " PMU);

	assert_true(event_open_attr(&clock, -1, 0, leader) >= 0);
	member = event_try(0, leader, PMU "/config=%#x/", PLAIN(1));
	lab_inject(CHA(0, 0), LAB_EVENT(PLAIN(1)), 12);
	assert_whole(member, 12);
}

static void events_of_other_pmus_are_left_alone(void **state)
{
	static const int types[] = {
		PERF_TYPE_HARDWARE, PERF_TYPE_RAW, PERF_TYPE_HW_CACHE, 0x7fff
	};
	uint64_t accesses = register_accesses();

	for (size_t i = 0; i < 2 * ARRAY_SIZE(types); i++) {
		struct perf_event_attr attr = {
			.size = sizeof(attr),
			.type = types[i / 2],
			.config = i % 2 ? 0x3c : 0,
		};

		event_open_attr(&attr, -1, 0, -1);
	}
	assert_int_equal(register_accesses(), accesses);
	assert_int_equal(log_count("pmubox"), 0);
}

/* Exits with the number of opens that succeeded. */
static void try_as_nobody(void)
{
	struct perf_event_attr attr = event_attr(PMU "/event=0x50/");
	int opened = 0;

	if (setgroups(0, NULL) || setgid(NOBODY) || setuid(NOBODY))
		_exit(100);
	for (int exclude = 0; exclude < 2; exclude++) {
		attr.exclude_kernel = exclude;
		opened += event_open_attr(&attr, -1, 0, -1) >= 0;
		opened += event_open_attr(&attr, 0, -1, -1) >= 0;
	}
	_exit(opened);
}

static void unprivileged_user_neither_counts_nor_floods(void **state)
{
	const char *knob = "/proc/sys/kernel/perf_event_paranoid";
	int status, paranoid = atoi(file_read("%s", knob));
	uint64_t accesses = register_accesses();

	/* The kernel's default, under which the driver is asked first. */
	file_write(knob, "2");
	for (int i = 0; i < 20; i++) {
		if (!fork())
			try_as_nobody();
		assert_true(wait(&status) > 0);
		assert_int_equal(status, 0);
	}
	file_write(knob, "%d", paranoid);
	assert_in_range(log_count("pmubox"), 1, 3);
	assert_int_equal(register_accesses(), accesses);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(each_config_bit),
		guest_test(config3),
		guest_test(exclude_flags),
		guest_test(per_task_event),
		guest_test(sampling),
		guest_test(wrong_fixed_or_free_running_code),
		guest_test(group_that_can_never_fit),
		guest_test(group_that_disagrees_on_the_filter),
		guest_test(group_with_foreign_members),
		guest_test(events_of_other_pmus_are_left_alone),
		guest_test(unprivileged_user_neither_counts_nor_floods),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
