/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the end-to-end tests have in common.  A function that returns no error
 * fails the test instead.  Strings belong to the library, and last for the
 * thread's next 64 strings.
 */
#ifndef GUEST_H
#define GUEST_H

#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "lab.h"

#define __printf(a, b) __attribute__((__format__(printf, a, b)))

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#endif

#define PMU_DIR "/sys/bus/event_source/devices"
/* In /proc/timer_list. */
#define MUX_TIMER "perf_mux_hrtimer_handler"

/* A test after which events are closed and the model is reset. */
#define guest_test(function) cmocka_unit_test_teardown(function, guest_teardown)
int guest_teardown(void **state);

/* Checks (check.c) */

#define assert_within(value, expected, percent) \
	check_within(value, expected, percent, __FILE__, __LINE__)
#define assert_contains(text, part) \
	check_contains(text, part, __FILE__, __LINE__)

void check_within(double value, double expected, double percent,
		  const char *file, int line);
void check_contains(const char *string, const char *part, const char *file,
		    int line);

/* Events (event.c), spelled as for perf: "uncore_cha_0/event=1,umask=2/u". */

struct event_reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
};

bool pmu_exists(const char *pmu);
/* How many PMUs match a pattern such as "uncore_imc_[0-9]*". */
unsigned int pmu_count(const char *pattern);
/* The CPU of cpumask for @socket, which counts dies as the model's does. */
int pmu_cpu(const char *pmu, int socket);
/* A file of the PMU that holds a number, such as "stats/conflicts". */
uint64_t pmu_number(const char *pmu, const char *file);

/* Enabled, and with both times in read_format. */
__printf(1, 2) struct perf_event_attr event_attr(const char *format, ...);
/* These two return a descriptor or -errno.  No @group is -1. */
int event_open_attr(struct perf_event_attr *attr, pid_t pid, int cpu,
		    int group);
__printf(3, 4) int event_try(int socket, int group, const char *format, ...);
__printf(2, 3) int event_open(int socket, const char *format, ...);
struct event_reading event_read(int fd);
uint64_t event_count(int fd);
/* The count, extended to the time when the event had no counter. */
double event_scaled(int fd);
void event_enable(int fd);
void event_disable(int fd);
void event_reset(int fd);
void close_events(void);

/* Mixed groups (mixed.c) */

int open_clock(pid_t pid, int cpu);
/* Closes @clock. */
void assert_module_is_held_by(const char *module, int clock);

/* Files and commands (file.c) */

__printf(1, 2) const char *text(const char *format, ...);
__printf(1, 0) const char *vtext(const char *format, va_list args);
/* Without the last newline. */
__printf(1, 2) const char *file_read(const char *format, ...);
__printf(1, 2) bool file_exists(const char *format, ...);
/* Returns 0 or -errno. */
__printf(2, 3) int file_try_write(const char *path, const char *format, ...);
__printf(2, 3) void file_write(const char *path, const char *format, ...);

struct command_result {
	int status;
	const char *output; /* both streams, without the last newline */
};

__printf(1, 2) struct command_result shell_try(const char *format, ...);
__printf(1, 2) const char *shell(const char *format, ...);

/* The output of "perf stat -x ';'" (perf_stat.c) */

struct perf_stat {
	double value; /* summed over the lines that match */
	double percent; /* the least share of time that one of them ran */
	unsigned int lines;
};

/* @event is part of the name; @prefix is the first field ("S1"), or NULL. */
struct perf_stat perf_stat_find(const char *output, const char *prefix,
				const char *event);

/* The machine (system.c) */

/* The options of scripts/lab.  A machine is its name without its options. */
bool machine_is(const char *name);
bool kernel_is(const char *name);
bool driver_is(const char *name);
/* That series or an older one, whichever kernel has it: Debian 12's "rt" is 6.1 too. */
bool linux_up_to(const char *series);

void sleep_ms(unsigned int ms);
uint64_t now_ns(void);
/* Needs the lab's --tmpfs. */
void suspend_to_ram(void);
void cpu_set_online(int cpu, bool online);
/* A negative @cpu lets the thread run anywhere again. */
void cpu_pin(int cpu);
int cpu_socket(int cpu);
uint64_t msr_read(int cpu, uint32_t msr);
void msr_write(int cpu, uint32_t msr, uint64_t value);

bool module_loaded(const char *name);
/* Loads what it depends on too.  These two return 0 or -errno. */
int module_try_load(const char *name, const char *parameters);
int module_try_unload(const char *name);
void module_load(const char *name);
void module_unload(const char *name);
/* Unloads the uncore's driver, then loads "pmubox", "in-tree", "both" or "none". */
void use_driver(const char *name);

/* What the whole kernel holds (holdings.c) */

struct holdings {
	unsigned int mappings; /* from ioremap() */
	unsigned int pci_references;
};

struct holdings holdings_now(void);
void assert_holdings(struct holdings before);

/* The kernel's log (log.c), since log_mark() or the end of the last test. */

void log_mark(void);
const char *log_text(void);
/* How many lines contain @part. */
unsigned int log_count(const char *part);

#endif
