// SPDX-License-Identifier: GPL-2.0
/* What the core PMU's encoder makes of an event, on CPUs that the lab lacks. */
#include <errno.h>
#include <string.h>

#include "core_encoder.h"

#define CODES 0x10000

/* Each row is the whole of what Linux gives an extra register on that model. */
static const struct {
	u8 model;
	u16 codes[8];
} extra[] = {
	{ 0x17 },
	{ 0x1a, { 0x01b7, 0x100b } },
	{ 0x2c, { 0x01b7, 0x01bb, 0x100b } },
	{ 0x2d, { 0x01b7, 0x01bb, 0x01cd } },
	{ 0x3e, { 0x01b7, 0x01bb, 0x01cd } },
	{ 0x3f, { 0x01b7, 0x01bb, 0x01cd } },
	{ 0x4f, { 0x01b7, 0x01bb, 0x01cd } },
	{ 0x55, { 0x01b7, 0x01bb, 0x01cd, 0x01c6 } },
	{ 0x6a, { 0x01b7, 0x01bb, 0x01cd, 0x01c6 } },
	{ 0x8f, { 0x012a, 0x012b, 0x01cd, 0x01c6, 0x40ad, 0x04c2 } },
	{ 0x97, { 0x012a, 0x012b, 0x01cd, 0x01c6, 0x40ad, 0x04c2 } },
	{ 0xad, { 0x012a, 0x012b, 0x01cd, 0x02c6, 0x03c6, 0x40ad, 0x04c2 } },
	{ 0x1c },
	{ 0x57, { 0x01b7, 0x02b7 } },
	{ 0x86, { 0x01b7, 0x02b7 } },
	{ 0xbe, { 0x01b7, 0x02b7, 0x05d0 } },
	{ 0xaf, { 0x01b7, 0x02b7, 0x05d0, 0x0127, 0x0227 } },
	{ 0xdd, { 0x01b7, 0x02b7, 0x05d0, 0x0127, 0x0227 } },
};

/* The same for hybrid CPUs, by the type of core. */
static const struct {
	u8 family;
	u8 model;
	u8 type;
	u16 codes[18];
} hybrid_extra[] = {
	{ 6, 0x97, 0x40, { 0x012a, 0x012b, 0x01cd, 0x01c6, 0x40ad, 0x04c2 } },
	{ 6, 0x97, 0x20, { 0x01b7, 0x02b7, 0x05d0 } },
	{ 6, 0xaa, 0x40, { 0x012a, 0x012b, 0x01cd, 0x02c6, 0x03c6, 0x40ad, 0x04c2 } },
	{ 6, 0xaa, 0x20, { 0x01b7, 0x02b7, 0x05d0, 0x0127, 0x0227 } },
	{ 6, 0xcc, 0x40, { 0x012a, 0x012b, 0x01cd, 0x02c6, 0x03c6, 0x40ad, 0x04c2 } },
	{ 6, 0xcc, 0x20, { 0x01b7, 0x02b7, 0x05d0, 0x0127, 0x0227 } },
	{ 18, 0x01, 0x40, { 0x012a, 0x022a, 0x042a, 0x082a, 0x014f, 0x024f, 0x044f, 0x084f, 0x01d6,
			    0x02d6, 0x04d6, 0x08d6, 0x01cd, 0x02c6, 0x03c6, 0x40ad, 0x04c2 } },
	{ 18, 0x01, 0x20, { 0x01b7, 0x02b7, 0x04b7, 0x08b7, 0x05d0, 0x0127, 0x0227 } },
};

static bool is_among(const u16 *codes, unsigned int code)
{
	while (*codes && *codes != code)
		codes++;
	return *codes;
}

static void expect(bool refused, unsigned int family, unsigned int model,
		   u64 config)
{
	struct encoded result = encode_on(family, model, config);

	if (result.error != (refused ? -EOPNOTSUPP : 0))
		fail_msg("model %#x %s %#06llx", model,
			 result.error ? "refuses" : "accepts", config);
	if (refused)
		assert_non_null(strstr(result.why.text, "MSR"));
}

static void just_the_events_with_an_extra_msr_are_refused(void **state)
{
	for (size_t i = 0; i < sizeof(extra) / sizeof(*extra); i++)
		for (unsigned int code = 0; code < CODES; code++)
			if (code & 0xff)
				expect(is_among(extra[i].codes, code), 6,
				       extra[i].model, code);
}

static void no_other_field_hides_such_an_event(void **state)
{
	expect(true, 6, 0xad, 0x03c6 | PMUBOX_CORE_EDGE | PMUBOX_CORE_CMASK);
	expect(true, 6, 0xaf, 0x05d0 | PMUBOX_CORE_INV);
	expect(true, 19, 1, 0x082a | PMUBOX_CORE_INV);
}

static void unknown_core_takes_other_events(void **state)
{
	assert_int_equal(encode_on(6, UNKNOWN_MODEL, 0x019c).request.counters,
			 0xf);
	assert_int_equal(encode_on(6, UNKNOWN_MODEL, 0x00c4).request.counters,
			 0xff);
}

static void unknown_core_never_takes_what_another_refuses(void **state)
{
	for (unsigned int model = 0; model <= 0xff; model++) {
		const u16 *code = core_find_model(6, model, 0, false)->extra_msr;

		for (; code && *code; code++)
			expect(true, 6, UNKNOWN_MODEL, *code);
	}
	for (size_t i = 0; i < ARRAY_SIZE(hybrid_extra); i++)
		for (const u16 *code = hybrid_extra[i].codes; *code; code++)
			expect(true, 6, UNKNOWN_MODEL, *code);
}

static void each_kind_of_core_refuses_its_own(void **state)
{
	for (size_t i = 0; i < ARRAY_SIZE(hybrid_extra); i++) {
		const typeof(*hybrid_extra) *row = &hybrid_extra[i];

		for (unsigned int code = 0; code < CODES; code++) {
			int error = encode_on_core(row->family, row->model, row->type << 24,
						   code).error;

			if (code & 0xff && error != (is_among(row->codes, code) ? -EOPNOTSUPP : 0))
				fail_msg("row %zu gives %d for %#06x", i, error, code);
		}
	}
}

static void older_cores_keep_events_on_their_counters(void **state)
{
	assert_int_equal(encode_on(6, 0x1a, 0x0151).request.counters, 0x3);
	assert_int_equal(encode_on(6, 0x2c, 0x0160).request.counters, 0x1);
	assert_int_equal(encode_on(6, 0x2d, 0x06a3).request.counters, 0x4);
	assert_int_equal(encode_on(6, 0x3f, 0x0148).request.counters, 0x4);
	assert_int_equal(encode_on(6, 0x4f, 0x0ca3).request.counters, 0x4);
	assert_int_equal(encode_on(6, 0x4f, 0x06a3).request.counters, 0xf);
	assert_int_equal(encode_on(6, 0x4f, 0x023c).request.counters, 0xf);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(just_the_events_with_an_extra_msr_are_refused),
		cmocka_unit_test(no_other_field_hides_such_an_event),
		cmocka_unit_test(unknown_core_takes_other_events),
		cmocka_unit_test(unknown_core_never_takes_what_another_refuses),
		cmocka_unit_test(each_kind_of_core_refuses_its_own),
		cmocka_unit_test(older_cores_keep_events_on_their_counters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
