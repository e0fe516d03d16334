// SPDX-License-Identifier: GPL-2.0
/*
 * Counting beside the in-tree driver, on the same boxes.
 *
 * lab: --driver both --machine skx,small -- !only_*
 * lab-all: --kernel {@kernels|backports} --driver both --machine skx,small -- !only_*
 * lab-all: --kernel @ends --driver both --machine {spr|icx},small -- *mixture*
 * lab-all: --driver both --machine gnr,small -- only_unnamed*
 * lab-all: --kernel newest --driver both --machine {@others|snbep,ivbep|hsx,bdx,ex} -- only_every*
 * lab-all: --driver both --machine {@rings|hsx,chas=3|snr} -- only_every*
 * lab-all: --kernel built-in --machine skx,small -- !only_*
 * lab-all: --kernel built-in --machine skx,small --append initcall_blacklist=intel_uncore_init -- only_black*
 *
 * checkpatch ignores: LONG_LINE_COMMENT
 */
#include "boxes.h"
#include "engine.h"
#include "mixture.h"

#define SEEDS 6
#define STEPS 120
#define MOST_EVENTS 14
#define COUNTERS 4

static const char *const units[] = { "cha", "imc", "m2m" };

static void both_keep_their_names(void **state)
{
	assert_string_equal(file_read("/sys/module/pmubox/mode"), "beside");
	assert_false(file_exists(PMU_DIR "/uncore_imc_0/stats"));
	assert_int_equal(pmu_count("box_imc_[0-9]*"), pmu_count("uncore_imc_[0-9]*"));
	assert_true(pmu_exists("socket_imc"));
	assert_string_equal(shell("ls " PMU_DIR "/box_*/alias " PMU_DIR "/box_*/events 2>&- || :"),
			    "");
}

static void perf_counts_each_box_once(void **state)
{
	const char *output =
		shell("perf stat -a -x ';' -e cas_count_read -e uncore_imc/cas_count_write/ "
		      "-e socket_imc/memory_read_bytes/ sh -c '"
		      "labctl inject imc:0:0 0x304 16384; labctl inject imc:1:1 0xc04 32768'");

	assert_within(perf_stat_find(output, NULL, "cas_count_read").value, 1, 0);
	assert_within(perf_stat_find(output, NULL, "cas_count_write").value, 2, 0);
	assert_within(perf_stat_find(output, NULL, "memory_read_bytes").value, 1 << 20, 0);
}

static void we_take_the_highest_counters(void **state)
{
	open_config(0, "socket_cha", PLAIN(0));
	open_config(0, "box_cha_0", PLAIN(1));
	assert_int_equal(lab_find_counter(LAB_BOX("cha", 0, 0), PLAIN(0)), COUNTERS - 1);
	assert_int_equal(lab_find_counter(LAB_BOX("cha", 0, 0), PLAIN(1)), COUNTERS - 2);
}

/* No register shows this theft. */
static void our_stop_spares_its_equal_event(void **state)
{
	int theirs, ours = open_config(0, "socket_cha", PLAIN(0));

	for (int i = COUNTERS - 1; i >= 0; i--)
		theirs = open_config(0, "uncore_cha_0", PLAIN(i));
	close(ours);
	lab_inject(LAB_BOX("cha", 0, 0), LAB_EVENT(PLAIN(0)), 77);
	assert_whole(theirs, 77);
}

static void its_freezes_cost_us_no_time(void **state)
{
	uint64_t conflicts = pmu_number("socket_cha", "stats/conflicts");
	int theirs = open_config(0, "uncore_cha_0", PLAIN(0));
	int ours = open_config(0, "socket_cha", PLAIN(1));

	for (int i = 0; i < 5; i++) {
		sleep_ms(150);
		lab_inject(LAB_BOX("cha", 0, 0), LAB_EVENT(PLAIN(1)), 10);
		event_disable(theirs);
		event_enable(theirs);
		event_disable(ours);
		event_enable(ours);
	}
	assert_whole(ours, 50);
	assert_int_equal(pmu_number("socket_cha", "stats/conflicts"), conflicts);
}

static void upper_half_of_a_pci_control_is_refused(void **state)
{
	assert_int_equal(event_try(0, -1, "socket_upi/config=0x100000002/"), -EOPNOTSUPP);
	assert_contains(log_text(), "above 31");
}

static void we_follow_it_to_its_cpu(void **state)
{
	int first = pmu_cpu("uncore_cha_0", 1), ours = open_config(1, "socket_cha", PLAIN(0));
	int theirs = open_config(1, "uncore_cha_0", PLAIN(0));

	cpu_set_online(first, false);
	cpu_set_online(first, true);
	assert_int_not_equal(pmu_cpu("uncore_cha_0", 1), first);
	assert_int_equal(pmu_cpu("socket_cha", 1), pmu_cpu("uncore_cha_0", 1));
	lab_inject(LAB_BOX("cha", 1, 0), LAB_EVENT(PLAIN(0)), 5);
	assert_whole(ours, 5);
	assert_int_equal(event_count(theirs), 5);

	close_events();
	module_unload("pmubox");
	module_load("pmubox");
	assert_int_equal(pmu_cpu("socket_cha", 1), pmu_cpu("uncore_cha_0", 1));
}

static void loading_and_unloading_spare_its_events(void **state)
{
	int fds[ARRAY_SIZE(units)];

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		fds[i] = open_config(0, text("uncore_%s_0", units[i]), PLAIN(0));
	module_unload("pmubox");
	module_load("pmubox");
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		lab_inject(LAB_BOX(units[i], 0, 0), LAB_EVENT(PLAIN(0)), 9);
		assert_whole(fds[i], 9);
	}
}

static void random_mixtures(void **state)
{
	struct mixture_result result = {};

	for (unsigned int seed = 1; seed <= SEEDS; seed++) {
		const char *name = units[seed % ARRAY_SIZE(units)];
		char theirs[32], ours[32];
		const struct shared_unit unit = {
			name, theirs, ours, PLAIN(0), true, COUNTERS, MOST_EVENTS
		};

		snprintf(theirs, sizeof(theirs), "uncore_%s", name);
		snprintf(ours, sizeof(ours), "box_%s", name);
		run_mixture(&unit, seed, STEPS, &result);
	}
	/* Both must have happened often, or this has shown little. */
	assert_in_range(result.whole, 10, UINT32_MAX);
	assert_in_range(result.lost, 10, UINT32_MAX);
}

static bool can_be_shared(const struct lab_box_info *info)
{
	return box_is_first(info) && info->counters && !info->free_running &&
	       !is_left_out_of_driver(info);
}

static void only_every_unit_keeps_their_events_while_we_load(void **state)
{
	struct lab_box_info info;
	int fds[32], count = 0;

	for_each_box(&info)
		if (can_be_shared(&info))
			fds[count++] = open_config(0, named_pmu(&info), PLAIN_CODE);
	for (int round = 1; round <= 2; round++) {
		module_unload("pmubox");
		if (round == 1)
			module_load("pmubox");
		for_each_box(&info)
			if (can_be_shared(&info))
				lab_inject(box_of(&info), LAB_EVENT(PLAIN_CODE), 9);
		for (int i = 0; i < count; i++)
			assert_whole(fds[i], 9 * round);
	}
	module_load("pmubox");
	assert_true(count >= 2);
}

static void only_every_unit_counts_in_random_mixtures(void **state)
{
	struct mixture_result all = {};
	struct lab_box_info info, second;
	unsigned int seed = 0;

	assert_string_equal(file_read("/sys/module/pmubox/mode"), "beside");
	for_each_box(&info) {
		struct mixture_result result = {};
		char theirs[32], ours[32];
		struct shared_unit unit = {
			info.unit, theirs, ours, PLAIN_CODE, false, info.counters, MOST_EVENTS
		};

		if (!can_be_shared(&info))
			continue;
		unit.numbered = lab_describe(LAB_BOX(info.unit, 0, 1), 0, &second);
		snprintf(theirs, sizeof(theirs), "%s",
			 unit.numbered ? text("uncore_%s", info.unit) : named_pmu(&info));
		snprintf(ours, sizeof(ours), "box%s", strchr(theirs, '_'));
		print_message("%s\n", theirs);
		run_mixture(&unit, ++seed, STEPS, &result);
		all.whole += result.whole;
		all.lost += result.lost;
	}
	assert_in_range(all.whole, seed, UINT32_MAX);
	assert_in_range(all.lost, seed, UINT32_MAX);
	assert_true(seed >= 2);
}

/* The in-tree driver of Linux 6.1 has only numbers for this CPU's units. */
static void only_unnamed_in_tree_leaves_us_the_names(void **state)
{
	int theirs = open_config(0, "uncore_type_6_0", PLAIN(0));
	int ours = open_config(0, "uncore_imc_0", PLAIN(1));

	assert_true(file_exists(PMU_DIR "/uncore_imc_0/events/cas_count_read"));
	assert_false(file_exists(PMU_DIR "/uncore_imc_0/alias"));
	lab_inject(IMC(0, 0), LAB_EVENT(PLAIN(0)), 3);
	lab_inject(IMC(0, 0), LAB_EVENT(PLAIN(1)), 5);
	assert_whole(theirs, 3);
	assert_whole(ours, 5);
}

static void only_blacklisted_driver_is_replaced(void **state)
{
	int fd = open_config(0, "uncore_imc_0", PLAIN(0));

	assert_string_equal(file_read("/sys/module/pmubox/mode"), "alone");
	assert_true(file_exists(PMU_DIR "/uncore_imc_0/stats"));
	lab_inject(IMC(0, 0), LAB_EVENT(PLAIN(0)), 5);
	assert_whole(fd, 5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(both_keep_their_names),
		guest_test(perf_counts_each_box_once),
		guest_test(we_take_the_highest_counters),
		guest_test(our_stop_spares_its_equal_event),
		guest_test(its_freezes_cost_us_no_time),
		guest_test(loading_and_unloading_spare_its_events),
		guest_test(random_mixtures),
		guest_test(upper_half_of_a_pci_control_is_refused),
		guest_test(we_follow_it_to_its_cpu),
		guest_test(only_every_unit_keeps_their_events_while_we_load),
		guest_test(only_every_unit_counts_in_random_mixtures),
		guest_test(only_unnamed_in_tree_leaves_us_the_names),
		guest_test(only_blacklisted_driver_is_replaced),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
