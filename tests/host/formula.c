// SPDX-License-Identifier: GPL-2.0
/* Formulas and suggestions, at their edges. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "cli/util/alloc.h"
#include "cli/util/formula.h"
#include "cli/util/suggest.h"

#include <cmocka.h>

static const char *const names[] = { "a", "b", "zero", "unknown", "sum" };
static const double values[] = { 6, 4, 0, NAN, 10 };

static double value_of(const char *text)
{
	char *error = NULL;
	struct formula *formula = formula_parse(text, names, ARRAY_SIZE(names), &error);
	double value;

	if (!formula)
		fail_msg("%s: %s", text, error);
	value = formula_evaluate(formula, values);
	formula_free(formula);
	return value;
}

static void assert_refused(const char *text, const char *cause)
{
	auto_char *error = NULL;

	if (formula_parse(text, names, ARRAY_SIZE(names), &error) || !strstr(error, cause))
		fail_msg("%s: %s", text, error ?: "is taken");
}

static void arithmetic_is_as_in_python(void **state)
{
	assert_true(value_of("a - b - 1") == 1);
	assert_true(value_of("a / b / 2") == 0.75);
	assert_true(value_of("-a + b * (sum - 8)") == 2);
	assert_true(value_of("1e9 * a / 2E+9 + .5 + 25e-2") == 3.75);
	assert_true(value_of(" max ( a, b, 1 )\n+ min(a, b)") == 10);
}

static void undefined_is_never_a_number(void **state)
{
	assert_true(isnan(value_of("a / zero")));
	assert_true(isnan(value_of("zero / zero")));
	assert_true(isnan(value_of("a / (b / zero)")));
	assert_true(isnan(value_of("min(a, b / zero)")));
	assert_true(isnan(value_of("max(a, unknown)")));
	assert_true(isnan(value_of("1e308 * a * b")));
	assert_true(value_of("zero / a") == 0);
}

static void the_rest_is_refused_with_its_cause(void **state)
{
	static const char *const malformed[] = {
		"", " ", "a +", "(a", "a)", "a b", "1 000", "a ** 2", "a // b", "0x10", "1e", "2a",
		"1.2.3", "max()", "(1,000)", "1e999",
	};

	for (size_t i = 0; i < ARRAY_SIZE(malformed); i++)
		assert_refused(malformed[i], "is malformed");
	assert_refused("a if b else 0", "has a condition");
	assert_refused("a ^ 2", "has '^'");
	assert_refused("a = 1", "has '='");
	assert_refused("a * 1,5", "has a comma");
	assert_refused("sqrt(a)", "calls 'sqrt'");
	assert_refused("_pi", "unknown name '_pi'");
	assert_refused("A", "unknown name 'A'");
}

static void limits_are_those_of_the_manual(void **state)
{
	auto_char *longest = xasprintf("%1024s", "a"), *longer = xasprintf("%1025s", "a");
	auto_char *deep = xstrdup("a"), *error = NULL;
	const char *many[65] = {};

	assert_true(value_of(longest) == 6);
	assert_refused(longer, "limit of 1024 bytes");
	for (int depth = 1; depth <= 33; depth++) {
		auto_char *inner = deep;

		assert_true(value_of(inner) == 6);
		deep = xasprintf("(%s)", inner);
	}
	assert_refused(deep, "limit of 32");
	assert_null(formula_parse("1", many, ARRAY_SIZE(many), &error));
	assert_non_null(strstr(error, "limit of 64 names"));
}

static void assert_suggests(const char *word, const char *name)
{
	static const char *const known[] = {
		"claims", "claim", "top", "UNC_M.RD", "a\033bcd", NULL
	};
	auto_char *expected = name ? xasprintf("; did you mean '%s'?", name) : NULL;
	auto_char *hint = did_you_mean(word, known);

	assert_string_equal(hint, expected ?: "");
}

static void only_a_near_name_is_suggested(void **state)
{
	auto_char *huge = xasprintf("%100000s", "top");

	assert_suggests("tpo", "top");
	assert_suggests("cliam", "claim");
	assert_suggests("cliams", "claims");
	assert_suggests("unc_m_rd", "UNC_M.RD");
	assert_suggests("cla", "claim");
	assert_suggests("abcd", "a\\x1bbcd");
	assert_suggests("tar", NULL);
	assert_suggests("", NULL);
	assert_suggests(huge, NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(arithmetic_is_as_in_python),
		cmocka_unit_test(undefined_is_never_a_number),
		cmocka_unit_test(the_rest_is_refused_with_its_cause),
		cmocka_unit_test(limits_are_those_of_the_manual),
		cmocka_unit_test(only_a_near_name_is_suggested),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
