// SPDX-License-Identifier: GPL-2.0
/*
 * Counting with the core PMU.
 *
 * lab: --kernel newest
 * lab: --machine skx,no-full-width
 * lab-all: --kernel @kernels
 * lab-all: --machine skx --kernel {6.12|newest}
 * lab-all: --machine icx
 * lab-all: --machine ryzen --driver none -- *_excluded
 * lab-all: --machine spr,small --kernel debug
 */
#include <sys/syscall.h>

#include "core.h"

#define LOOPS 2000000

static void user_work(void)
{
	spin(LOOPS);
}

static void kernel_work(void)
{
	for (int i = 0; i < 50000; i++)
		syscall(SYS_getppid);
}

/* Three processes, and the last is a grandchild on another CPU. */
static void forking_work(void)
{
	if (!fork()) {
		if (!fork()) {
			cpu_pin(0);
			user_work();
			_exit(0);
		}
		user_work();
		_exit(child_status());
	}
	user_work();
	assert_int_equal(child_status(), 0);
}

static uint64_t measure(struct perf_event_attr attr, void (*work)(void))
{
	uint64_t count;
	int fd;

	attr.disabled = 1;
	attr.inherit = 1;
	fd = core_open_attr(attr, -1);
	event_enable(fd);
	work();
	event_disable(fd);
	count = event_count(fd);
	close(fd);
	return count;
}

static void known_loop_counts_on_every_counter(void **state)
{
	for (unsigned int i = 0; i < general_counters(); i++)
		assert_within(measure(core_attr("arch_instructions,counter_mask=%d",
						1 << i), user_work),
			      2 * LOOPS, 0.5);

	assert_within(measure(core_attr("fixed_instructions"), user_work),
		      2 * LOOPS, 0.5);
	assert_within(measure(core_attr("fixed_cycles"), user_work),
		      4 * LOOPS, 0.5);
	assert_within(measure(core_attr("fixed_ref_cycles"), user_work),
		      1.5 * LOOPS, 0.5);
}

static uint64_t compare_with_built_in(const char *rings, void (*work)(void))
{
	uint64_t theirs = measure(event_attr("cpu/instructions/%s", rings), work);
	uint64_t ours =
		measure(event_attr("pmubox_core/arch_instructions/%s", rings),
			work);

	assert_within(ours, theirs, 0.5);
	return ours;
}

static void user_count_agrees_with_built_in(void **state)
{
	assert_within(compare_with_built_in("u", user_work), 2 * LOOPS, 0.5);
}

static void kernel_count_agrees_with_built_in(void **state)
{
	assert_true(compare_with_built_in("k", kernel_work) > 1000000);
	assert_true(measure(event_attr("pmubox_core/arch_instructions/k"),
			    user_work) < LOOPS / 2);
}

static void count_across_fork_agrees_with_built_in(void **state)
{
	assert_within(compare_with_built_in("u", forking_work), 6 * LOOPS, 0.5);
}

static void edge_inv_and_cmask_change_the_count(void **state)
{
	static const struct {
		const char *terms;
		double per_instruction;
	} cases[] = {
		{ "cmask=1", 0.75 },
		{ "cmask=2", 0.25 },
		{ "cmask=1,inv", 1.25 },
		{ "cmask=1,edge", 0.5 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_within(measure(core_attr("event=0xc0,%s", cases[i].terms),
				      user_work),
			      2 * LOOPS * cases[i].per_instruction, 0.5);
}

static void every_field_reaches_the_select(void **state)
{
	int fd = core_open(-1, EVENT_A ",edge,pc,inv,cmask=0xa5,counter_mask=4");

	assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(2)), 0xa5dd412e);
	close(fd);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(2)), 0);
}

static void any_thread_counts_the_sibling_or_is_refused(void **state)
{
	const int sibling = CORE_CPU ^ 1;
	int own, any, any_fixed;

	if (!machine_is("skx")) {
		assert_refused(core_attr("event=0xc0,any"), -1, EINVAL, "any=1");
		return;
	}

	own = core_open_on(sibling, core_attr("event=0xc0,counter_mask=1"), -1);
	any = core_open_on(sibling, core_attr("event=0xc0,counter_mask=2,any"),
			   -1);
	any_fixed = core_open_on(sibling, core_attr("fixed_instructions,any"),
				 -1);
	spin(10 * LOOPS);
	assert_true(event_count(own) < LOOPS);
	assert_within(event_count(any), 20 * LOOPS, 0.5);
	assert_within(event_count(any_fixed), 20 * LOOPS, 0.5);
}

static void cpu_event_counts_only_there(void **state)
{
	int here = core_open_on(CORE_CPU, core_attr(EVENT_A), -1);
	int there = core_open_on(2, core_attr(EVENT_A), -1);

	lab_core_inject(CORE_CPU, CONFIG_A, 300);
	lab_core_inject(CORE_CPU, CONFIG_A | LAB_CORE_IN_KERNEL, 20);
	lab_core_inject(2, CONFIG_A, 4000);
	assert_int_equal(event_count(here), 300);
	assert_int_equal(event_count(there), 4000);
}

static void task_event_follows_its_task(void **state)
{
	int fd = core_open(-1, EVENT_A);

	for (int cpu = 0; cpu < 4; cpu++) {
		cpu_pin(cpu);
		lab_core_inject(LAB_ALL, CONFIG_A, 1000);
	}
	assert_int_equal(event_count(fd), 4000);
}

static void count_has_64_bits_without_a_read(void **state)
{
	int fd = core_open(-1, EVENT_A);

	for (int i = 0; i < 20; i++)
		lab_core_inject(CORE_CPU, CONFIG_A, (1ULL << 46) + 1);
	assert_int_equal(event_count(fd), 20 * ((1ULL << 46) + 1));
}

static void surplus_events_are_multiplexed(void **state)
{
	unsigned int count = 2 * general_counters();
	int fds[16];

	for (unsigned int i = 0; i < count; i++)
		fds[i] = core_open(-1, "arch_branches");
	for (unsigned int i = 0; i < count; i++)
		event_reset(fds[i]);
	spin(50 * LOOPS);

	for (unsigned int i = 0; i < count; i++) {
		struct event_reading reading = event_read(fds[i]);

		assert_within(reading.running, reading.enabled / 2, 30);
		assert_within(reading.count, 12.5 * LOOPS, 30);
	}
}

static void group_fills_every_counter_and_no_more(void **state)
{
	int leader = core_open(-1, "arch_instructions");
	int last = -1;

	core_open(leader, "arch_cycles");
	for (unsigned int i = 0; i < general_counters(); i++)
		last = core_open(leader, EVENT_A);
	assert_refused(core_attr(EVENT_B), leader, EINVAL, "does not fit");

	happen(CONFIG_A, 7);
	assert_int_equal(event_count(last), 7);
}

static void group_that_never_runs_counts_nothing(void **state)
{
	struct perf_event_attr blocker = core_attr(EVENT_A ",counter_mask=1");
	struct perf_event_attr attr = event_attr("pmubox_core/arch_cycles/");
	int leader;

	blocker.pinned = 1;
	core_open_attr(blocker, -1);
	attr.disabled = 1;
	leader = core_open_attr(attr, -1);
	core_open(leader, EVENT_B ",counter_mask=1");
	event_enable(leader);
	spin(5 * LOOPS);
	assert_int_equal(event_read(leader).running, 0);
	assert_int_equal(event_count(leader), 0);
}

static void constrained_event_gets_its_counter(void **state)
{
	static const struct {
		const char *machine;
		uint64_t config;
		int counters;
	} cases[] = {
		{ "skx", 0x01c0, 0x2 },
		{ "icx", 0x01d1, 0xf },
		{ "spr", 0x04a4, 0x1 },
	};
	size_t row = 0;
	int fd;

	while (!machine_is(cases[row].machine))
		assert_true(++row < ARRAY_SIZE(cases));

	fd = core_open(-1, "config=%#" PRIx64, cases[row].config);
	assert_true(cases[row].counters & 1 << counter_of(cases[row].config));
	happen(cases[row].config, 5);
	assert_int_equal(event_count(fd), 5);

	assert_refused(core_attr("config=%#" PRIx64 ",counter_mask=%d",
				 cases[row].config,
				 ~cases[row].counters &
				 ((1 << general_counters()) - 1)),
		       -1, EINVAL, "runs only on counters");
}

/*
 * The driver takes the highest counter that it allows, and the model, whose
 * tables are its own, complains if the event cannot be counted there.
 */
static void constraints_agree_with_the_model(void **state)
{
	static const int umasks[] = { 0, 1, 2, 4, 5, 6, 8, 0xc, 0x10, 0x14, 0x40 };
	struct perf_event_attr attr = core_attr(EVENT_A);
	uint64_t complaints = lab_meter(LAB_EVERY_BOX, LAB_COMPLAINTS);
	unsigned int refused = 0;

	for (int event = 1; event <= 0xff; event++) {
		for (size_t i = 0; i < ARRAY_SIZE(umasks); i++) {
			int fd;

			attr.config = event | umasks[i] << 8;
			fd = event_open_attr(&attr, -1, CORE_CPU, -1);
			if (fd == -EOPNOTSUPP)
				refused++;
			else
				assert_int_equal(close(fd), 0);
		}
	}
	assert_int_equal(refused, machine_is("spr") ? 6 : 4);
	assert_int_equal(lab_meter(LAB_EVERY_BOX, LAB_COMPLAINTS), complaints);
}

static void running_event_makes_way_and_loses_nothing(void **state)
{
	int mover = core_open_on(CORE_CPU, core_attr(EVENT_A), -1);
	int before = counter_of(CONFIG_A);
	int fixed;

	happen(CONFIG_A, 3);
	fixed = core_open(-1, EVENT_B ",counter_mask=%d", 1 << before);
	assert_int_equal(counter_of(CONFIG_B), before);
	happen(CONFIG_A, 4);
	happen(CONFIG_B, 5);
	assert_int_equal(event_count(mover), 7);
	assert_int_equal(event_count(fixed), 5);
}

static void software_events_share_a_group(void **state)
{
	struct perf_event_attr clock = {
		.size = sizeof(clock),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
	};
	int ours = core_open(-1, EVENT_A);
	int follower = core_open(core_open_attr(clock, -1), EVENT_A);

	core_open_attr(clock, ours);
	sleep_ms(1);
	happen(CONFIG_A, 9);
	assert_int_equal(event_count(ours), 9);
	assert_int_equal(event_count(follower), 9);
}

static void uncore_event_cannot_share_a_group(void **state)
{
	int leader = event_open(0, "uncore_cha_0/event=1/");
	struct perf_event_attr attr = core_attr(EVENT_A);

	assert_int_equal(event_open_attr(&attr, -1, pmu_cpu("uncore_cha_0", 0),
					 leader), -EINVAL);
	assert_contains(log_text(), "has an event of uncore_cha_0");
}

static void members_outlive_their_leader(void **state)
{
	int leader = core_open_on(CORE_CPU, core_attr(EVENT_A), -1);
	int member = core_open_on(CORE_CPU, core_attr(EVENT_B), leader);

	happen(CONFIG_B, 2);
	close(leader);
	core_open(-1, EVENT_C);
	happen(CONFIG_B, 3);
	assert_int_equal(event_count(member), 5);
}

static uint64_t conflicts(void)
{
	return pmu_number("pmubox_core", "stats/conflicts");
}

static void outside_writer_is_noticed(void **state)
{
	const uint64_t theirs = SELECT_ENABLE | 0x10000 | CONFIG_B;
	int rewritten, zeroed, fixed;
	uint64_t before;

	/* No earlier test has raised a false alarm. */
	assert_int_equal(conflicts(), 0);

	rewritten = core_open_on(CORE_CPU, core_attr(EVENT_A ",counter_mask=1"), -1);
	zeroed = core_open_on(CORE_CPU, core_attr(EVENT_A ",counter_mask=2"), -1);
	fixed = core_open_on(CORE_CPU, core_attr("fixed_cycles"), -1);
	happen(CONFIG_A, 10);
	assert_int_equal(event_count(rewritten), 10);
	assert_int_equal(event_count(zeroed), 10);
	before = event_count(fixed);

	lab_core_poke(CORE_CPU, MSR_SELECT(0), theirs);
	lab_core_poke(CORE_CPU, MSR_COUNTER(1), 0);
	lab_core_poke(CORE_CPU, MSR_FIXED_CONTROL, 0x333);
	happen(CONFIG_B, 500);
	assert_int_equal(event_count(rewritten), 10);
	assert_int_equal(event_count(zeroed), 10);
	assert_int_equal(event_count(fixed), before);
	assert_int_equal(conflicts(), 3);
	sleep_ms(20);
	assert_int_equal(log_count("another tool"), 1);

	happen(CONFIG_A, 5);
	assert_int_equal(event_count(zeroed), 15);
	close_events();
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_SELECT(0)), theirs);
	lab_core_poke(CORE_CPU, MSR_SELECT(0), 0);
	lab_core_poke(CORE_CPU, MSR_FIXED_CONTROL, 0);
}

static void what_cannot_be_counted_is_refused(void **state)
{
	struct perf_event_attr attr = core_attr(EVENT_A ",period=100000");

	assert_refused(core_attr("event=0xcd,umask=1"), -1, EOPNOTSUPP,
		       "needs an extra MSR");
	assert_refused(core_attr("event=0,umask=9"), -1, EINVAL,
		       "no fixed counter");
	assert_refused(core_attr("fixed_cycles,cmask=1"), -1, EINVAL,
		       "a fixed counter takes no");
	assert_refused(core_attr("config=0x4000c0"), -1, EINVAL,
		       "usr, os, int or en");

	attr.precise_ip = 1;
	assert_refused(attr, -1, EOPNOTSUPP, "no precise samples");
	attr.precise_ip = 0;
	attr.sigtrap = 1;
	attr.remove_on_exec = 1;
	/* There perf itself knows no such bit. */
	if (linux_up_to("5.10"))
		assert_int_equal(event_open_attr(&attr, 0, -1, -1), -EINVAL);
	else
		assert_refused(attr, -1, EOPNOTSUPP, "sigtrap");
}

static void only_host_and_idle_cannot_be_excluded(void **state)
{
	const struct perf_event_attr both = event_attr("pmubox_core/" EVENT_A "/");
	struct perf_event_attr host = both, idle = both, user = both, kernel = both;
	struct perf_event_attr others = both;
	int no_user, no_kernel, all;

	host.exclude_host = 1;
	assert_refused(host, -1, EINVAL, "cannot be excluded");
	idle.exclude_idle = 1;
	assert_refused(idle, -1, EINVAL, "cannot be excluded");

	user.exclude_user = 1;
	no_user = core_open_attr(user, -1);
	kernel.exclude_kernel = 1;
	no_kernel = core_open_attr(kernel, -1);
	others.exclude_hv = 1;
	others.exclude_guest = 1;
	others.exclude_callchain_kernel = 1;
	others.exclude_callchain_user = 1;
	all = core_open_attr(others, -1);

	lab_core_inject(CORE_CPU, CONFIG_A, 300);
	lab_core_inject(CORE_CPU, CONFIG_A | LAB_CORE_IN_KERNEL, 20);
	assert_int_equal(event_count(no_user), 20);
	assert_int_equal(event_count(no_kernel), 300);
	assert_int_equal(event_count(all), 320);
}

/* The model complains of a reserved bit, or a counter that does not exist. */
static void no_config_bit_reaches_a_register_unchecked(void **state)
{
	unsigned int opened = 0;

	for (int bit = 16; bit < 3 * 64; bit++) {
		struct perf_event_attr attr = core_attr(EVENT_A ",period=1000");
		__u64 *words[] = { &attr.config, &attr.config1, &attr.config2 };
		int fd;

		*words[bit / 64] |= 1ULL << bit % 64;
		fd = event_open_attr(&attr, 0, -1, -1);
		if (fd < 0) {
			assert_int_equal(fd, -EINVAL);
			continue;
		}
		opened++;
		close(fd);
	}

	/* All but usr, os, int, en, long_period, random_seed and counter_mask. */
	assert_int_equal(opened, 176 - 4 - 32 - 32 - 11 + general_counters() -
				 !machine_is("skx"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(known_loop_counts_on_every_counter),
		core_test(user_count_agrees_with_built_in),
		core_test(kernel_count_agrees_with_built_in),
		core_test(count_across_fork_agrees_with_built_in),
		core_test(edge_inv_and_cmask_change_the_count),
		core_test(every_field_reaches_the_select),
		core_test(any_thread_counts_the_sibling_or_is_refused),
		core_test(cpu_event_counts_only_there),
		core_test(task_event_follows_its_task),
		core_test(count_has_64_bits_without_a_read),
		core_test(surplus_events_are_multiplexed),
		core_test(group_fills_every_counter_and_no_more),
		core_test(group_that_never_runs_counts_nothing),
		core_test(constrained_event_gets_its_counter),
		core_test(constraints_agree_with_the_model),
		core_test(running_event_makes_way_and_loses_nothing),
		core_test(software_events_share_a_group),
		core_test(uncore_event_cannot_share_a_group),
		core_test(members_outlive_their_leader),
		core_test(outside_writer_is_noticed),
		core_test(what_cannot_be_counted_is_refused),
		core_test(only_host_and_idle_cannot_be_excluded),
		core_test(no_config_bit_reaches_a_register_unchecked),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
