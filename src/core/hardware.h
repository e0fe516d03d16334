/* SPDX-License-Identifier: GPL-2.0 */
/* What the PMU of one kind of core is like. intel.c and amd.c fill it in. */
#ifndef PMUBOX_CORE_HARDWARE_H
#define PMUBOX_CORE_HARDWARE_H

#include <uapi/pmubox_core.h>

#include "lib/port.h"

/*
 * Counters are numbered as in the global registers: general ones from 0, fixed
 * ones from CORE_FIXED. No known core has more than this many of each.
 */
#define CORE_MAX_GENERAL	10
#define CORE_MAX_FIXED		7
#define CORE_MAX_COUNTERS	(CORE_MAX_GENERAL + CORE_MAX_FIXED)
#define CORE_FIXED		32
#define CORE_GENERAL_MASK	GENMASK_ULL(CORE_MAX_GENERAL - 1, 0)

/* The bits of an event select that are not format fields. */
#define CORE_SELECT_USR		BIT_ULL(16)
#define CORE_SELECT_OS		BIT_ULL(17)
#define CORE_SELECT_INT		BIT_ULL(20)
#define CORE_SELECT_ENABLE	BIT_ULL(22)

#define CORE_CODE_MASK		(PMUBOX_CORE_EVENT | PMUBOX_CORE_UMASK)
#define CORE_CODE(event, umask)	((event) | (umask) << 8)

#define CORE_ARCH_EVENTS	8

/* Linux loads no counter with fewer events to its overflow, on any core. */
#define CORE_MIN_PERIOD		2

/*
 * The format fields that are the same on every CPU. They are rows of a table, so
 * checkpatch ignores: COMPLEX_MACRO
 */
#define CORE_COMMON_FORMATS \
	{ "umask",		PMUBOX_CORE_UMASK }, \
	{ "edge",		PMUBOX_CORE_EDGE }, \
	{ "inv",		PMUBOX_CORE_INV }, \
	{ "cmask",		PMUBOX_CORE_CMASK }, \
	{ "notify",		PMUBOX_CORE_NOTIFY }, \
	{ "set",		PMUBOX_CORE_SET }, \
	{ "switch_after",	PMUBOX_CORE_SWITCH_AFTER }, \
	{ "long_period",	PMUBOX_CORE_LONG_PERIOD, 1 }, \
	{ "random_mask",	PMUBOX_CORE_RANDOM_MASK, 1 }, \
	{ "random_seed",	PMUBOX_CORE_RANDOM_SEED, 2 }, \
	{ "record",		PMUBOX_CORE_RECORD, 2 }, \
	{ "reset",		PMUBOX_CORE_RESET, 2 }

/* Each has a PMU. All cores of a CPU that is not hybrid are %CORE_MAIN. */
enum core_kind {
	CORE_MAIN,
	CORE_ATOM,
	CORE_LOW_POWER,
	CORE_KINDS
};

/**
 * struct core_period_rule - what a counter may be loaded with
 * @code: the CORE_CODE() that it is for; 0 for every event, which ends a list
 * @least: the fewest events to an overflow
 * @zero_bits: so many low bits of that number must be 0
 */
struct core_period_rule {
	u16 code;
	u8 least;
	u8 zero_bits;
};

/**
 * struct core_model - what CPUID does not tell about a kind of core
 * @name: for the log; NULL for the rules that stand in for an unknown core
 * @constraints: the counters that events are limited to
 * @unconstrained: counters for all other events; 0 means any
 * @extra_msr: the CORE_CODE()s of events that need another MSR, ending with 0;
 *	may be NULL
 * @periods: NULL if %CORE_MIN_PERIOD is the only rule
 * @unlisted: counters that it has in a hybrid CPU, and that no CPUID leaf lists
 */
struct core_model {
	const char *name;
	const struct pmubox_constraint *constraints;
	u64 unconstrained;
	const u16 *extra_msr;
	const struct core_period_rule *periods;
	u64 unlisted;
};

/**
 * struct core_hardware - the PMU of one kind of core
 * @type: registers, widths, constraints, formats and events. Its ctr_step is
 *	also that between selects and between fixed counters, and its max_rate
 *	is used only where there is no @status
 * @status: the MSR of overflow bits, or 0 if only the counters show an overflow
 * @status_clear: the MSR that clears them
 * @reservation: the select that the built-in driver reserves
 * @reservation_in_doubt: some kernels reserve nothing on this hardware
 * @late_nmis: an overflow's NMI may come after the overflow has been handled
 * @event_field: the config bits of the format field event
 * @counter_field: those of counter_mask
 * @wide_event: the event that needs an even counter, and @merge_event on the next
 * @merge_event: see above; 0 if no event needs two counters
 * @host_only: the select's bit that leaves guests out, but stops the counter while
 *	SVM is off; or 0
 * @fixed_codes: event 0 stands for the fixed counters
 * @kind: which PMU it is
 * @model: its rules
 * @events: what @type's list of events points to
 * @counters: those that exist and can be used
 * @version: Intel's architectural version; on AMD, 2 with PerfMonV2 and else 1
 * @write_bits: bits of a general counter that a write sets
 * @any_thread: the any field works
 */
struct core_hardware {
	struct pmubox_type type;
	u32 status;
	u32 status_clear;
	u32 reservation;
	bool reservation_in_doubt;
	bool late_nmis;
	u64 event_field;
	u64 counter_field;
	u64 wide_event;
	u64 merge_event;
	u64 host_only;
	bool fixed_codes;

	enum core_kind kind;
	const struct core_model *model;
	struct pmubox_named_event events[CORE_ARCH_EVENTS + CORE_MAX_FIXED + 1];
	u64 counters;
	u8 version;
	u8 write_bits;
	bool any_thread;
};

#endif
