// SPDX-License-Identifier: GPL-2.0
/*
 * What each family's tables leave in the kernel, and take away again.
 *
 * lab-all: --kernel debug --machine spr,small
 * lab: --machine {skx|icx|skl}
 * lab-all: --kernel debug --machine @xeons,small
 * lab-all: --kernel debug --machine {@desktops|dmr}
 */
#include "guest.h"

/* A list with no end shows as a sanitizer's report, or as a failed read. */
static void every_file_can_be_read(void **state)
{
	assert_true(atoi(shell("set -e; find /sys/devices/uncore_* /sys/devices/socket_* "
			       "-name power -prune -o -type f -exec cat {} + "
			       ">/tmp/files; wc -l </tmp/files")) > 100);
}

static void unloading_returns_all_that_was_held(void **state)
{
	struct holdings before, loaded;

	use_driver("none");
	before = holdings_now();
	use_driver("pmubox");
	loaded = holdings_now();
	assert_memory_not_equal(&loaded, &before, sizeof(before));
	use_driver("none");
	assert_holdings(before);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(every_file_can_be_read),
		guest_test(unloading_returns_all_that_was_held),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
