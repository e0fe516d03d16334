// SPDX-License-Identifier: GPL-2.0
/*
 * Under lockdown, as with Secure Boot, PCM must go through perf.  This replays
 * the opens of pcm-memory.  The module is loaded first, since it is not signed.
 *
 * lab-all: --machine icx --alone
 * lab-all: --machine icx --kernel @ends --alone
 * lab-all: --machine icx,chas=4 --kernel debug --alone
 */
#include <fcntl.h>

#include "engine.h"

#define ENABLE (1 << 22)
#define ICX_CAS_READ 0x0f04

static void lock_down(void)
{
	file_write("/sys/kernel/security/lockdown", "integrity");
	assert_contains(file_read("/sys/kernel/security/lockdown"),
			"[integrity]");
	assert_int_equal(open("/dev/mem", O_RDWR), -1);
}

/* PCM asks for no times, so it would not notice multiplexing. */
static int pcm_open(const char *pmu, uint64_t config)
{
	struct perf_event_attr attr = event_attr("%s/config=0/", pmu);
	int fd;

	attr.config = config;
	attr.read_format = 0;
	fd = event_open_attr(&attr, -1, 3, -1);
	assert_true(fd >= 0);
	return fd;
}

static int pcm_program(const char *pmu)
{
	const uint64_t events[] = { ICX_CAS_READ, 0x3004, 0xe3, 0xe7 };
	int fds[4];

	pcm_open(pmu, 0xff);
	for (int i = 0; i < 4; i++) {
		close(pcm_open(pmu, 0));
		close(pcm_open(pmu, ENABLE));
		fds[i] = pcm_open(pmu, ENABLE | events[i]);
	}
	return fds[0];
}

static void pcm_and_perf_agree(void **state)
{
	uint64_t count, sum = 0;
	int fds[12] = {}, channels = 0;
	struct perf_stat stat;

	lock_down();
	for (int i = 0; i < 12; i++) {
		if (pmu_exists(text("uncore_imc_%d", i)))
			fds[channels++] = pcm_program(text("uncore_imc_%d", i));
	}
	assert_int_equal(channels, 8);

	stat = perf_stat_find(shell("perf stat -x ';' -a -e %s %s",
				    "uncore_imc/cas_count_read/",
				    "labctl inject imc:1:3 0x0f04 1048576"),
			      NULL, "cas_count_read");
	while (channels--) {
		assert_int_equal(read(fds[channels], &count, sizeof(count)),
				 sizeof(count));
		sum += count;
	}
	assert_int_equal(sum, 1048576);
	assert_within(stat.value, 64, 0);
	assert_within(stat.percent, 100, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(pcm_and_perf_agree),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
