// SPDX-License-Identifier: GPL-2.0
/* The guest's time, CPUs and modules. */
#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>

#include "guest.h"
#include "internal.h"

#define CPU_DIR "/sys/devices/system/cpu"

int guest_teardown(void **state)
{
	close_events();
	lab_reset();
	log_mark();
	return 0;
}

static bool option_is(const char *variable, const char *name)
{
	const char *value = getenv(variable);

	require(value, "%s is not set: this is not the lab", variable);
	return !strcmp(strndupa(value, strcspn(value, ",")), name);
}

bool machine_is(const char *name)
{
	return option_is("LAB_MACHINE", name);
}

bool kernel_is(const char *name)
{
	return option_is("LAB_KERNEL", name);
}

bool driver_is(const char *name)
{
	return option_is("LAB_DRIVER", name);
}

bool linux_up_to(const char *series)
{
	struct utsname name;

	require(!uname(&name), "uname: %m");
	return strverscmp(name.release, text("%s.z", series)) < 0;
}

void sleep_ms(unsigned int ms)
{
	struct timespec left = { ms / 1000, ms % 1000 * 1000000L };

	while (nanosleep(&left, &left))
		;
}

uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

void suspend_to_ram(void)
{
	file_write("/sys/class/rtc/rtc0/wakealarm", "+2");
	file_write("/sys/power/mem_sleep", "deep");
	file_write("/sys/power/state", "mem");
	assert_contains(log_text(), "Waking up from system sleep state S3");
}

void cpu_set_online(int cpu, bool online)
{
	file_write(text(CPU_DIR "/cpu%d/online", cpu), "%d", online);
}

void cpu_pin(int cpu)
{
	cpu_set_t set;

	memset(&set, cpu < 0 ? 0xff : 0, sizeof(set));
	if (cpu >= 0)
		CPU_SET(cpu, &set);
	assert_return_code(sched_setaffinity(0, sizeof(set), &set), errno);
}

int cpu_socket(int cpu)
{
	const char *file = "topology/physical_package_id";

	return atoi(file_read(CPU_DIR "/cpu%d/%s", cpu, file));
}

static int open_msr(int cpu)
{
	int fd;

	if (!module_loaded("msr"))
		module_load("msr");
	fd = open(text("/dev/cpu/%d/msr", cpu), O_RDWR | O_CLOEXEC);
	assert_return_code(fd, errno);
	return fd;
}

uint64_t msr_read(int cpu, uint32_t msr)
{
	int fd = open_msr(cpu);
	uint64_t value;

	assert_return_code(pread(fd, &value, sizeof(value), msr), errno);
	close(fd);
	return value;
}

void msr_write(int cpu, uint32_t msr, uint64_t value)
{
	int fd = open_msr(cpu);

	assert_return_code(pwrite(fd, &value, sizeof(value), msr), errno);
	close(fd);
}

bool module_loaded(const char *name)
{
	return file_exists("/sys/module/%s/initstate", name);
}

static int insert(const char *dir, const char *file, const char *parameters)
{
	int fd = open(text("%s/%s", dir, file), O_RDONLY | O_CLOEXEC);
	int error;

	assert_return_code(fd, errno);
	error = syscall(SYS_finit_module, fd, parameters, 0) ? -errno : 0;
	close(fd);
	return error;
}

/* modprobe would do, but it keeps the error's number to itself. */
int module_try_load(const char *name, const char *parameters)
{
	char *rest, *line, *file, *dependency;
	struct utsname kernel;
	const char *dir;

	uname(&kernel);
	dir = text("/lib/modules/%s", kernel.release);
	rest = (char *)file_read("%s/modules.dep", dir);
	do {
		line = strsep(&rest, "\n");
		require(line, "the guest has no module %s", name);
		file = strsep(&line, ":");
	} while (strncmp(basename(file), name, strlen(name)) ||
		 strcmp(basename(file) + strlen(name), ".ko"));

	while ((dependency = strrchr(line, ' '))) {
		int error = insert(dir, dependency + 1, "");

		if (error && error != -EEXIST)
			return error;
		*dependency = '\0';
	}
	return insert(dir, file, parameters ?: "");
}

int module_try_unload(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? -errno : 0;
}

void module_load(const char *name)
{
	int error = module_try_load(name, "");

	require(!error || error == -EEXIST, "%s does not load: %s\n%s", name,
		strerror(-error), log_text());
}

void module_unload(const char *name)
{
	int error = module_try_unload(name);

	require(!error || error == -ENOENT, "%s does not unload: %s", name,
		strerror(-error));
}

void use_driver(const char *name)
{
	module_unload("pmubox");
	module_unload("intel_uncore");
	module_unload("amd_uncore");
	if (!strcmp(name, "pmubox"))
		module_load(name);
	else if (strcmp(name, "none"))
		shell("load-driver %s", name);
}
