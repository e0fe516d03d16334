// SPDX-License-Identifier: GPL-2.0
/*
 * The lab's hybrid CPUs and version 6 of the core PMU, judged by the kernel's
 * own PMUs.  A kernel that does not know a CPU drives it by leaf 0xa alone.
 *
 * lab-all: --driver none --machine {adl|ptl} --kernel @ends
 * lab-all: --driver none --machine adl,{core-kinds=P|hybrid=0} --kernel @ends
 * lab-all: --driver none --machine {mtl|adl,model=0xc5|lnl|nvl} --kernel newest
 * lab-all: --driver none --machine ptl,legacy-aliases=none --kernel newest
 * lab-all: --driver none --machine ptl,legacy-aliases=leaf-a
 * lab-all: --driver none --machine ptl,leaf-23=f3-57/3bb-f --kernel newest
 * lab-all: --driver none --machine dmr,core-pmu --kernel newest
 * reads: tests/guest/lab/model_core.h
 */
#include "model_core.h"

#define CPUS 4

#define MSR_SELECT0 0x186
#define MSR_FIXED0 0x309
#define MSR_FIXED_CONTROL 0x38d
#define MSR_CONTROL 0x38f
#define MSR_FULL_COUNTER0 0x4c1
#define MSR_V6_COUNTER0 0x1900
#define MSR_V6_SELECT0 0x1901
#define MSR_V6_FIXED0 0x1980
#define V6_STEP 4

#define LEAF7_EDX_HYBRID (1 << 15)

struct kind {
	const char *pmu;
	uint32_t leaf_1a;
	uint32_t general;
	uint32_t fixed;
};

#define BIG(id, general, fixed) { "cpu_core", 0x40000000 + (id), general, fixed }
#define ATOM(id, general, fixed) { "cpu_atom", 0x20000000 + (id), general, fixed }

#define ALDER_LAKE_BIG_ONLY { 0x08300805, 0, 0xf, 0x8604 }
#define PANTHER_LAKE(name)                                    \
	{ name, { 0x0d300806, 0x280, 7, 0x8603 }, true, "0011", \
	  { BIG(4, 0x3ff, 0xf), ATOM(4, 0xff, 0x77) } }

/* Leaves 0xa and 0x23 are those of published dumps, but for the last three. */
static const struct machine {
	const char *name;
	struct leaf leaf_a;
	bool leaf_23;
	const char *layout; /* for each CPU, its index in @kinds */
	struct kind kinds[3];
} machines[] = {
	{ "adl", { 0x07300605, 0, 7, 0x8603 }, false, "0011",
	  { BIG(1, 0xff, 0xf), ATOM(1, 0x3f, 7) } },
	{ "adl,core-kinds=P", ALDER_LAKE_BIG_ONLY, false, "0000",
	  { BIG(1, 0xff, 0xf) } },
	{ "adl,hybrid=0", ALDER_LAKE_BIG_ONLY, false, "0000",
	  { { "cpu_core", 0, 0xff, 0xf } } },
	{ "mtl", { 0x07300805, 0, 7, 0x8603 }, true, "0011",
	  { BIG(2, 0xff, 0xf), ATOM(2, 0xff, 7) } },
	{ "adl,model=0xc5", { 0x07300805, 0, 7, 0x8603 }, true, "0012",
	  { BIG(3, 0x3ff, 0xf), ATOM(3, 0xff, 0x77),
	    { "cpu_lowpower", 0x20000002, 0xff, 7 } } },
	{ "lnl", { 0x0d300806, 0x280, 7, 0x8603 }, true, "0011",
	  { BIG(3, 0x3ff, 0xf), ATOM(3, 0xff, 0x77) } },
	PANTHER_LAKE("ptl"),
	PANTHER_LAKE("ptl,legacy-aliases=none"),
	PANTHER_LAKE("ptl,legacy-aliases=leaf-a"),
	{ "ptl,leaf-23=f3-57/3bb-f", { 0x0d300206, 0x280, 7, 0x8603 }, true, "0011",
	  { BIG(4, 0x3bb, 0xf), ATOM(4, 0xf3, 0x57) } },
	{ "nvl", { 0x0d300806, 0x280, 7, 0x8603 }, true, "0011",
	  { BIG(5, 0xff, 0xf), ATOM(5, 0xff, 0x77) } },
	{ "dmr,core-pmu", { 0x0d300806, 0x200, 0xf, 0x8604 }, true, "0000",
	  { { "cpu", 0, 0xff, 0xf } } },
};

static const struct machine *machine;
/* The kernel knows the machine's CPU. */
static bool known;

#define for_each_cpu(cpu) for (int cpu = 0; cpu < CPUS; cpu++)

static const struct kind *kind_of(int cpu)
{
	return &machine->kinds[machine->layout[cpu] - '0'];
}

static const char *pmu_of(int cpu)
{
	return known ? kind_of(cpu)->pmu : "cpu";
}

static uint32_t leaf_a_general(void)
{
	return (1 << (machine->leaf_a.eax >> 8 & 0xff)) - 1;
}

/* CPU 0 is left out, so that no kind is tried twice. */
static bool stands_for_its_kind(int cpu)
{
	return cpu == 1 || (cpu && kind_of(cpu) != kind_of(cpu - 1));
}

static void cpuid_describes_each_core(void **state)
{
	for_each_cpu(cpu) {
		const struct kind *kind = kind_of(cpu);
		struct leaf leaf = leaf_of(cpu, 0xa, 0);

		assert_memory_equal(&leaf, &machine->leaf_a, sizeof(leaf));
		assert_int_equal(leaf_of(cpu, 0x1a, 0).eax, kind->leaf_1a);
		assert_int_equal(!(leaf_of(cpu, 7, 0).edx & LEAF7_EDX_HYBRID),
				 !kind->leaf_1a);
		leaf = leaf_of(cpu, 0x23, 1);
		assert_int_equal(leaf.eax, machine->leaf_23 ? kind->general : 0);
		assert_int_equal(leaf.ebx, machine->leaf_23 ? kind->fixed : 0);
	}
}

static void every_general_counter_counts(void **state)
{
	for_each_cpu(cpu) {
		uint32_t general = known ? kind_of(cpu)->general : leaf_a_general();

		check_counters(pmu_of(cpu), cpu, __builtin_popcount(general));
	}
}

static void every_fixed_counter_counts(void **state)
{
	static const struct {
		const char *terms;
		unsigned int rate;
	} events[] = {
		{ "event=0xc0", 4 },
		{ "event=0x3c", 8 },
		{ "event=0,umask=3", 3 },
		{ "event=0,umask=4", 32 },
		{ "event=0x73", 2 },
		{ "event=0x9c,umask=1", 6 },
		{ "event=0xc2,umask=2", 5 },
	};

	for_each_cpu(cpu) {
		uint32_t fixed = known ? kind_of(cpu)->fixed : machine->leaf_a.ecx;

		cpu_pin(cpu);
		for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
			struct perf_event_attr attr =
				event_attr("%s/%s/u", pmu_of(cpu), events[i].terms);
			int fd;

			if (!(fixed >> i & 1))
				continue;
			fd = open_attr(0, -1, attr);
			assert_true(lab_core_peek(cpu, MSR_FIXED_CONTROL) >> 4 * i & 2);
			assert_within(count_in_loop(fd),
				      TURNS * LOOP_LENGTH / 4 * events[i].rate, 0.01);
			close_events();
		}
	}
}

static void kinds_have_their_own_events(void **state)
{
	for_each_cpu(cpu) {
		const struct kind *kind = kind_of(cpu);
		const char *pmu = pmu_of(cpu);

		cpu_pin(cpu);
		check_rate(pmu, "event=0xa4,umask=1", kind->fixed & 0x8 ? 32 : 0);
		check_rate(pmu, "event=0x73,cmask=1", kind->fixed & 0x10 ? 1 : 0);
		if (!known || (kind->general <= 0xff && kind->fixed <= 0xf))
			continue;
		/* The second unit mask, and "equal" in place of "at least". */
		check_rate(pmu, "config=0x100000000c4", 0);
		check_rate(pmu, "config=0x10010000c0", 2);
	}
}

static void each_kind_samples_and_has_rdpmc(void **state)
{
	for_each_cpu(cpu) {
		if (!stands_for_its_kind(cpu))
			continue;
		check_overflow(pmu_of(cpu), cpu);
		check_rdpmc(open_attr(0, -1, event_attr("%s/event=0xc0/u", pmu_of(cpu))));
		close_events();
	}
}

static void moving_task_counts_on_the_pmu_of_its_cpu(void **state)
{
	int fds[CPUS];

	for_each_cpu(cpu)
		fds[cpu] = open_attr(0, -1, event_attr("%s/event=0xc0/u", pmu_of(cpu)));
	for_each_cpu(cpu) {
		cpu_pin(cpu);
		for_each_cpu(owner)
			assert_int_equal(count_in_loop(fds[owner]),
					 strcmp(pmu_of(owner), pmu_of(cpu)) ?
						 0 : TURNS * LOOP_LENGTH);
	}
}

/* The register answers at @legacy and @modern, or faults, as it should. */
static void check_addresses(int cpu, uint32_t legacy, uint32_t modern,
			    bool exists, bool in_leaf_a)
{
	bool has_modern = exists && (machine->leaf_a.eax & 0xff) >= 6;
	bool has_legacy = exists && !strstr(machine->name, "aliases=none") &&
			  (in_leaf_a || !strstr(machine->name, "aliases=leaf-a"));

	assert_int_equal(read_faults(cpu, legacy), !has_legacy);
	assert_int_equal(read_faults(cpu, modern), !has_modern);
	if (has_legacy && has_modern) {
		lab_core_poke(cpu, modern, 0x2e);
		assert_int_equal(lab_core_peek(cpu, legacy), 0x2e);
		lab_core_poke(cpu, legacy, 0);
		assert_int_equal(lab_core_peek(cpu, modern), 0);
	}
}

static void only_existing_counters_have_registers(void **state)
{
	for_each_cpu(cpu) {
		const struct kind *kind = kind_of(cpu);

		for (unsigned int i = 0; i < 10; i++) {
			bool exists = kind->general >> i & 1;
			bool listed = leaf_a_general() >> i & 1;

			check_addresses(cpu, MSR_SELECT0 + i,
					MSR_V6_SELECT0 + V6_STEP * i, exists, listed);
			check_addresses(cpu, MSR_FULL_COUNTER0 + i,
					MSR_V6_COUNTER0 + V6_STEP * i, exists, listed);
			assert_int_equal(write_faults(cpu, MSR_CONTROL, 1 << i), !exists);
		}
		for (unsigned int i = 0; i < 7; i++) {
			bool exists = kind->fixed >> i & 1;

			check_addresses(cpu, MSR_FIXED0 + i, MSR_V6_FIXED0 + V6_STEP * i,
					exists, machine->leaf_a.ecx >> i & 1);
			assert_int_equal(write_faults(cpu, MSR_FIXED_CONTROL, 2 << 4 * i),
					 !exists);
			lab_core_poke(cpu, MSR_FIXED_CONTROL, 0);
		}
	}
}

/* How many of the @general counters take @code without a complaint. */
static unsigned int accepting(int cpu, uint16_t code, uint32_t general)
{
	bool v6 = (machine->leaf_a.eax & 0xff) >= 6;
	unsigned int count = 0;

	for (unsigned int i = 0; general >> i; i++) {
		uint32_t select = v6 ? MSR_V6_SELECT0 + V6_STEP * i : MSR_SELECT0 + i;
		uint64_t complaints = lab_meter(LAB_EVERY_BOX, LAB_COMPLAINTS);

		if (!(general >> i & 1))
			continue;
		lab_core_poke(cpu, select, SELECT_USR_ENABLE | code);
		lab_core_poke(cpu, select, 0);
		count += lab_meter(LAB_EVERY_BOX, LAB_COMPLAINTS) == complaints;
	}
	return count;
}

/* A group of equal events takes every counter that the kernel allows them. */
static void constraints_are_the_kernels(void **state)
{
	static const uint16_t codes[] = {
		0x0120, 0x0148, 0x0175, 0x0275, 0x0179, 0x08a3, 0x04a4,
		0x10a4, 0x01b1, 0x02b2, 0x81d0, 0x87d0, 0x21d3, 0x01d5,
	};

	lab_allow_complaints(true);
	for_each_cpu(cpu) {
		struct perf_event_attr attr = event_attr("%s/event=0/u", pmu_of(cpu));
		uint32_t general = known ? kind_of(cpu)->general : leaf_a_general();

		cpu_pin(cpu);
		for (size_t i = 0; stands_for_its_kind(cpu) && i < ARRAY_SIZE(codes); i++) {
			unsigned int opened = 0, counting = 0;
			int fds[16] = { -1 };

			attr.config = codes[i];
			while ((fds[opened] = event_open_attr(&attr, -1, cpu, fds[0])) >= 0)
				opened++;
			lab_core_inject(cpu, codes[i], 1);
			for (unsigned int n = 0; n < opened; n++)
				counting += event_count(fds[n]);
			close_events();
			assert_int_equal(counting, accepting(cpu, codes[i], general));
			if (known)
				assert_int_equal(counting, opened);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(cpuid_describes_each_core),
		guest_test(every_general_counter_counts),
		guest_test(every_fixed_counter_counts),
		guest_test(kinds_have_their_own_events),
		guest_test(each_kind_samples_and_has_rdpmc),
		guest_test(moving_task_counts_on_the_pmu_of_its_cpu),
		guest_test(constraints_are_the_kernels),
		guest_test(only_existing_counters_have_registers),
	};

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++)
		if (!strcmp(machines[i].name, getenv("LAB_MACHINE") ?: ""))
			machine = &machines[i];
	if (!machine) {
		fputs("the test does not know this machine\n", stderr);
		return EXIT_FAILURE;
	}
	known = kernel_is("newest") || (!machine->leaf_23 && !kernel_is("5.10"));
	return cmocka_run_group_tests(tests, NULL, NULL);
}
