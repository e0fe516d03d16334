/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interface between the core PMU model and the emulator that hosts it.
 * CPUs are numbered from 0, and the threads of a core are adjacent.
 */
#ifndef LAB_CORE_H
#define LAB_CORE_H

#include "../port/cpu_protocol.h"
#include "model.h"

enum core_ring {
	CORE_KERNEL,
	CORE_USER,
	CORE_RINGS
};

/* A CPU is a host only while EFER.SVME is set. */
enum core_svm {
	CORE_SVM_OFF,
	CORE_SVM_HOST,
	CORE_SVM_GUEST
};

struct core_cpuid {
	uint32_t eax, ebx, ecx, edx;
};

/* Takes a machine option, before core_create().  False if it is not ours. */
bool core_option(const char *option);
/* @signature is EAX of CPUID leaf 1, which decides the kind of PMU. */
void core_create(uint32_t signature, unsigned int cpus, unsigned int threads);
void core_lose_registers(void);
/* No more skid or stray NMIs, and the options are those of the boot. */
void core_end_faults(void);

/* Edits the host's answer. */
void core_cpuid(unsigned int cpu, uint32_t leaf, uint32_t subleaf,
		struct core_cpuid *result);

/* The host reports every retired instruction before it calls one of these. */
enum model_msr_result core_msr_read(unsigned int cpu, uint32_t msr,
				    uint64_t *value);
enum model_msr_result core_msr_write(unsigned int cpu, uint32_t msr,
				     uint64_t value);
enum model_msr_result core_rdpmc(unsigned int cpu, uint32_t index,
				 uint64_t *value);
void core_port_call(struct lab_call *call);

/* It holds for the instructions that the host has yet to report. */
void core_set_svm(unsigned int cpu, enum core_svm svm);
void core_retire(unsigned int cpu, enum core_ring ring, uint64_t instructions);
/* How many instructions @cpu can retire in @ring up to an interrupt; not 0. */
uint64_t core_headroom(unsigned int cpu, enum core_ring ring);
/* Whether the headroom of @cpu may depend on the ring. */
bool core_tells_rings_apart(unsigned int cpu);

/* What the host provides. */

/* Signals the local APIC's performance counter entry, and may @mask it. */
void host_pmu_interrupt(unsigned int cpu, bool mask);
void host_nmi(unsigned int cpu);

#endif
