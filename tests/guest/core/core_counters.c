// SPDX-License-Identifier: GPL-2.0
/*
 * Each PMU has the counters that its CPU has, and each of them counts and
 * interrupts.  CORE, ATOM and LOWPOWER give them in hex, with the fixed ones from
 * bit 32.  tests/host/core_cpuid.c has many more CPUs.
 *
 * lab-all: --machine adl --kernel {5.10|6.1|newest} --env CORE=f000000ff --env ATOM=70000003f
 * lab-all: --machine adl,core-kinds=P --kernel @ends --env CORE=f000000ff
 * lab-all: --machine adl,hybrid=0 --env CORE=f000000ff
 * lab-all: --machine adl,core-kinds=E --env ATOM=70000003f
 * lab-all: --machine adl,model=0x8a,core-pmu,hybrid,leaf-a=07300405:4:7:8603 --driver none --env CORE=70000000f --env ATOM=70000000f
 * lab-all: --machine adl,model=0x8a,core-pmu,hybrid,leaf-a=07300405:4:7:8603,big-counters=ff-f --driver none --env CORE=70000000f --env ATOM=70000000f
 * lab-all: --machine mtl --driver none --env CORE=f000000ff --env ATOM=7000000ff
 * lab-all: --machine mtl,model=0xc5 --kernel @ends --driver none --env CORE=f000003ff --env ATOM=77000000ff --env LOWPOWER=7000000ff
 * lab-all: --machine {lnl|ptl} --driver none --env CORE=f000003ff --env ATOM=77000000ff
 * lab-all: --machine ptl,{leaf-23-0=3:0,leaf-23-3=0|leaf-23-0=3f:7} --driver none --env CORE=f000003ff --env ATOM=77000000ff
 * lab-all: --machine ptl,leaf-23-0=1:3 --driver none --env CORE=7000000ff --env ATOM=7000000ff
 * lab-all: --machine nvl --driver none --env CORE=f000000ff --env ATOM=77000000ff
 * lab-all: --machine dmr,core-pmu --driver none --env CORE=f000000ff
 * lab-all: --machine skx,tsx-force-abort --env CORE=700000007
 * lab-all: --machine spr,small,model=0x57,leaf-a=07280203:0:0:503 --driver none --env CORE=700000003
 * lab-all: --machine {rome,naples|rome,family=0x18|rome,milan|turin,venice} --driver none --env CORE=3f
 * lab-all: --machine ryzen,core-counters=5 --driver none --env CORE=1f
 *
 * checkpatch ignores: LONG_LINE_COMMENT
 */
#include "core.h"

static const struct kind {
	const char *pmu;
	const char *variable;
} kinds[] = {
	{ "pmubox_core", "CORE" },
	{ "pmubox_atom", "ATOM" },
	{ "pmubox_lowpower", "LOWPOWER" },
	{}
};

/* What each fixed counter adds for 4 instructions. */
static const unsigned int fixed_rates[] = { 4, 8, 3, 32, 2, 6, 5 };

static uint64_t expected(const struct kind *kind)
{
	return strtoull(getenv(kind->variable) ?: "", NULL, 16);
}

static int first_cpu(const struct kind *kind)
{
	return atoi(file_read(PMU_DIR "/%s/cpulist", kind->pmu));
}

static void each_pmu_has_its_counters(void **state)
{
	assert_int_not_equal(pmu_count("pmubox_*"), 0);
	for (const struct kind *kind = kinds; kind->pmu; kind++) {
		assert_int_equal(pmu_exists(kind->pmu), !!expected(kind));
		if (expected(kind))
			assert_int_equal(counters_of_pmu(kind->pmu), expected(kind));
	}
}

static void try_counter(const struct kind *kind, unsigned int counter)
{
	const unsigned int fixed = counter - 32, instructions = 4000000;
	uint64_t total = counter < 32 ? instructions : instructions / 4 * fixed_rates[fixed];
	struct perf_event_attr attr =
		core_attr_of(kind->pmu, "%s,period=%" PRIu64,
			     counter < 32 ? text("event=0xc0,counter_mask=%u", 1U << counter) :
					    text("event=0,umask=%d", fixed + 1),
			     total * 2 / 21);
	int fd;

	attr.disabled = 1;
	fd = core_open_on(first_cpu(kind), attr, -1);
	ring_attach(fd);
	event_enable(fd);
	spin(instructions / 2);
	event_disable(fd);
	assert_within(event_count(fd), total, 0.5);
	assert_int_equal(ring_drain(), 10);
	ring_close();
	close(fd);
}

static void each_counter_counts_and_samples(void **state)
{
	for (const struct kind *kind = kinds; kind->pmu; kind++) {
		for (uint64_t rest = expected(kind); rest; rest &= rest - 1) {
			cpu_pin(first_cpu(kind));
			try_counter(kind, __builtin_ctzll(rest));
		}
	}
}

/*
 * The driver takes the highest counter that it allows, and the model, whose tables
 * are its own, complains if the event cannot be counted there.
 */
static void constraints_agree_with_the_model(void **state)
{
	static const int umasks[] = { 1, 2, 4, 8, 0xc, 0x10, 0x21, 0x22 };
	uint64_t complaints = lab_meter(LAB_EVERY_BOX, LAB_COMPLAINTS);

	for (const struct kind *kind = kinds; kind->pmu; kind++) {
		struct perf_event_attr attr;
		int cpu;

		if (!expected(kind))
			continue;
		attr = core_attr_of(kind->pmu, EVENT_A);
		cpu = first_cpu(kind);
		cpu_pin(cpu);
		for (size_t i = 0; i < 0xff * ARRAY_SIZE(umasks); i++) {
			int fd;

			attr.config = (1 + i % 0xff) | umasks[i / 0xff] << 8;
			fd = event_open_attr(&attr, -1, cpu, -1);
			if (fd != -EOPNOTSUPP)
				assert_int_equal(close(fd), 0);
		}
	}
	assert_int_equal(lab_meter(LAB_EVERY_BOX, LAB_COMPLAINTS), complaints);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		core_test(each_pmu_has_its_counters),
		core_test(each_counter_counts_and_samples),
		core_test(constraints_agree_with_the_model),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
