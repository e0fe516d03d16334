// SPDX-License-Identifier: GPL-2.0
/*
 * The ioctls of /dev/pmubox: bad arguments, other sizes and privilege.
 *
 * lab:
 * lab: --kernel debug --machine spr,small
 * lab-all: --kernel @kernels
 */
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "claims.h"

#define PMU "uncore_cha_0"
#define PAGE_BYTES 4096
#define NOBODY 65534

#define COUNTER PMUBOX_RESOURCE_COUNTER
#define RANGE PMUBOX_RESOURCE_RANGE
#define TAG PMUBOX_RESOURCE_TAG

#define device_test(function) \
	cmocka_unit_test_setup_teardown(function, setup, teardown)

static struct claim_request request;
static int device;

static int setup(void **state)
{
	device = claim_device();
	request_init(&request, PMU, EVERY_CPU);
	return 0;
}

static int teardown(void **state)
{
	close_claims();
	return guest_teardown(state);
}

/* Sends the request, and starts the next. */
static void refused(int error, const char *reason)
{
	int result = request_send(device, &request);

	assert_contains(request.args.reason, reason);
	assert_int_equal(result, -error);
	assert_int_equal(claim_count(NULL), 0);
	request_init(&request, PMU, EVERY_CPU);
}

static int try_ioctl(unsigned long command, const void *argument)
{
	return ioctl(device, command, argument) ? -errno : 0;
}

static void bad_lists_get_their_errno(void **state)
{
	static const struct {
		struct pmubox_user_resource list[2];
		int error;
		const char *reason;
	} cases[] = {
		{ { { RANGE, 0, 0, 2 }, { RANGE, 0, 2, 3 } }, EINVAL, "2 is named twice" },
		{ { { COUNTER }, { COUNTER } }, EINVAL, "0 is named twice" },
		{ { { COUNTER }, { RANGE, 0, 3, 2 } }, EINVAL, "3-2 is reversed" },
		{ { { COUNTER }, { COUNTER, 0, 4 } }, ERANGE, "no counter 4" },
		{ { { COUNTER }, { RANGE, 0, 1, 63 } }, ERANGE, "no counter 4" },
		{ { { COUNTER }, { COUNTER, 0, 64 } }, ERANGE, "no counter 64" },
		{ { { RANGE, 0, 0, UINT32_MAX } }, ERANGE, "no counter 4294967295" },
		{ { { PMUBOX_RESOURCE_EXTENDED } }, EOPNOTSUPP, "extended" },
		{ { { PMUBOX_RESOURCE_OVERFLOW } }, EOPNOTSUPP, "only a module" },
		{ { { PMUBOX_RESOURCE_BUFFER } }, EOPNOTSUPP, "only a module" },
		{ { { 6 } }, EINVAL, "type 6" },
		{ { { COUNTER, 1 } }, EINVAL, "flags" },
		{ { { COUNTER, 0, 1, 1 } }, EINVAL, "does not use" },
		{ { { RANGE, .tag = "\0x" } }, EINVAL, "does not use" },
		{ { { TAG, 0, 1, .tag = "a" } }, EINVAL, "does not use" },
		{ { { TAG } }, EINVAL, "1 to 31 bytes" },
		{ { { TAG, .tag = "two\nlines" } }, EINVAL, "control characters" },
		{ { { TAG, .tag = "a" }, { TAG, .tag = "b" } }, EINVAL, "two tags" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		*request_add(&request, 0, 0, 0) = cases[i].list[0];
		*request_add(&request, 0, 0, 0) = cases[i].list[1];
		refused(cases[i].error, cases[i].reason);
	}

	memset(request_add(&request, TAG, 0, 0)->tag, 'x', PMUBOX_TAG_SIZE);
	refused(EINVAL, "NUL");
	request.args.resources = (uintptr_t)request.list;
	refused(EINVAL, "is empty");
	request.args.num_resources = 1;
	refused(EINVAL, "no list");
	for (int i = 0; i <= PMUBOX_MAX_RESOURCES; i++)
		request_add(&request, COUNTER, i, 0);
	refused(E2BIG, "at most 68");
	request_add(&request, COUNTER, 0, 0);
	request.args.num_resources = UINT32_MAX;
	refused(E2BIG, "at most 68");
}

static void bad_pmus_and_cpus_get_their_errno(void **state)
{
	static uint8_t cpus[PAGE_BYTES];

	request_init(&request, "cpu", EVERY_CPU);
	refused(ENOENT, "no such PMU");
	request_init(&request, "uncore_imc_free_running_0", EVERY_CPU);
	refused(EOPNOTSUPP, "free-running");
	memset(request.args.pmu, 'x', sizeof(request.args.pmu));
	refused(EINVAL, "NUL");
	request.args.flags = 1;
	refused(EINVAL, "flags");
	request.args.reserved = 1;
	refused(EINVAL, "reserved");

	request_init(&request, PMU, 0);
	request.cpus = 0;
	refused(EINVAL, "CPUs is empty");
	request_init(&request, PMU, 63);
	refused(ENODEV, "no CPU above");
	request.args.cpus_size = 8;
	refused(EINVAL, "cpus_size");

	cpus[PAGE_BYTES - 1] = 1;
	request.args.cpus = (uintptr_t)cpus;
	request.args.cpus_size = PAGE_BYTES;
	refused(ENODEV, "no CPU above");
	request.args.cpus = (uintptr_t)cpus;
	request.args.cpus_size = PAGE_BYTES + 1;
	refused(E2BIG, "at most");
}

static void bad_addresses_grant_nothing(void **state)
{
	static char page[PAGE_BYTES] __attribute__((__aligned__(PAGE_BYTES)));
	const struct pmubox_claim_info info = { .size = sizeof(info) };

	assert_int_equal(try_ioctl(PMUBOX_IOC_CLAIM, NULL), -EFAULT);
	assert_int_equal(try_ioctl(PMUBOX_IOC_NEXT_CLAIM, NULL), -EFAULT);
	assert_int_equal(try_ioctl(_IO(PMUBOX_IOC_TYPE, 2), &info), -ENOTTY);

	memcpy(page, &request.args, sizeof(request.args));
	assert_return_code(mprotect(page, PAGE_BYTES, PROT_READ), errno);
	assert_int_equal(try_ioctl(PMUBOX_IOC_CLAIM, page), -EFAULT);

	request_add(&request, COUNTER, 0, 0);
	request.args.resources = 8;
	refused(EFAULT, "resource 0");
	request_init(&request, PMU, 0);
	request.args.cpus = 8;
	refused(EFAULT, "CPUs");
}

static void structures_can_grow(void **state)
{
	struct {
		struct pmubox_user_resource known;
		uint64_t new_field;
	} list[] = { { { COUNTER, 0, 1 } }, { { COUNTER, 0, 3 } } };
	struct {
		struct pmubox_claim_args known;
		uint64_t new_field;
	} args = { request.args };
	struct {
		struct pmubox_claim_info known;
		uint64_t new_field;
	} info = { { sizeof(info) }, 1 };

	args.known.size = sizeof(args);
	args.known.resources = (uintptr_t)list;
	args.known.num_resources = ARRAY_SIZE(list);
	args.known.resource_size = sizeof(*list);

	args.new_field = 1;
	assert_int_equal(try_ioctl(PMUBOX_IOC_CLAIM, &args), -E2BIG);
	args.new_field = 0;
	list[1].new_field = 1;
	assert_int_equal(try_ioctl(PMUBOX_IOC_CLAIM, &args), -E2BIG);
	list[1].new_field = 0;
	assert_int_equal(try_ioctl(PMUBOX_IOC_CLAIM, &args), 0);
	assert_string_equal(args.known.reason, "");

	assert_int_equal(try_ioctl(PMUBOX_IOC_NEXT_CLAIM, &info), -E2BIG);
	info.new_field = 0;
	assert_int_equal(try_ioctl(PMUBOX_IOC_NEXT_CLAIM, &info), 0);
	assert_int_equal(info.known.counters, 0xa);
}

/* These are the first release's, which every later driver must take. */
static void sizes_have_limits(void **state)
{
	struct pmubox_claim_info info = { .size = 199 };

	assert_int_equal(try_ioctl(PMUBOX_IOC_NEXT_CLAIM, &info), -EINVAL);
	info.size = 200;
	assert_int_equal(try_ioctl(PMUBOX_IOC_NEXT_CLAIM, &info), -ENOENT);

	request.args.size = 303;
	refused(EINVAL, "");
	request.args.size = PAGE_BYTES + 1;
	refused(E2BIG, "");
	request_add(&request, COUNTER, 0, 0);
	request.args.resource_size = 47;
	refused(EINVAL, "bad size");

	request_add(&request, COUNTER, 0, 0);
	request.args.size = 304;
	request.args.resource_size = 48;
	assert_int_equal(request_send(device, &request), 0);
}

static void caller_may_have_32_bits(void **state)
{
	assert_int_equal(shell_try("claim32").status, 0);
	assert_int_equal(claim_count(NULL), 0);
}

static void list_describes_each_claim(void **state)
{
	uint64_t cpus = UINT64_MAX;
	struct pmubox_claim_info info = {
		.size = sizeof(info),
		.cpus = (uintptr_t)&cpus,
		.cpus_size = sizeof(cpus),
	};
	int gone;

	assert_int_equal(request_send(device, &request), 0);
	gone = claim_hold("uncore_cha_1", EVERY_CPU, 0, NULL);
	claim_hold("socket_imc", 3, 0x5, "größe");

	assert_int_equal(try_ioctl(PMUBOX_IOC_NEXT_CLAIM, &info), 0);
	assert_string_equal(info.pmu, PMU);
	assert_int_equal(info.counters, 0xf);
	assert_int_equal(info.flags, PMUBOX_CLAIM_ALL_CPUS);
	assert_int_equal(cpus, 0xf);
	assert_int_equal(info.pid, getpid());
	assert_string_equal(info.owner, "claim_device");
	assert_string_equal(info.tag, "claim_device");

	close(gone);
	assert_int_equal(try_ioctl(PMUBOX_IOC_NEXT_CLAIM, &info), 0);
	assert_string_equal(info.pmu, "socket_imc");
	assert_int_equal(info.counters, 0x5);
	assert_int_equal(info.flags, 0);
	assert_int_equal(cpus, 1 << 3);
	assert_string_equal(info.tag, "größe");
	assert_int_equal(try_ioctl(PMUBOX_IOC_NEXT_CLAIM, &info), -ENOENT);

	info.cpus_size = 0;
	assert_int_equal(try_ioctl(PMUBOX_IOC_NEXT_CLAIM, &info), -EINVAL);
	info.cpus_size = PAGE_BYTES + 1;
	assert_int_equal(try_ioctl(PMUBOX_IOC_NEXT_CLAIM, &info), -E2BIG);
}

static void claims_last_until_the_last_close(void **state)
{
	int copy = dup(device);

	assert_int_equal(request_send(device, &request), 0);
	assert_int_equal(request_send(device, &request), -EBUSY);
	request_init(&request, "uncore_cha_1", EVERY_CPU);
	assert_int_equal(request_send(device, &request), 0);
	close(device);
	assert_int_equal(claim_count(NULL), 2);
	close(copy);
	assert_int_equal(claim_count(NULL), 0);
}

static void names_cannot_forge_a_log_line(void **state)
{
	prctl(PR_SET_NAME, "a\nb");
	request_init(&request, "c\nd", EVERY_CPU);
	refused(ENOENT, "no such PMU");
	prctl(PR_SET_NAME, program_invocation_short_name);
	assert_contains(log_text(), "claim: c?d: \"a?b\" is refused");
}

/* The errno of a claim by a user who is not root, or 0. */
static int claim_as_nobody(bool perfmon)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct caps[_LINUX_CAPABILITY_U32S_3] = {};
	pid_t child = fork();
	int status, fd;

	if (child) {
		assert_int_equal(waitpid(child, &status, 0), child);
		assert_true(WIFEXITED(status));
		return WEXITSTATUS(status);
	}
	if (perfmon) {
		caps[CAP_TO_INDEX(CAP_PERFMON)].permitted = CAP_TO_MASK(CAP_PERFMON);
		caps[CAP_TO_INDEX(CAP_PERFMON)].effective = CAP_TO_MASK(CAP_PERFMON);
	}
	if (prctl(PR_SET_KEEPCAPS, 1) || setuid(NOBODY) ||
	    syscall(SYS_capset, &header, caps))
		abort();
	fd = open(PMUBOX_DEVICE, O_RDWR);
	_exit(fd < 0 ? errno : -request_send(fd, &request));
}

static void device_needs_cap_perfmon(void **state)
{
	assert_int_equal(claim_as_nobody(false), EACCES);
	assert_int_equal(log_count("pmubox"), 0);
	assert_int_equal(claim_as_nobody(true), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		device_test(names_cannot_forge_a_log_line),
		device_test(bad_lists_get_their_errno),
		device_test(bad_pmus_and_cpus_get_their_errno),
		device_test(bad_addresses_grant_nothing),
		device_test(structures_can_grow),
		device_test(sizes_have_limits),
		device_test(caller_may_have_32_bits),
		device_test(list_describes_each_claim),
		device_test(claims_last_until_the_last_close),
		device_test(device_needs_cap_perfmon),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
