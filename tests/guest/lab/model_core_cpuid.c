// SPDX-License-Identifier: GPL-2.0
/*
 * The lab's core PMU with the CPUID values of other CPUs.
 *
 * lab-all: --driver none --machine skx,threads=1,tsx-force-abort --kernel @ends -- !narrow*
 * lab-all: --driver none --machine tgl,model=0x5a,leaf-a=07280203:0:0:4503 -- narrow*
 * reads: tests/guest/lab/model_core.h
 */
#include <sys/wait.h>

#include "model_core.h"

#define CPU 1

#define MSR_FORCE_ABORT 0x10f
#define MSR_SELECT0 0x186
#define MSR_FIXED0 0x309
#define MSR_IN_USE 0x392
#define MSR_FULL_COUNTER0 0x4c1

static void kernel_takes_counter_3_from_tsx(void **state)
{
	const char *allow = PMU_DIR "/cpu/allow_tsx_force_abort";

	check_counters("cpu", CPU, 8);
	assert_int_equal(lab_core_peek(CPU, MSR_FORCE_ABORT), 0);
	file_write(allow, "0");
	check_counters("cpu", CPU, 7);
	file_write(allow, "1");
}

static void counter_3_is_otherwise_a_complaint(void **state)
{
	lab_allow_complaints(true);
	lab_core_options("");
	lab_core_poke(CPU, MSR_SELECT0 + 3, SELECT_USR_ENABLE | 0x2e);
	lab_core_inject(CPU, 0x2e, 5);
	assert_contains(lab_last_complaint(), "transactions");
	lab_core_poke(CPU, MSR_FORCE_ABORT, 1);
	lab_core_inject(CPU, 0x2e, 7);
	assert_int_equal(lab_core_peek(CPU, MSR_FULL_COUNTER0 + 3), 7);
	lab_core_options("");
}

static void registers_follow_a_new_leaf(void **state)
{
	static const struct {
		struct leaf leaf;
		unsigned int version, general, fixed, width;
	} rows[] = {
		{ { 0x07280203, 0, 0, 0x503 }, 3, 2, 3, 40 },
		{ { 0x07300405, 4, 7, 0x8603 }, 5, 4, 3, 48 },
		/* A hypervisor left ECX empty. */
		{ { 0x08300805, 0, 0, 0x604 }, 5, 8, 4, 48 },
	};
	const struct leaf at_boot = leaf_of(CPU, 0xa, 0);
	struct leaf leaf;

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		uint32_t general = MSR_FULL_COUNTER0 + rows[i].general - 1;
		uint32_t fixed = MSR_FIXED0 + rows[i].fixed - 1;
		uint64_t range = 1ULL << rows[i].width;

		leaf = rows[i].leaf;
		lab_core_options(text("leaf-a=%x:%x:%x:%x", leaf.eax, leaf.ebx,
				      leaf.ecx, leaf.edx));
		leaf = leaf_of(CPU, 0xa, 0);
		assert_memory_equal(&leaf, &rows[i].leaf, sizeof(leaf));
		assert_int_equal(read_faults(CPU, MSR_IN_USE), rows[i].version < 4);
		assert_false(write_faults(CPU, general, range - 1));
		assert_true(write_faults(CPU, general, range));
		assert_true(read_faults(CPU, general + 1));
		assert_false(write_faults(CPU, fixed, range - 1));
		assert_true(write_faults(CPU, fixed, range));
		assert_true(read_faults(CPU, fixed + 1));
	}
	lab_reset();
	leaf = leaf_of(CPU, 0xa, 0);
	assert_memory_equal(&leaf, &at_boot, sizeof(leaf));
	check_counters("cpu", CPU, 8);
}

static const char *refusal_of(const char *options)
{
	int pipe_ends[2], status;
	static char said[200];
	ssize_t length;

	assert_return_code(pipe(pipe_ends), errno);
	fflush(NULL);
	if (!fork()) {
		dup2(pipe_ends[1], STDERR_FILENO);
		lab_core_options(options);
		_exit(EXIT_SUCCESS);
	}
	close(pipe_ends[1]);
	assert_true(wait(&status) > 0 && status);
	length = read(pipe_ends[0], said, sizeof(said) - 1);
	close(pipe_ends[0]);
	assert_true(length > 0);
	said[length] = '\0';
	return said;
}

static void bad_options_change_nothing(void **state)
{
	uint32_t before = leaf_of(CPU, 0xa, 0).eax;

	assert_contains(refusal_of("leaf-a=07300203:0:0:603,hybrid"), "fixed at boot");
	assert_contains(refusal_of("leaf-23=ff-7"), "cannot come or go");
	assert_contains(refusal_of("leaf-a=07300203:0:0"), "EAX:EBX:ECX:EDX");
	assert_contains(refusal_of("leaf-a=07302003:0:0:603"), "at most 10");
	assert_contains(refusal_of("leaf-a=07400203:0:0:603"), "56 bits");
	assert_contains(refusal_of("leaf-23-0=b:3"), "no leaf 0x23");
	assert_contains(refusal_of("big-counters=ff"), "GENERAL-FIXED");
	assert_contains(refusal_of("leaf"), "no such option");
	assert_int_equal(leaf_of(CPU, 0xa, 0).eax, before);
}

static void narrow_counters_count_through_wraps(void **state)
{
	const uint64_t step = 1ULL << 38;
	int fd;

	check_counters("cpu", CPU, 2);
	check_overflow("cpu", CPU);
	fd = open_attr(-1, CPU, event_attr("cpu/event=0x2e/u"));
	for (unsigned int i = 1; i <= 12; i++) {
		lab_core_inject(CPU, 0x2e, step);
		assert_int_equal(event_count(fd), i * step);
		assert_true(lab_core_peek(CPU, MSR_FULL_COUNTER0) < 1ULL << 40);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(kernel_takes_counter_3_from_tsx),
		guest_test(counter_3_is_otherwise_a_complaint),
		guest_test(registers_follow_a_new_leaf),
		guest_test(bad_options_change_nothing),
		guest_test(narrow_counters_count_through_wraps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
