// SPDX-License-Identifier: GPL-2.0
/* Counter arithmetic, at every width. */
#include "unit.h"

#include "lib/width.h"

static void steps_survive_wraps_and_junk_above_the_width(void **state)
{
	unsigned int bits, i, seed = 2;

	for (bits = 1; bits <= 64; bits++) {
		u64 mask = pmubox_mask(bits);

		assert_int_equal(mask, GENMASK_ULL(bits - 1, 0));
		assert_int_equal(pmubox_step(mask, 0, mask), 1);
		assert_int_equal(pmubox_step(1, 0, mask), mask);
		for (i = 0; i < 50; i++) {
			u64 start, step, end;

			start = random_u64(&seed) & mask;
			step = random_u64(&seed) & mask;
			end = step > mask - start ? step - (mask - start) - 1 :
						    start + step;
			end |= random_u64(&seed) & ~mask;
			assert_int_equal(pmubox_step(start, end, mask), step);
		}
	}
	assert_int_equal(pmubox_mask(0), 0);
}

static void zeroing_a_preset_counter_is_more_than_half_a_turn(void **state)
{
	unsigned int bits;

	for (bits = 2; bits <= 64; bits++) {
		u64 mask = pmubox_mask(bits);

		assert_int_equal(pmubox_preset(mask), BIT_ULL(bits - 2));
		assert_true(pmubox_step(pmubox_preset(mask), 0, mask) >
			    BIT_ULL(bits - 1));
	}
	assert_int_equal(pmubox_preset(1), 0);
}

static void floor_is_an_eighth_of_the_range_at_most(void **state)
{
	unsigned int bits;

	for (bits = 1; bits <= 64; bits++) {
		u64 floor = bits < 3 ? 0 : BIT_ULL(min(bits - 3, 30U));

		assert_int_equal(pmubox_step_floor(pmubox_mask(bits)), floor);
	}
}

static u64 period_for(unsigned int bits, u64 rate)
{
	return pmubox_poll_period(pmubox_time_for(pmubox_mask(bits), rate));
}

static void poll_comes_before_half_a_turn(void **state)
{
	static const u64 rates[] = { 1, 1000, 4000000000, BIT_ULL(38), U64_MAX };
	unsigned int bits, i;

	for (bits = 1; bits <= 64; bits++) {
		for (i = 0; i < ARRAY_SIZE(rates); i++) {
			u64 period = period_for(bits, rates[i]);

			assert_in_range(period, 0, 64ULL * NSEC_PER_SEC);
			assert_true(mul_u64_u64_div_u64(period, rates[i], NSEC_PER_SEC) <
				    BIT_ULL(bits - 1));
		}
	}
	assert_int_equal(period_for(48, BIT_ULL(38)), 64ULL * NSEC_PER_SEC);
	assert_int_equal(period_for(32, BIT_ULL(38)), 7812499);
	assert_int_equal(pmubox_time_for(U64_MAX, 1), S64_MAX);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(steps_survive_wraps_and_junk_above_the_width),
		cmocka_unit_test(zeroing_a_preset_counter_is_more_than_half_a_turn),
		cmocka_unit_test(floor_is_an_eighth_of_the_range_at_most),
		cmocka_unit_test(poll_comes_before_half_a_turn),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
