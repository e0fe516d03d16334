// SPDX-License-Identifier: GPL-2.0
/*
 * The least period that reaches a counter, on each path that loads one.  The
 * events happen only when injected, so a counter still holds what was loaded.
 *
 * lab: --kernel newest
 * lab: --machine spr,small,model=0x3d,pmu-version=3,no-full-width --driver none
 * lab-all: --machine spr,small,model={0x1a|0x3c},pmu-version=3 --driver none
 */
#include <sys/ioctl.h>

#include "core.h"

#define COUNTER_RANGE (1ULL << 48)
#define MSR_FIXED_COUNTER(counter) (0x309 + (counter))

/* The event that Haswell's and Broadwell's errata are about. */
#define CONFIG_ALL_INSTRUCTIONS 0x01c0

/* The event under test: its least period, and what each must be a multiple of. */
struct floor {
	uint64_t config;
	uint64_t least;
	uint64_t step;
};

static struct floor ordinary = { CONFIG_A, 2, 1 };
static struct floor special = { CONFIG_ALL_INSTRUCTIONS, 2, 1 };

/* Closes what the round before has opened. */
static const struct floor *next_floor(const struct floor *f)
{
	ring_close();
	close_events();
	return f == &ordinary ? &special : NULL;
}

#define for_each_floor(f) \
	for (const struct floor *(f) = &ordinary; (f); (f) = next_floor(f))

static bool has_option(const char *option)
{
	return strstr(getenv("LAB_MACHINE"), option);
}

static int set_up(void **state)
{
	if (has_option("model=0x1a") || has_option("model=0x3c"))
		ordinary.least = 32;
	special.least = ordinary.least;
	if (has_option("model=0x3c") || has_option("model=0x3d"))
		special.least = 128;
	if (has_option("model=0x3d"))
		special.step = 64;
	return module_loaded("pmubox") ? 0 :
					 module_try_load("pmubox", "uncore=0");
}

static struct perf_event_attr attr_of(const struct floor *f, uint64_t period,
				      const char *more)
{
	return core_attr("event=%#" PRIx64 ",umask=%#" PRIx64 ",period=%" PRIu64 "%s",
			 f->config & 0xff, f->config >> 8, period, more);
}

static int open_sampling(struct perf_event_attr attr)
{
	int fd = core_open_attr(attr, -1);

	ring_attach(fd);
	return fd;
}

/* Events to the overflow. */
static uint64_t loaded(const struct floor *f)
{
	int counter = counter_of(f->config);

	assert_true(counter >= 0);
	return COUNTER_RANGE - lab_core_peek(CORE_CPU, MSR_COUNTER(counter));
}

/*
 * Runs the counter to its interrupt so many times.  Each load must be one that
 * the core takes, and the samples must account for every event, the @earlier
 * ones too, but for those that the next sample will have.
 */
static void assert_true_samples(const struct floor *f, int fd, uint64_t earlier,
				unsigned int interrupts)
{
	uint64_t events = earlier, periods = 0;
	struct sample sample;

	while (interrupts--) {
		uint64_t load = loaded(f);

		assert_in_range(load, f->least, 1000000);
		assert_int_equal(load % f->step, 0);
		lab_core_inject(CORE_CPU, f->config, load);
		events += load;
		sample = ring_next();
		periods += sample.period;
		assert_in_range(events - periods, 0, f->least + f->step);
	}
	assert_int_equal(event_count(fd), events);
}

static void short_period_becomes_the_least(void **state)
{
	for_each_floor(f) {
		int fd = open_sampling(attr_of(f, 1, ""));

		assert_int_equal(loaded(f), f->least);
		happen(f->config, f->least);
		assert_int_equal(ring_next().period, f->least);
		assert_int_equal(event_count(fd), f->least);
	}
}

static void fixed_counter_has_the_least_too(void **state)
{
	struct perf_event_attr attr = core_attr("fixed_instructions,period=1");

	/* It counts in neither ring, and so stands still. */
	attr.exclude_user = 1;
	core_open_attr(attr, -1);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_FIXED_COUNTER(0)),
			 COUNTER_RANGE - ordinary.least);
}

static void reloads_keep_to_it(void **state)
{
	for_each_floor(f)
		assert_true_samples(f, open_sampling(attr_of(f, 1, "")), 0, 20);
	for_each_floor(f)
		assert_true_samples(f, open_sampling(attr_of(f, 131, "")), 0, 50);
}

static void random_periods_keep_to_it(void **state)
{
	for_each_floor(f) {
		const char *mask = text(",random_mask=%" PRIu64, 2 * f->least - 1);

		assert_true_samples(f, open_sampling(attr_of(f, 1, mask)), 0, 50);
	}
}

/* perf starts at a period of 1, and rare events keep it there. */
static void frequency_keeps_to_it(void **state)
{
	for_each_floor(f) {
		struct perf_event_attr attr = attr_of(f, 1, "");

		attr.freq = 1;
		attr.sample_freq = 50000;
		assert_true_samples(f, open_sampling(attr), 0, 20);
	}
}

static void changed_period_keeps_to_it(void **state)
{
	for_each_floor(f) {
		int fd = open_sampling(attr_of(f, 1024, ""));
		uint64_t period = 1;

		assert_return_code(ioctl(fd, PERF_EVENT_IOC_PERIOD, &period),
				   errno);
		assert_true_samples(f, fd, 0, 3);
	}
}

static void remainder_after_a_context_switch_keeps_to_it(void **state)
{
	for_each_floor(f) {
		int fd = open_sampling(attr_of(f, 256, ""));

		happen(f->config, 255);
		sleep_ms(1);
		assert_int_equal(loaded(f), f->least);
		assert_true_samples(f, fd, 255, 3);
	}
}

static void remainder_after_skid_keeps_to_it(void **state)
{
	for_each_floor(f) {
		open_sampling(attr_of(f, 256, ""));
		lab_core_inject(CORE_CPU, f->config, 511);
		assert_int_equal(ring_next().period, 256);
		assert_int_equal(loaded(f), f->least);
	}
}

/* Its period runs out in one time slice, and its interrupt comes in the next. */
static void overdue_sample_has_all_its_events(void **state)
{
	for_each_floor(f) {
		int fd = open_sampling(attr_of(f, f->least, ""));

		for (int i = 0; i < 4; i++) {
			happen(f->config, f->least - 1);
			sleep_ms(1);
		}
		assert_true_samples(f, fd, 4 * (f->least - 1), 3);
	}
}

static void reset_by_another_counter_keeps_to_it(void **state)
{
	for_each_floor(f) {
		int leader = open_sampling(core_attr(EVENT_B ",period=64,reset=2"));

		core_open_attr(attr_of(f, 1, ""), leader);
		happen(f->config, 1);
		happen(CONFIG_B, 64);
		assert_int_equal(ring_drain(), 1);
		assert_int_equal(loaded(f), f->least);
	}
}

static void long_period_keeps_to_it(void **state)
{
	for_each_floor(f) {
		int fd = open_sampling(attr_of(f, 256, ",notify,long_period=1"));

		happen(f->config, 256);
		sleep_ms(1);
		assert_int_equal(ring_next().period, 256);
		assert_return_code(ioctl(fd, PERF_EVENT_IOC_REFRESH, 1), errno);
		assert_int_equal(loaded(f), f->least);
		happen(f->config, f->least);
		assert_int_equal(ring_next().period, f->least);
	}
}

/* Without full-width writes, Linux loads less than 2^31 into any counter. */
static void counting_loads_what_linux_would(void **state)
{
	uint64_t most = has_option("no-full-width") ? 1ULL << 31 : 1ULL << 47;
	struct perf_event_attr attr = core_attr("fixed_instructions");

	attr.exclude_user = 1;
	core_open_attr(attr, -1);
	assert_int_equal(lab_core_peek(CORE_CPU, MSR_FIXED_COUNTER(0)),
			 COUNTER_RANGE - (most - 1));
	core_open(-1, "event=0xc0,umask=1");
	assert_int_equal(loaded(&special), most - special.step);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(short_period_becomes_the_least),
		core_test(fixed_counter_has_the_least_too),
		core_test(reloads_keep_to_it),
		core_test(random_periods_keep_to_it),
		core_test(frequency_keeps_to_it),
		core_test(changed_period_keeps_to_it),
		core_test(remainder_after_a_context_switch_keeps_to_it),
		core_test(remainder_after_skid_keeps_to_it),
		core_test(overdue_sample_has_all_its_events),
		core_test(reset_by_another_counter_keeps_to_it),
		core_test(long_period_keeps_to_it),
		core_test(counting_loads_what_linux_would),
	};

	return cmocka_run_group_tests(tests, set_up, NULL);
}
