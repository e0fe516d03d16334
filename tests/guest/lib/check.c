// SPDX-License-Identifier: GPL-2.0
/* Assertions that cmocka lacks. */
#include <math.h>

#include "guest.h"

void check_within(double value, double expected, double percent,
		  const char *file, int line)
{
	_assert_true(fabs(value - expected) <= fabs(expected) * percent / 100,
		     text("%.12g is not within %g%% of %.12g", value, percent,
			  expected),
		     file, line);
}

void check_contains(const char *string, const char *part, const char *file,
		    int line)
{
	if (!strstr(string, part))
		_assert_true(false, text("no \"%s\" in:\n%s", part, string),
			     file, line);
}
