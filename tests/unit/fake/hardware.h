/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The registers behind the ops tables. Each package has two boxes of each of two
 * types, and every event happens at a steady rate of its own. So whatever else
 * happens, a right count is that rate times the time for which it was counted.
 */
#ifndef FAKE_HARDWARE_H
#define FAKE_HARDWARE_H

#include "lib/request.h"

#define FAKE_BOXES 2
#define FAKE_GENERAL 4
/* The fixed counter, where there is one, comes last. */
#define FAKE_COUNTERS (FAKE_GENERAL + 1)

#define FAKE_ENABLE BIT(22)
#define FAKE_FREEZE BIT(8)
#define FAKE_GLOBAL_MSR 0x10
#define FAKE_GLOBAL_ENABLE BIT(29)
#define FAKE_FREEZE_MSR 0x11

/*
 * FAKE_MSR has an enable bit, a fixed counter, a global enable and counters that wrap in
 * seconds. Code 1 needs counter 0, and code 2 one of the first two. Codes 3 and 4
 * each use one byte of the filter.
 *
 * FAKE_MMIO belongs to the package and not to the die. Any event starts a counter,
 * and a control is written in two halves.
 */
enum fake_kind { FAKE_MSR, FAKE_MMIO, FAKE_KINDS };

extern const struct pmubox_type fake_types[FAKE_KINDS];

enum fake_fault {
	FAKE_HEALTHY,
	FAKE_SILENT, /* reads give all ones, and writes are dropped */
	FAKE_READ_ONLY, /* writes fail */
	FAKE_INERT, /* reads give 0, and writes are dropped */
};

struct fake_box {
	u64 control[FAKE_COUNTERS];
	u64 count[FAKE_COUNTERS];
	u64 box_control;
	u64 filter;

	enum fake_fault fault;
	unsigned int fault_in; /* accesses that still work */
	unsigned int bad_reads; /* the next reads give all ones */
	u64 off_limits; /* a write to one of these counters fails the test */
	unsigned int accesses;
};

extern struct fake_package {
	struct fake_box boxes[FAKE_KINDS][FAKE_BOXES];
	u64 global;
	u64 freeze;
} fake_packages[FAKE_PACKAGES];

/* Whether a process has the MSR device open. */
extern bool fake_tool_runs;
/* Called at each access, if it is set. */
extern void (*fake_on_access)(void);

u64 fake_base(enum fake_kind kind, unsigned int package, unsigned int id);
/* Events in a millisecond. */
u64 fake_rate(unsigned int id, u64 control, u64 filter);
void fake_elapse(unsigned int ms);

#endif
