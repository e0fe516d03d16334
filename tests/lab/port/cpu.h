/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Drives the lab's CPUs from inside the guest, as lab.h does the uncore.  @cpu
 * may be LAB_ALL, and answers are then summed.
 *
 * For every 4 instructions that it retires, a CPU counts:
 *
 *   8  core cycles (3c/00)        3  instructions with cmask=1
 *   4  instructions (c0/00)       1  instructions with cmask=2
 *   3  reference cycles (3c/01)   5  instructions with cmask=1,inv
 *   1  branches (c4/00)           2  instructions with cmask=1,edge
 *   32 slots (a4/01)
 *
 * AMD's codes and the other events are in Documentation/developer/lab-core.rst.
 *
 * Any event that is not there happens only when it is injected.  A halted CPU
 * counts nothing.  Under -icount, the overflow interrupt comes right after the
 * instruction that caused it; otherwise it waits for the next interrupt.
 */
#ifndef LAB_CPU_H
#define LAB_CPU_H

#include <stdbool.h>
#include <stdint.h>

#include "cpu_protocol.h"

/* In an injected config: it happens in the kernel, not in user mode. */
#define LAB_CORE_IN_KERNEL (1ULL << 17)

/*
 * @config is laid out as the CPU's event select.  An enabled counter moves if it
 * has the same event, umask, edge, inv, eq and cmask, and counts in that ring.
 */
void lab_core_inject(int cpu, uint64_t config, uint64_t amount);
/* The PMU's MSRs, behind the driver's back. */
uint64_t lab_core_peek(int cpu, uint32_t msr);
void lab_core_poke(int cpu, uint32_t msr, uint64_t value);
/* The guest's writes to those MSRs, since power-on. */
uint64_t lab_core_writes(int cpu);
/* Delays overflow interrupts by so many instructions, until lab_reset(). */
void lab_core_skid(int cpu, uint64_t instructions);
/*
 * Adds @options, with commas between them, to those of the boot, until
 * lab_reset() or the next call.  Every register returns to its reset value, so
 * no driver may be using the PMU.  Linux keeps what it learned at boot.
 */
void lab_core_options(const char *options);
/* An NMI that has nothing to do with the PMU. */
void lab_nmi(int cpu);
/* One after every so many kernel instructions, until 0 or lab_reset(). */
void lab_nmi_every(int cpu, uint64_t instructions);

/* Kernel instructions, and the address of the first. */
struct lab_stretch {
	uint64_t address;
	uint64_t instructions;
};

/* Starting a trace, even while one runs, forgets the last. */
void lab_trace(bool on);
/* The longest stretch with interrupts off on any CPU, to a basic block. */
struct lab_stretch lab_trace_longest(void);
/* All that ran in the @nth basic block, from 0.  Zeroes past the last. */
struct lab_stretch lab_trace_block(unsigned int nth);

#endif
