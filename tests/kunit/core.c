// SPDX-License-Identifier: GPL-2.0
/* The core PMU's description from CPUID, and the encoding of its events. */
#include <kunit/test.h>

/* Compiled in, as the module exports none of it. */
#include "core/encode.c"
#include "core/intel.c"
#include "core/models.c"

#define SKYLAKE		0x55
#define ICE_LAKE	0x6a
#define SAPPHIRE	0x8f
#define UNKNOWN		0xfe

#define FIXED(i)	BIT_ULL(CORE_FIXED + (i))

static const struct core_intel_id version4 = {
	.eax = 0x07300404,
	.edx = 0x603,
};

static const struct core_intel_id version5 = {
	.eax = 0x08300805,
	.ecx = 0xf,
	.edx = 0x8604,
	.full_width = true,
};

static struct core_hardware pmu;
static struct pmubox_reason reason;

static int describe(struct core_intel_id id, unsigned int model)
{
	id.family = 6;
	id.model = model;
	return core_describe_intel(&pmu, &id, &reason);
}

static bool has_event(const char *name)
{
	const struct pmubox_named_event *event;

	for (event = pmu.type.events; event->name; event++)
		if (!strcmp(event->name, name))
			return true;
	return false;
}

static void reads_version_4(struct kunit *test)
{
	KUNIT_ASSERT_EQ(test, describe(version4, SKYLAKE), 0);
	KUNIT_EXPECT_EQ(test, pmu.counters, 0x70000000fULL);
	KUNIT_EXPECT_EQ(test, pmu.type.perf_ctr_bits, 48);
	KUNIT_EXPECT_EQ(test, pmu.type.fixed_ctr_bits, 48);
	KUNIT_EXPECT_EQ(test, pmu.type.perf_ctr, 0xc1);
	KUNIT_EXPECT_EQ(test, pmu.write_bits, 32);
	KUNIT_EXPECT_TRUE(test, pmu.any_thread);
	KUNIT_EXPECT_TRUE(test, has_event("arch_branch_misses"));
	KUNIT_EXPECT_FALSE(test, has_event("arch_topdown_slots"));
	KUNIT_EXPECT_FALSE(test, has_event("fixed_topdown_slots"));
}

static void reads_version_5(struct kunit *test)
{
	struct core_intel_id id = version5;

	/* No LLC references, and fixed counters 0, 1 and 3. */
	id.ebx = BIT(3);
	id.ecx = BIT(3) | BIT(6);
	id.edx = 0x8602;
	KUNIT_ASSERT_EQ(test, describe(id, SAPPHIRE), 0);
	KUNIT_EXPECT_EQ(test, pmu.counters, 0xb000000ffULL);
	KUNIT_EXPECT_EQ(test, pmu.type.perf_ctr, 0x4c1);
	KUNIT_EXPECT_EQ(test, pmu.write_bits, 48);
	KUNIT_EXPECT_FALSE(test, pmu.any_thread);
	KUNIT_EXPECT_FALSE(test, has_event("arch_llc_references"));
	KUNIT_EXPECT_TRUE(test, has_event("arch_llc_misses"));
	KUNIT_EXPECT_FALSE(test, has_event("fixed_ref_cycles"));
	KUNIT_EXPECT_TRUE(test, has_event("fixed_topdown_slots"));
}

static void leaves_out_counters_that_cannot_be_used(struct kunit *test)
{
	struct core_intel_id id = version4;

	id.eax = 0x0730ff04;
	id.edx = 0x61f;
	id.force_abort = true;
	KUNIT_ASSERT_EQ(test, describe(id, SKYLAKE), 0);
	KUNIT_EXPECT_EQ(test, pmu.counters, 0xf000000f7ULL);
}

static void refuses_other_cpus(struct kunit *test)
{
	static const struct {
		struct core_intel_id id;
		const char *cause;
	} cases[] = {
		{ { .eax = 0x08300807 }, "version 7" },
		{ { .eax = 0x07280201 }, "no architectural" },
		{ { .eax = 0 }, "no architectural" },
		{ { .eax = 0x07300004 }, "no usable" },
		{ { .eax = 0x07000404 }, "no usable" },
		{ { .eax = 0x07410404 }, "no usable" },
		{ { .eax = 0x07300404, .edx = 3 }, "no usable" },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		KUNIT_EXPECT_EQ(test, describe(cases[i].id, SAPPHIRE), -ENODEV);
		KUNIT_EXPECT_NOT_NULL(test, strstr(reason.text, cases[i].cause));
	}
}

static void knows_each_cores_constraints(struct kunit *test)
{
	static const struct {
		u8 model;
		u64 config;
		u64 counters;	/* 0 if it needs an extra MSR */
	} cases[] = {
		{ SKYLAKE, 0x01c0, 0x2 },
		{ SKYLAKE, 0x0a8001c0, 0xd },
		{ SKYLAKE, 0x01d3, 0xf },
		{ SKYLAKE, 0x0148, 0xff },
		{ SKYLAKE, 0x01b7, 0 },
		{ ICE_LAKE, 0x0148, 0xf },
		{ ICE_LAKE, 0x08a3, 0xf },
		{ ICE_LAKE, 0x14a3, 0xff },
		{ ICE_LAKE, 0x01bb, 0 },
		{ SAPPHIRE, 0x412e, 0xff },
		{ SAPPHIRE, 0x018f, 0xf },
		{ SAPPHIRE, 0x019c, 0xff },
		{ SAPPHIRE, 0x0ca3, 0xf },
		{ SAPPHIRE, 0x08a4, 0x1 },
		{ SAPPHIRE, 0x01b7, 0xff },
		{ SAPPHIRE, 0x012a, 0 },
		{ SAPPHIRE, 0x04c2, 0 },
		{ SAPPHIRE, 0x00c0, 0xff | FIXED(0) },
		{ SAPPHIRE, 0x003c, 0xff | FIXED(1) },
		{ SAPPHIRE, 0x0100003c, 0xff },
		{ SAPPHIRE, 0x013c, 0xff },
		{ SAPPHIRE, 0x0300, FIXED(2) },
		{ SAPPHIRE, 0x00c0 | 0x30ULL << 32, 0x30 },
		{ UNKNOWN, 0x019c, 0xf },
		{ UNKNOWN, 0x00c4, 0xff },
		{ UNKNOWN, 0x012a, 0 },
	};
	struct perf_event_attr attr = {};
	struct core_request request;
	unsigned int i;
	int error;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		KUNIT_ASSERT_EQ(test, describe(version5, cases[i].model), 0);
		attr.config = cases[i].config;
		request.counters = 0;
		error = core_encode(&pmu, &attr, &request, &reason);
		if (!cases[i].counters)
			KUNIT_EXPECT_EQ_MSG(test, error, -EOPNOTSUPP, "row %u", i);
		KUNIT_EXPECT_EQ_MSG(test, request.counters, cases[i].counters,
				    "row %u", i);
	}
}

/* The layout is a released interface, so it is spelled out here. */
static void decodes_every_field(struct kunit *test)
{
	struct perf_event_attr attr = {
		.config = 0x1234580312ac412eULL,
		.config1 = 0x89abcdef01234567ULL,
		.config2 = 0x8001400276543210ULL,
		.sample_period = 1000,
		.sample_type = PERF_SAMPLE_RAW,
		.exclude_user = 1,
	};
	struct core_request request;

	KUNIT_ASSERT_EQ(test, describe(version4, SKYLAKE), 0);
	KUNIT_ASSERT_EQ(test, core_encode(&pmu, &attr, &request, &reason), 0);
	KUNIT_EXPECT_EQ(test, request.select, 0x12ae412e);
	KUNIT_EXPECT_EQ(test, request.counters, 0x3);
	KUNIT_EXPECT_TRUE(test, request.notify);
	KUNIT_EXPECT_EQ(test, request.set, 5);
	KUNIT_EXPECT_EQ(test, request.switch_after, 0x1234);
	KUNIT_EXPECT_EQ(test, request.long_period, 0x01234567);
	KUNIT_EXPECT_EQ(test, request.random_mask, 0x89abcdef);
	KUNIT_EXPECT_EQ(test, request.random_seed, 0x76543210);
	KUNIT_EXPECT_EQ(test, request.record, 0x4002);
	KUNIT_EXPECT_EQ(test, request.reset, 0x8001);
}

static struct kunit_case core_cases[] = {
	KUNIT_CASE(reads_version_4),
	KUNIT_CASE(reads_version_5),
	KUNIT_CASE(leaves_out_counters_that_cannot_be_used),
	KUNIT_CASE(refuses_other_cpus),
	KUNIT_CASE(knows_each_cores_constraints),
	KUNIT_CASE(decodes_every_field),
	{}
};

static struct kunit_suite core_suite = {
	.name = "pmubox-core",
	.test_cases = core_cases,
};

kunit_test_suite(core_suite);
