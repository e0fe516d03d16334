// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>

#include "failing.h"
#include "internal.h"

#define MODULES_START "0xffffffffa0000000"
#define MODULES_END "0xffffffffff000000"
#define PAST_ALL 1000000

static void set(const char *fault, const char *name, const char *value)
{
	file_write(text("/sys/kernel/debug/%s/%s", fault, name), "%s", value);
}

/* kmemleak allocates a record for each allocation, and has a reserve. */
static void spare_kmemleak(void)
{
	static bool done;
	const char *symbols;

	if (done)
		return;
	symbols = shell("grep -m1 -A2 ' __alloc_object$' /proc/kallsyms");
	set("failslab", "reject-start", text("0x%.16s", symbols));
	set("failslab", "reject-end", text("0x%.16s", strchr(symbols, '\n') + 1));
	done = true;
}

static void aim_at_modules(unsigned int depth)
{
	static const char *const faults[] = { "failslab", "fail_usercopy" };

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		set(faults[i], "verbose", "0");
		set(faults[i], "require-start", MODULES_START);
		set(faults[i], "require-end", MODULES_END);
		set(faults[i], "stacktrace-depth", text("%u", depth));
	}
	set("failslab", "ignore-gfp-wait", "N");
	/* Slabs are refilled now and then, which would shift the count. */
	set("fail_page_alloc", "require-end", "0");
	spare_kmemleak();
}

/* Returns how many allocations were still to come before the fault. */
static unsigned int set_countdown(unsigned int nth)
{
	int fd = open("/proc/thread-self/fail-nth", O_RDWR | O_CLOEXEC);
	char left[16] = "";

	assert_return_code(fd, errno);
	assert_return_code(read(fd, left, sizeof(left) - 1), errno);
	assert_return_code(dprintf(fd, "%u", nth), errno);
	close(fd);
	return atoi(left);
}

void fail_in_turn(const struct sweep *sweep, unsigned int depth,
		  unsigned int stride)
{
	unsigned int nth, left, faults = 0, errors = 0;
	int result;

	aim_at_modules(depth);
	for (nth = 1;; nth += stride) {
		log_mark();
		set_countdown(nth);
		result = sweep->call();
		left = set_countdown(0);
		if (left)
			break;

		require(result >= 0 || result == -ENOMEM || result == -EFAULT,
			"%s, allocation %u: %s\n%s", sweep->name, nth,
			strerror(-result), log_text());
		faults++;
		errors += result < 0;
		sweep->after(result);
		if (result < 0 && sweep->retry) {
			result = sweep->call();
			require(result >= 0, "%s, after allocation %u: %s",
				sweep->name, nth, strerror(-result));
			sweep->after(result);
		}
		if (sweep->enough && sweep->enough())
			stride = PAST_ALL;
	}

	require(result >= 0, "%s fails by itself: %s\n%s", sweep->name,
		strerror(-result), log_text());
	sweep->after(result);
	printf("# %s: %u of %u allocations failed, giving %u errors\n",
	       sweep->name, faults, nth - left, errors);
	assert_true(errors);
}
