// SPDX-License-Identifier: GPL-2.0
/* Linked into every test program, so that its main() is plain cmocka. */
#include "guest.h"

/* TEST_CASES is a pattern of the cases to run or, after "!", to leave out. */
static __attribute__((__constructor__)) void configure_cmocka(void)
{
	const char *cases = getenv("TEST_CASES");

	setlinebuf(stdout);
	cmocka_set_message_output(CM_OUTPUT_TAP);
	if (cases && *cases == '!')
		cmocka_set_skip_filter(cases + 1);
	else if (cases && *cases)
		cmocka_set_test_filter(cases);
}
