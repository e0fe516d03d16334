/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of the core PMU have in common. */
#ifndef GUEST_CORE_H
#define GUEST_CORE_H

#include <pmubox_core.h>

#include "cpu.h"
#include "guest.h"

/* The tests run on this CPU, which can go offline. */
#define CORE_CPU 1

#define MSR_COUNTER(counter) counter_msr(counter)
#define MSR_SELECT(counter) select_msr(counter)
#define MSR_GLOBAL_STATUS (is_amd() ? 0xc0000300 : 0x38e)
#define MSR_GLOBAL_CONTROL (is_amd() ? 0xc0000301 : 0x38f)
#define MSR_FIXED_CONTROL 0x38d
#define SELECT_ENABLE (1ULL << 22)

/* Three events that happen only when injected, and go on any counter. */
#define EVENT_A "event=0x2e,umask=0x41"
#define EVENT_B "event=0x2e,umask=0x4f"
#define EVENT_C "event=0xc5,umask=0x00"
#define CONFIG_A 0x412e
#define CONFIG_B 0x4f2e
#define CONFIG_C 0x00c5

#define CONFIG_CYCLES (is_amd() ? 0x76 : 0x3c)
#define CONFIG_BRANCHES (is_amd() ? 0xc2 : 0xc4)

bool is_amd(void);
/* All have them but AMD's without PerfMonV2. */
bool has_global_registers(void);
uint32_t counter_msr(unsigned int counter);
uint32_t select_msr(unsigned int counter);

/* A test that starts on CORE_CPU, with pmubox_core loaded, with or without the uncore. */
#define core_test(function) \
	cmocka_unit_test_setup_teardown(function, core_setup, core_teardown)
int core_setup(void **state);
int core_teardown(void **state);

/* Exactly 2 * @loops instructions. */
static inline void spin(uint64_t loops)
{
	asm volatile("1: dec %0; jnz 1b" : "+r"(loops) : : "cc");
}

/* One at a time, so that an overflow comes on just the right one. */
void happen(uint64_t config, unsigned int times);
/* All at once, but where the driver asks for that, not sooner than a core could. */
void happen_often(uint64_t config, uint64_t times);

/* A user-only event, whose samples have the fields of struct sample. */
__printf(2, 3) struct perf_event_attr core_attr_of(const char *pmu, const char *format, ...);
#define core_attr(...) core_attr_of("pmubox_core", __VA_ARGS__)
/* For this thread.  No @group is -1. */
int core_open_attr(struct perf_event_attr attr, int group);
#define core_open(group, ...) core_open_attr(core_attr(__VA_ARGS__), group)
/* For all that runs on @cpu. */
int core_open_on(int cpu, struct perf_event_attr attr, int group);
/* The same on CORE_CPU, with exclude_guest. */
int core_open_for_host(struct perf_event_attr attr);
/* The open fails with @error, and one new line of the log has @cause. */
void assert_refused(struct perf_event_attr attr, int group, int error,
		    const char *cause);

/* Waits for a child, and gives 0 if there was one and it succeeded. */
int child_status(void);

/* Of the CPU that this runs on, as CPUID lists them. */
unsigned int general_counters(void);
/* The counters that @pmu offers to a claim. */
uint64_t counters_of_pmu(const char *pmu);
/* The general counter of CORE_CPU that is running @config, or -1. */
int counter_of(uint64_t config);

struct sample {
	uint64_t ip;
	uint64_t id;
	uint64_t period;
	struct pmubox_core_sample raw;
	/* By member and by set, with 0 for those that the sample lacks. */
	uint64_t value[PMUBOX_CORE_MAX_MEMBERS];
	struct pmubox_core_set set[PMUBOX_CORE_MAX_SETS];
};

/* A test has one ring.  Further events write to that of the first. */
void ring_attach(int fd);
void ring_close(void);
bool ring_try_next(struct sample *sample);
struct sample ring_next(void);
/* Takes every sample, and returns how many there were. */
unsigned int ring_drain(void);

#endif
