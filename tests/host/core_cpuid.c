// SPDX-License-Identifier: GPL-2.0
/*
 * The counters that the core PMU finds on real CPUs.  The CPUID values are those
 * of the dumps at https://github.com/InstLatx64/InstLatx64, each distinct set
 * once.  Some were made under a hypervisor, which the driver does not ask about.
 */
#include <errno.h>
#include <linux/perf_event.h>

#include "core/amd.h"
#include "core_encoder.h"

#define COUNTERS(general, fixed) ((general) | (u64)(fixed) << CORE_FIXED)

/* EAX of leaf 0x1A, with the native ids of Intel's model map. */
#define BIG(id) (0x40000000 | (id))
#define SMALL(id) (0x20000000 | (id))

#define LEAF_A(a, b, c, d) .eax = (a), .ebx = (b), .ecx = (c), .edx = (d)
#define SKYLAKE_4 LEAF_A(0x07300404, 0, 0, 0x603)
#define SKYLAKE_8 LEAF_A(0x07300804, 0, 0, 0x603)
#define ICE_LAKE LEAF_A(0x08300805, 0, 0xf, 0x8604)
#define GRACEMONT LEAF_A(0x07300605, 0, 7, 0x8603)
#define LAKEFIELD LEAF_A(0x07300405, 4, 7, 0x8603), .hybrid = true
#define METEOR_LAKE LEAF_A(0x07300805, 0, 7, 0x8603), .hybrid = true
#define LUNAR_LAKE LEAF_A(0x0d300806, 0x280, 7, 0x8603), .hybrid = true

/* A hybrid CPU has a row for each kind of core. */
static const struct intel_row {
	u8 models[12];
	struct core_intel_id id;
	u64 counters;
	enum core_kind kind;
	const char *rules;
} intel[] = {
	{ { 0x4e, 0x55, 0x5c, 0x5e, 0x5f, 0x66, 0x8e, 0x9e, 0xa5, 0xa6 },
	  { SKYLAKE_4 }, COUNTERS(0xf, 7) },
	{ { 0x55, 0x5e, 0x9e }, { SKYLAKE_8 }, COUNTERS(0xff, 7) },
	{ { 0x55, 0x5e, 0x8e, 0x9e }, { SKYLAKE_4, .force_abort = true }, COUNTERS(0x7, 7) },
	{ { 0x9e }, { SKYLAKE_8, .force_abort = true }, COUNTERS(0xf7, 7) },
	{ { 0x4f, 0x56 }, { LEAF_A(0x07300403, 0, 0, 0x603) }, COUNTERS(0xf, 7) },
	{ { 0x57, 0x75 }, { LEAF_A(0x07280203, 0, 0, 0x503) }, COUNTERS(0x3, 7) },
	{ { 0x5a, 0x5d }, { LEAF_A(0x07280203, 0, 0, 0x4503) }, COUNTERS(0x3, 7) },
	{ { 0x7a }, { LEAF_A(0x07300404, 0, 0, 0x8603) }, COUNTERS(0xf, 7) },
	{ { 0x96, 0x9c }, { LEAF_A(0x07300405, 0, 7, 0x8603) }, COUNTERS(0xf, 7) },
	{ { 0xbe }, { GRACEMONT }, COUNTERS(0x3f, 7) },
	{ { 0x6a, 0x6c, 0x7e, 0x8c, 0x8d, 0x8f, 0x97, 0xa7, 0xb7, 0xcf, 0xd7 },
	  { ICE_LAKE }, COUNTERS(0xff, 0xf) },
	{ { 0xa7 }, { LEAF_A(0x08300805, 0, 0, 0x604) }, COUNTERS(0xff, 0xf) },
	{ { 0xad }, { ICE_LAKE, .general = 0xff, .fixed = 0xf }, COUNTERS(0xff, 0xf) },

	{ { 0x8a }, { LAKEFIELD, .core_type = BIG(0) },
	  COUNTERS(0xf, 7), CORE_MAIN, "Ice Lake" },
	{ { 0x8a }, { LAKEFIELD, .core_type = SMALL(0) },
	  COUNTERS(0xf, 7), CORE_ATOM, "Tremont" },
	{ { 0x97, 0x9a, 0xb7, 0xba, 0xbf }, { GRACEMONT, .hybrid = true, .core_type = BIG(1) },
	  COUNTERS(0xff, 0xf), CORE_MAIN, "Golden Cove" },
	{ { 0x97, 0x9a, 0xb7, 0xba, 0xbf }, { GRACEMONT, .hybrid = true, .core_type = SMALL(1) },
	  COUNTERS(0x3f, 7), CORE_ATOM, "Gracemont" },
	{ { 0x97, 0xba }, { ICE_LAKE, .hybrid = true, .core_type = BIG(1) },
	  COUNTERS(0xff, 0xf), CORE_MAIN, "Golden Cove" },
	{ { 0xaa, 0xb5 }, { METEOR_LAKE, .core_type = BIG(2), .general = 0xff, .fixed = 0xf },
	  COUNTERS(0xff, 0xf), CORE_MAIN, "Redwood Cove" },
	{ { 0xaa, 0xb5 }, { METEOR_LAKE, .core_type = SMALL(2), .general = 0xff, .fixed = 7 },
	  COUNTERS(0xff, 7), CORE_ATOM, "Crestmont" },
	{ { 0xc5 }, { METEOR_LAKE, .core_type = BIG(3), .general = 0x3ff, .fixed = 0xf },
	  COUNTERS(0x3ff, 0xf), CORE_MAIN, "Lion" },
	{ { 0xc5 }, { METEOR_LAKE, .core_type = SMALL(3), .general = 0xff, .fixed = 0x77 },
	  COUNTERS(0xff, 0x77), CORE_ATOM, "Crestmont" },
	{ { 0xc5 }, { METEOR_LAKE, .core_type = SMALL(2), .general = 0xff, .fixed = 7 },
	  COUNTERS(0xff, 7), CORE_LOW_POWER, "Crestmont" },
	{ { 0xbd, 0xc6, 0xcc, 0xd5 },
	  { LUNAR_LAKE, .core_type = BIG(3), .general = 0x3ff, .fixed = 0xf },
	  COUNTERS(0x3ff, 0xf), CORE_MAIN, "Lion" },
	{ { 0xbd, 0xc6, 0xcc, 0xd5 },
	  { LUNAR_LAKE, .core_type = SMALL(3), .general = 0xff, .fixed = 0x77 },
	  COUNTERS(0xff, 0x77), CORE_ATOM, "Crestmont" },
};

/* Bits 28:23 of ECX in leaf 0x80000001. */
#define FEATURES(bits) ((bits) << 23)

static const struct {
	struct core_amd_id id;
	unsigned int version; /* 0 if it is refused */
} amd[] = {
	{ { 0x17, FEATURES(0) } },
	{ { 0x17, FEATURES(0x2b) }, 1 },
	{ { 0x18, FEATURES(0x2b) }, 1 },
	{ { 0x19, FEATURES(0x2b) }, 1 },
	{ { 0x19, FEATURES(0x2b), 3, 0x081106 }, 2 },
	{ { 0x19, FEATURES(0x2b), 3, 0x084106 }, 2 },
	{ { 0x19, FEATURES(0x2b), 3, 0x104106 }, 2 },
	{ { 0x19, FEATURES(0x2b), 3, 0x204106 }, 2 },
	{ { 0x19, FEATURES(0x2b), 7, 0x044106 }, 2 },
	{ { 0x19, FEATURES(0x2b), 7, 0x081106 }, 2 },
	{ { 0x19, FEATURES(0x2b), 7, 0x084106 }, 2 },
	{ { 0x19, FEATURES(0x2b), 7, 0x101106 }, 2 },
	{ { 0x19, FEATURES(0x2b), 7, 0x304106 }, 2 },
	{ { 0x1a, FEATURES(0x2b), 7, 0x084106 }, 2 },
	{ { 0x1a, FEATURES(0x2b), 7, 0x102106 }, 2 },
	{ { 0x1a, FEATURES(0x2b), 7, 0x104106 }, 2 },
	{ { 0x1a, FEATURES(0x2b), 7, 0x204106 }, 2 },
	{ { 0x1a, FEATURES(0x2b), 7, 0x304106 }, 2 },
	{ { 0x1a, FEATURES(0x2b), 7, 0x402106 }, 2 },
};

static struct core_hardware hw;
static struct core_request request;
static struct pmubox_reason why;

static int describe(struct core_intel_id id, unsigned int model)
{
	id.family = 6;
	id.model = model;
	return core_describe_intel(&hw, &id, &why);
}

static int encode(u64 config)
{
	const struct perf_event_attr attr = { .config = config };

	return core_encode(&hw, &attr, &request, &why);
}

static unsigned int events_named(const char *prefix)
{
	unsigned int count = 0;

	for (const struct pmubox_named_event *event = hw.type.events; event->name; event++)
		count += !strncmp(event->name, prefix, strlen(prefix));
	return count;
}

static void check_intel(const struct intel_row *row, unsigned int model)
{
	unsigned int bits = row->id.eax == 0x07280203 ? 40 : 48;
	bool version_6 = row->id.eax == 0x0d300806;

	if (describe(row->id, model) || hw.counters != row->counters || hw.kind != row->kind)
		fail_msg("row %td, model %#x: counters %#llx of kind %d; %s", row - intel, model,
			 hw.counters, hw.kind, why.text);
	assert_int_equal(hw.type.perf_ctr_bits, bits);
	assert_int_equal(hw.type.fixed_ctr_bits, bits);
	assert_int_equal(hw.type.event_ctl, version_6 ? 0x1901 : 0x186);
	assert_int_equal(hw.reservation, 0x186);
	assert_int_equal(hw.reservation_in_doubt, version_6);
	assert_int_equal(events_named("fixed_"), hweight64(row->counters >> CORE_FIXED));
	assert_int_equal(events_named("arch_ref_cycles"), model != 0x8a);
	if (row->rules)
		assert_non_null(strstr(hw.model->name, row->rules));

	/* The last level's misses go on every general counter. */
	assert_int_equal(encode(0x412e), 0);
	assert_int_equal(request.counters, (u32)row->counters);
}

static void each_intel_cpu_gets_its_counters(void **state)
{
	for (size_t i = 0; i < ARRAY_SIZE(intel); i++)
		for (const u8 *model = intel[i].models; *model; model++)
			check_intel(&intel[i], *model);
}

static void each_amd_cpu_gets_its_counters_or_a_reason(void **state)
{
	for (size_t i = 0; i < ARRAY_SIZE(amd); i++) {
		int error = core_describe_amd(&hw, &amd[i].id, &why);

		assert_int_equal(error, amd[i].version ? 0 : -ENODEV);
		if (error) {
			assert_non_null(strstr(why.text, "no PERF_CTL registers"));
			continue;
		}
		assert_int_equal(hw.counters, 0x3f);
		assert_int_equal(hw.type.perf_ctr_bits, 48);
		assert_int_equal(hw.version, amd[i].version);
		assert_int_equal(hw.type.global_ctl, amd[i].version == 2 ? 0xc0000301 : 0);
		assert_int_equal(events_named("arch_"), amd[i].version == 2 ? 5 : 4);
	}
}

static void other_cpus_are_refused_with_the_reason(void **state)
{
	const struct core_amd_id bulldozer = { 0x15, FEATURES(0x2b) };
	const struct core_amd_id none = { 0x19, FEATURES(0x2b), 1, 0x4100 };

	assert_int_equal(core_describe_amd(&hw, &bulldozer, &why), -ENODEV);
	assert_non_null(strstr(why.text, "older than Zen"));
	assert_int_equal(core_describe_amd(&hw, &none, &why), -ENODEV);
	assert_non_null(strstr(why.text, "no usable counters"));
	assert_int_equal(describe((struct core_intel_id){ .eax = 0x08300807 }, 0xcc), -ENODEV);
	assert_non_null(strstr(why.text, "version 7"));
}

static void hybrid_cpu_that_hides_its_kind_gets_the_cautious_rules(void **state)
{
	assert_int_equal(describe((struct core_intel_id){ GRACEMONT, .hybrid = true }, 0x97), 0);
	assert_int_equal(hw.kind, CORE_MAIN);
	assert_null(hw.model->name);
	assert_int_equal(hw.counters, COUNTERS(0x3f, 7));
}

static void small_cores_alone_keep_the_released_name(void **state)
{
	const struct core_intel_id id = { GRACEMONT, .core_type = SMALL(1) };

	assert_int_equal(describe(id, 0xbe), 0);
	assert_int_equal(hw.kind, CORE_MAIN);
}

static void masks_may_have_gaps_and_more_than_we_take(void **state)
{
	const struct core_intel_id id = {
		LUNAR_LAKE, .core_type = SMALL(3), .general = 0xfff5, .fixed = 0xf5,
	};

	assert_int_equal(describe(id, 0xbd), 0);
	assert_int_equal(hw.counters, COUNTERS(0x3f5, 0x75));
	assert_int_equal(encode(0x0200), -EINVAL);
	assert_int_equal(encode(0x0700), 0);
	assert_int_equal(request.counters, COUNTERS(0, 0x40));
}

static void amd_events_have_twelve_bits(void **state)
{
	const struct core_amd_id five = { 0x19, FEATURES(0x2b), 1, 5 };

	assert_int_equal(core_describe_amd(&hw, &five, &why), 0);
	assert_int_equal(encode(0x6100000120), 0);
	assert_int_equal(request.select, 0x100030120);
	assert_int_equal(request.counters, 0x6);

	/* No fixed counter is meant. */
	assert_int_equal(encode(0x0100), 0);
	assert_int_equal(request.counters, 0x1f);

	/* Counter 4 has no neighbour here. */
	assert_int_equal(encode(0xff03), 0);
	assert_true(request.pair);
	assert_int_equal(request.counters, 0x5);
	assert_int_equal(encode(0x10000ff03), 0);
	assert_false(request.pair);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_intel_cpu_gets_its_counters),
		cmocka_unit_test(each_amd_cpu_gets_its_counters_or_a_reason),
		cmocka_unit_test(other_cpus_are_refused_with_the_reason),
		cmocka_unit_test(hybrid_cpu_that_hides_its_kind_gets_the_cautious_rules),
		cmocka_unit_test(small_cores_alone_keep_the_released_name),
		cmocka_unit_test(masks_may_have_gaps_and_more_than_we_take),
		cmocka_unit_test(amd_events_have_twelve_bits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
