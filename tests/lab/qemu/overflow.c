// SPDX-License-Identifier: GPL-2.0
/* Feeds instructions to the core PMU, and interrupts where it overflows. */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"

#include "adapter.h"

#include "hw/i386/apic_internal.h"
#include "sysemu/cpu-timers.h"

static void catch_up(CPUState *cpu, enum core_ring ring)
{
	struct lab_tally *tally = lab_tally(cpu);
	/* An instruction that faults in the model is taken back afterwards. */
	int64_t fresh = tally->meter[lab_ring_meter(ring)] - tally->told[ring];

	if (fresh <= 0)
		return;
	tally->told[ring] += fresh;
	core_retire(cpu->cpu_index, ring, fresh);
}

static enum core_svm svm_of(CPUState *cpu)
{
	uint32_t hflags = X86_CPU(cpu)->env.hflags;

	if (hflags & HF_GUEST_MASK)
		return CORE_SVM_GUEST;
	return hflags & HF_SVME_MASK ? CORE_SVM_HOST : CORE_SVM_OFF;
}

/* This runs before each change of svm_of(), so no instruction is misplaced. */
void lab_catch_up(void)
{
	CPUState *cpu;

	for (cpu = first_cpu; cpu; cpu = CPU_NEXT(cpu)) {
		core_set_svm(cpu->cpu_index, svm_of(cpu));
		catch_up(cpu, CORE_KERNEL);
		catch_up(cpu, CORE_USER);
	}
}

int lab_slice(CPUState *cpu, int instructions)
{
	enum core_ring ring = lab_ring(X86_CPU(cpu)->env.hflags);

	lab_catch_up();
	return MIN(core_headroom(cpu->cpu_index, ring), instructions);
}

/* The next block finds the slice empty, and lab_slice() cuts a new one. */
void lab_end_slice(CPUState *cpu)
{
	uint16_t *left = &cpu_neg(cpu)->icount_decr.u16.low;

	if (!icount_enabled())
		return;
	cpu->icount_extra += *left;
	*left = 0;
}

/* The CPU is about to change its ring, or to enter or leave a guest. */
void lab_ring_change(CPUArchState *env)
{
	CPUState *cpu = env_cpu(env);
	bool may_switch_worlds = svm_of(cpu) != CORE_SVM_OFF;

	if (may_switch_worlds)
		lab_catch_up();
	if (may_switch_worlds || core_tells_rings_apart(cpu->cpu_index))
		lab_end_slice(cpu);
}

void host_nmi(unsigned int index)
{
	bool locked = qemu_mutex_iothread_locked();

	if (!locked)
		qemu_mutex_lock_iothread();
	cpu_interrupt(qemu_get_cpu(index), CPU_INTERRUPT_NMI);
	if (!locked)
		qemu_mutex_unlock_iothread();
}

void host_pmu_interrupt(unsigned int index, bool mask)
{
	X86CPU *cpu = X86_CPU(qemu_get_cpu(index));
	uint32_t *entry = &APIC_COMMON(cpu->apic_state)->lvt[APIC_LVT_PERFORM];

	if (*entry & APIC_LVT_MASKED)
		return;
	if (mask)
		*entry |= APIC_LVT_MASKED;
	if (extract32(*entry, 8, 3) == APIC_DM_NMI)
		host_nmi(index);
	else
		model_complain("cpu %u: LVTPC %#x does not deliver an NMI",
			       index, *entry);
}
