/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The control port's operations on CPUs.  Tests use cpu.h.  The CPU's number
 * goes in the call's @box, and the other parameters in @arg, in order.
 */
#ifndef LAB_CPU_PROTOCOL_H
#define LAB_CPU_PROTOCOL_H

#include "protocol.h"

enum lab_cpu_op {
	LAB_OP_CORE_FIRST = 0x100,
	LAB_OP_CORE_INJECT = LAB_OP_CORE_FIRST,
	LAB_OP_CORE_PEEK,
	LAB_OP_CORE_POKE,
	LAB_OP_CORE_SKID,
	LAB_OP_CORE_WRITES,
	LAB_OP_CORE_NMI,
	LAB_OP_CORE_NMI_EVERY,
	LAB_OP_CORE_OPTIONS, /* in the call's @text */

	LAB_OP_TRACE_FIRST = 0x200,
	LAB_OP_TRACE = LAB_OP_TRACE_FIRST,
	LAB_OP_TRACE_STRETCH,
	LAB_OP_TRACE_BLOCK,
};

#endif
