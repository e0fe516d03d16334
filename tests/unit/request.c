// SPDX-License-Identifier: GPL-2.0
/* Encoding configs into requests. */
#include "unit.h"

#include "lib/request.h"

#define ENABLE	BIT(22)
#define TID_EN	BIT(19)

static const struct pmubox_type unit = {
	.num_counters = 4,
	.event_mask = 0xff00ff8cffff,
	.enable = ENABLE,
	.ignored_config = BIT(17),
	.ignored_config1 = BIT(31),
	.fixed_ctr_bits = 48,
	.fixed_enable = ENABLE,
	.two_schedulers = true,
	.unconstrained = 0xe,
	.constraints = (const struct pmubox_constraint[]) {
		{ .mask = 0xffff, .first = 0x211, .last = 0x211, .counters = 2 },
		PMUBOX_CODES(0x11, 0x13, 0xf1),
		{}
	},
	.shared_regs = { { 5, 0, 16 }, { 6, 32, 8 } },
	.filters = (const struct pmubox_filter[]) {
		{ TID_EN, TID_EN, 0x1ff },
		{ 0xff, 0x35, 0xff00000000 },
		{}
	},
	.free_running = (const struct pmubox_free_running[]) {
		{ .config = 0x10ff, .count = 1 },
		{ .config = 0x20ff, .config_step = 0x100, .count = 2 },
		{}
	},
};

static const struct pmubox_type packed = {
	.num_counters = 28,
	.event_mask = 0x30,
	.selector_bits = 2,
	.counter_field = 0x1f00,
};

#define SUM(n)	((u64)(n) << 62)

static const struct pmubox_type summing = {
	.num_counters = 4,
	.event_mask = 0xffffff,
	.plain_ff = true,
	.sum_field = SUM(3),
	.addends = (const struct pmubox_addend[]) {
		{ 1, 0x10 }, { 2, 0x38 }, { 1, 0x50 }, { 1, 0x90 }, {}
	},
	.defaults = (const struct pmubox_default[]) { { 0x30000, 0xc00000, 0x70000 }, {} },
	.shared_regs = { { 8, 0, 64 }, { 16, 0, 32, true } },
	.filters = (const struct pmubox_filter[]) { { 0xff, 0x38, U64_MAX }, {} },
};

static const struct {
	const struct pmubox_type *type;
	u64 config[3];
	struct pmubox_encoding wanted;
} good[] = {
	{ &unit, { 0x0150 }, { 1, { { ENABLE | 0x0150, 0xe } } } },
	{ &unit, { 0 }, { 1, { { ENABLE, 0xe } } } },
	{ &unit, { ENABLE | BIT(17) | 0x50 }, { 1, { { ENABLE | 0x50, 0xe } } } },
	{ &unit, { 0xab0000000050 }, { 1, { { 0xab0000400050, 0xe } } } },
	{ &unit, { 0x0113 }, { 1, { { ENABLE | 0x0113, 1 } } } },
	{ &unit, { 0x0211 }, { 1, { { ENABLE | 0x0211, 2 } } } },
	{ &unit, { 0xff }, { 1, { { ENABLE, BIT(4) } } } },
	{ &unit, { 0x10ff }, { 1, { { 0, BIT(5) } } } },
	{ &unit, { 0x21ff }, { 1, { { 0, BIT(7) } } } },
	{ &unit, { 0x50, 0x1280000007 }, { 1, { { ENABLE | 0x50, 0xe } } } },
	{ &unit, { TID_EN | 0x50, 0x1200000207 },
	  { 1, { { ENABLE | TID_EN | 0x50, 0xe, 0x1ff, 7 } } } },
	{ &unit, { TID_EN | 0x35, 0x1200000007 },
	  { 1, { { ENABLE | TID_EN | 0x35, 0xe, 0xff000001ff, 0x1200000007 } } } },
	{ &unit, { 0xcf10, 0, 1 },
	  { 2, { { ENABLE | 0xcf10, 0xe }, { ENABLE | 0xcf11, 1 } } } },
	{ &packed, { 0x1b20 }, { 1, { { PMUBOX_PACKED_ENABLE | 2, BIT(27) } } } },
	{ &summing, { 0x8000ff }, { 1, { { 0x700ff, 0xf } } } },
	{ &summing, { 0x810004 }, { 1, { { 0x810004, 0xf } } } },
	{ &summing, { SUM(1) | 0x10200, 5, 6 },
	  { 3, { { 0x10210, 0xf }, { 0x10250, 0xf }, { 0x10290, 0xf } } } },
	{ &summing, { SUM(2), 5, 7 }, { 1, { { 0x70038, 0xf, U64_MAX, 5, 7 } } } },
};

static const struct {
	const struct pmubox_type *type;
	u64 config[3];
	const char *cause;
} bad[] = {
	{ &unit, { BIT(16) | 0x50 }, "config bits 0x10000" },
	{ &unit, { 0x50, BIT(16) }, "config1 bits 0x10000" },
	{ &unit, { 0x50, 0, 2 }, "config2 bits 0x2" },
	{ &unit, { 0x22ff }, "that this unit lacks" },
	{ &unit, { 0xfe, 0, 1 }, "no twin" },
	{ &packed, { 0, 0, 1 }, "config2 bits 0x1" },
	{ &packed, { 0x1c00 }, "no counter 28" },
	{ &summing, { SUM(3) }, "no sum 3" },
	{ &summing, { 0x38, 0, BIT(32) }, "config2 bits 0x100000000" },
};

static void good_configs(void **state)
{
	struct pmubox_encoding got;
	struct pmubox_reason why;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(good); i++) {
		assert_int_equal(pmubox_encode(good[i].type, good[i].config, &got, &why), 0);
		assert_int_equal(got.count, good[i].wanted.count);
		if (memcmp(got.requests, good[i].wanted.requests,
			   got.count * sizeof(*got.requests)))
			fail_msg("row %u", i);
	}
}

static void bad_configs(void **state)
{
	struct pmubox_encoding got;
	struct pmubox_reason why;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(bad); i++) {
		assert_int_equal(pmubox_encode(bad[i].type, bad[i].config, &got, &why),
				 -EINVAL);
		assert_contains(why.text, bad[i].cause);
	}
}

static void trials_share_counters_and_compare_filters(void **state)
{
	static const struct pmubox_request requests[] = {
		{ 1, 3, 0xff, 0x12 }, { 1, 3, 0xff, 0x12 },
		{ 2, 3, 0xf0f, 0x302 }, { 3, 3, 0xf00, 0x400 },
	};
	struct pmubox_trial trial = {};

	assert_true(pmubox_trial_add(&trial, &requests[0]));
	assert_true(pmubox_trial_add(&trial, &requests[1]));
	assert_true(pmubox_trial_add(&trial, &requests[2]));
	assert_false(pmubox_trial_add(&trial, &requests[3]));
	assert_true(pmubox_trial_fits(&trial, 0xf));
	assert_false(pmubox_trial_fits(&trial, 0xe));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(good_configs),
		cmocka_unit_test(bad_configs),
		cmocka_unit_test(trials_share_counters_and_compare_filters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
