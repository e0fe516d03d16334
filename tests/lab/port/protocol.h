/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The control port, as both the guest and the model see it.  Tests use lab.h.
 *
 * The guest runs CPUID with LAB_PORT_LEAF in EAX and the virtual address of a
 * struct lab_call in EDX:EBX.  The host copies the call in, serves it, copies
 * it back and returns LAB_PORT_DONE in EAX.
 */
#ifndef LAB_PROTOCOL_H
#define LAB_PROTOCOL_H

#include <stdint.h>

#define LAB_PORT_LEAF 0x4c414200
#define LAB_PORT_DONE 0x6c61626f

/* In place of a socket, box or CPU number: every one. */
#define LAB_ALL (-1)

/* In place of an amount: no end. */
#define LAB_FOREVER UINT64_MAX

enum lab_register {
	LAB_CONTROL, /* index: the counter */
	LAB_COUNTER, /* index: the counter */
	LAB_FILTER, /* index: the filter register */
	LAB_BOX_CONTROL,
	LAB_BOX_STATUS,
	LAB_FIXED_CONTROL,
	LAB_FIXED_COUNTER,
	LAB_FREE_COUNTER, /* index: the umask that perf selects it with */
	LAB_GLOBAL_CONTROL, /* the one that gates the box */
	LAB_SELECTORS, /* the packed selectors of all counters */
	LAB_ENABLES, /* the packed enable bits of all counters */
	LAB_REGISTER_KINDS
};

#define LAB_REGISTER_NAMES                                                   \
	{                                                                    \
		"control", "counter", "filter", "box-control", "box-status", \
			"fixed-control", "fixed-counter", "free-counter",    \
			"global-control", "selectors", "enables"             \
	}

enum lab_fault {
	LAB_HEALTHY,
	LAB_DEAD, /* reads give all ones, writes vanish */
	LAB_FAULTING, /* its MSRs raise #GP */
	LAB_UNLISTED, /* the discovery table leaves it out */
	LAB_WRONG_ADDRESS, /* the table points at registers that never count */
	LAB_RAM_ADDRESS, /* the table points into RAM */
	LAB_INERT, /* reads give 0, writes vanish, nothing counts */
	LAB_FAULT_KINDS
};

#define LAB_FAULT_NAMES                                                     \
	{                                                                   \
		"healthy", "dead", "faulting", "unlisted", "wrong-address", \
			"ram-address", "inert"                              \
	}

/* A box may have any mixture of these, and a fault as well. */
enum lab_quirk {
	LAB_DEAF_COUNTERS, /* they ignore writes; reset bits still zero them */
	LAB_IDLE_DEAF_COUNTERS, /* so, while the box has no enabled control */
	LAB_FAULTING_COUNTER_WRITES, /* deaf, and as MSRs they raise #GP */
	LAB_NARROW_COUNTERS, /* the value is their true width */
	LAB_WRITE_ONLY_FREEZE, /* in its box control and its global control */
	LAB_STICKY_RESET, /* the box control keeps its reset bits */
	LAB_STILL_CLOCKS, /* it gets no clock ticks and no real traffic */
	LAB_STARTS_FROZEN, /* at once, and after each loss of the registers */
	LAB_QUIRK_KINDS
};

#define LAB_QUIRK_NAMES                                                        \
	{                                                                      \
		"deaf-counters", "idle-deaf-counters",                         \
			"faulting-counter-writes", "narrow-counters",          \
			"write-only-freeze", "sticky-reset", "still", "frozen" \
	}

enum lab_stuck {
	LAB_STUCK_AT_0, /* the bits are so, with their effect on counting */
	LAB_STUCK_AT_1,
	LAB_READS_AS_0, /* the bits work as written, and only reads lie */
	LAB_READS_AS_1,
	LAB_STUCK_KINDS
};

#define LAB_STUCK_NAMES                                                \
	{                                                              \
		"stuck-at-0", "stuck-at-1", "reads-as-0", "reads-as-1" \
	}

/* Accesses by the guest.  Half of a 64-bit register counts as one. */
enum lab_meter {
	LAB_READS,
	LAB_WRITES,
	LAB_STRAY_WRITES, /* to no register; the box is ignored */
	LAB_COMPLAINTS, /* expected ones too; the box is ignored */
	LAB_METER_KINDS
};

enum lab_cpu_meter {
	LAB_KERNEL_INSTRUCTIONS,
	LAB_USER_INSTRUCTIONS,
	LAB_INTERRUPTS, /* all maskable ones */
	LAB_TIMER_INTERRUPTS,
	LAB_CALL_INTERRUPTS, /* cross-CPU function calls */
	LAB_NMIS,
	LAB_CPU_METER_KINDS
};

/* What a tool should find on a socket, while it is awake. */
enum lab_fact {
	LAB_UNCORE_HZ,
	LAB_MEMORY_PEAK, /* bytes a second */
	LAB_UPI_PEAK, /* bytes a second one way, if there were no headers */
	LAB_UPI_TRANSMIT_UTILISATION, /* in parts of LAB_WHOLE */
	LAB_UPI_RECEIVE_UTILISATION,
	LAB_FACT_KINDS
};

#define LAB_WHOLE 1000000000
/* What no event reveals, or a utilisation with no workload or no link. */
#define LAB_NO_FACT UINT64_MAX

/* Numbered as in a discovery table. */
enum lab_access {
	LAB_MSR,
	LAB_MMIO,
	LAB_PCI
};

enum lab_op {
	LAB_OP_RESET,
	LAB_OP_OPTION,
	LAB_OP_DESCRIBE,
	LAB_OP_FREE_EVENT,
	LAB_OP_INJECT,
	LAB_OP_INJECT_MID_READ,
	LAB_OP_STOP,
	LAB_OP_INJECTED,
	LAB_OP_TIME_LEFT,
	LAB_OP_PEEK,
	LAB_OP_POKE,
	LAB_OP_ADDRESS,
	LAB_OP_FIND,
	LAB_OP_FREEZE,
	LAB_OP_RESET_BOX,
	LAB_OP_LOSE_REGISTERS,
	LAB_OP_FAULT,
	LAB_OP_BAD_READS,
	LAB_OP_TABLE_READ,
	LAB_OP_TABLE_WRITE,
	LAB_OP_METER,
	LAB_OP_STRAY_ADDRESS,
	LAB_OP_CPU_METER,
	LAB_OP_LAST_COMPLAINT,
	LAB_OP_QUIRK,
	LAB_OP_STICK,
	LAB_OP_FREEZE_SOCKET,
	LAB_OP_WORKLOAD_BEGIN,
	LAB_OP_WORKLOAD_KEY,
	LAB_OP_WORKLOAD_START,
	LAB_OP_FACTS,
	LAB_OP_KINDS
};

/* A discovery table's entry and its whole size, in 64-bit words. */
#define LAB_TABLE_STRIDE 4
#define LAB_TABLE_WORDS 4096

#define LAB_NAME_MAX 32

/* The layout is the same for 32-bit and 64-bit callers. */
struct lab_call {
	uint32_t op;
	uint32_t failed; /* out: @text says why */
	int32_t socket;
	int32_t box;
	uint64_t arg[4]; /* in the order of lab.h's parameters */
	uint64_t result[11];
	char unit[LAB_NAME_MAX]; /* empty: every unit */
	char text[160];
};

#endif
