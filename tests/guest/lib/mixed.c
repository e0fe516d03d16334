// SPDX-License-Identifier: GPL-2.0
/* A software event that outlives the hardware events of its group. */
#include <sys/wait.h>

#include "guest.h"

int open_clock(pid_t pid, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
	};
	int fd = event_open_attr(&attr, pid, cpu, -1);

	assert_return_code(fd, -fd);
	return fd;
}

void assert_unload_waits_for(const char *module, int clock)
{
	pid_t unloader = fork();
	int status;

	if (!unloader) {
		close(clock);
		_exit(module_try_unload(module) ? EXIT_FAILURE : EXIT_SUCCESS);
	}
	for (int i = 0; i < 600 && !log_count("unloading waits for"); i++)
		sleep_ms(50);
	sleep_ms(500);
	assert_int_equal(waitpid(unloader, &status, WNOHANG), 0);

	event_disable(clock);
	event_enable(clock);
	close(clock);
	assert_int_equal(waitpid(unloader, &status, 0), unloader);
	assert_int_equal(status, 0);
}
