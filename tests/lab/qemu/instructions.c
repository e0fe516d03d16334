// SPDX-License-Identifier: GPL-2.0
/*
 * The instructions that reach the models: RDMSR, WRMSR, RDPMC and CPUID.  Each
 * ends its block, so it may read the clock and raise interrupts.
 */
#include "qemu/osdep.h"

#include "adapter.h"

#include "exec/cpu_ldst.h"
#include "target/i386/tcg/helper-tcg.h"

static CPUState *enter_model(CPUArchState *env)
{
	CPUState *cpu = env_cpu(env);

	cpu->can_do_io = 1;
	lab_catch_up();
	return cpu;
}

static bool finish(CPUArchState *env, enum model_msr_result result,
		   uintptr_t ra)
{
	if (result == MODEL_MSR_FAULT)
		raise_exception_err_ra(env, EXCP0D_GPF, 0, ra);
	return result == MODEL_MSR_DONE;
}

static bool finish_read(CPUArchState *env, enum model_msr_result result,
			uint64_t value, uintptr_t ra)
{
	if (!finish(env, result, ra))
		return false;
	env->regs[R_EAX] = (uint32_t)value;
	env->regs[R_EDX] = value >> 32;
	return true;
}

bool lab_rdmsr(CPUArchState *env, uintptr_t ra)
{
	CPUState *cpu = enter_model(env);
	uint32_t msr = env->regs[R_ECX];
	enum model_msr_result result;
	uint64_t value = 0;

	result = core_msr_read(cpu->cpu_index, msr, &value);
	if (result == MODEL_MSR_UNCLAIMED)
		result = model_msr_read(cpu->cpu_index, msr, &value);
	return finish_read(env, result, value, ra);
}

bool lab_wrmsr(CPUArchState *env, uintptr_t ra)
{
	uint64_t value = deposit64(env->regs[R_EAX], 32, 32, env->regs[R_EDX]);
	CPUState *cpu = enter_model(env);
	uint32_t msr = env->regs[R_ECX];
	enum model_msr_result result;

	result = core_msr_write(cpu->cpu_index, msr, value);
	/* Either may start a counter, and so bring its overflow nearer. */
	if (result != MODEL_MSR_UNCLAIMED || msr == MSR_EFER)
		lab_end_slice(cpu);
	if (result == MODEL_MSR_UNCLAIMED)
		result = model_msr_write(cpu->cpu_index, msr, value);
	return finish(env, result, ra);
}

bool lab_rdpmc(CPUArchState *env, uintptr_t ra)
{
	CPUState *cpu = enter_model(env);
	enum model_msr_result result;
	uint64_t value = 0;

	result = model_rdpmc(cpu->cpu_index, env->regs[R_ECX], &value);
	if (result == MODEL_MSR_UNCLAIMED)
		result = core_rdpmc(cpu->cpu_index, env->regs[R_ECX], &value);
	if (result == MODEL_MSR_UNCLAIMED)
		result = MODEL_MSR_FAULT;
	return finish_read(env, result, value, ra);
}

void lab_cpuid(CPUArchState *env, uint32_t *eax, uint32_t *ebx, uint32_t *ecx,
	       uint32_t *edx)
{
	uint32_t leaf = env->regs[R_EAX], subleaf = env->regs[R_ECX];
	struct model_cpuid first = { *eax, *ebx, *ecx, *edx };
	unsigned int cpu = env_cpu(env)->cpu_index;
	struct core_cpuid result;

	model_cpuid(cpu, leaf, subleaf, &first);
	result = (struct core_cpuid){ first.eax, first.ebx, first.ecx,
				      first.edx };
	core_cpuid(cpu, leaf, subleaf, &result);
	*eax = result.eax;
	*ebx = result.ebx;
	*ecx = result.ecx;
	*edx = result.edx;
}

static void serve(struct lab_call *call)
{
	if (call->op == LAB_OP_RESET)
		core_end_faults();
	if (call->op == LAB_OP_LOSE_REGISTERS)
		core_lose_registers();

	if (call->op >= LAB_OP_TRACE_FIRST)
		lab_trace_call(call);
	else if (call->op >= LAB_OP_CORE_FIRST)
		core_port_call(call);
	else
		model_port_call(call);
}

bool lab_port(CPUArchState *env, uintptr_t ra)
{
	uint64_t at = deposit64(env->regs[R_EBX], 32, 32, env->regs[R_EDX]);
	struct lab_call call;
	uint8_t *bytes = (uint8_t *)&call;
	CPUState *cpu;
	size_t i;

	if ((uint32_t)env->regs[R_EAX] != LAB_PORT_LEAF)
		return false;

	/* A page fault restarts the instruction, so take them all first. */
	probe_write(env, at, 1, cpu_mmu_index(env, false), ra);
	probe_write(env, at + sizeof(call) - 1, 1, cpu_mmu_index(env, false),
		    ra);
	for (i = 0; i < sizeof(call); i++)
		bytes[i] = cpu_ldub_data_ra(env, at + i, ra);

	cpu = enter_model(env);
	serve(&call);
	lab_end_slice(cpu);

	for (i = 0; i < sizeof(call); i++)
		cpu_stb_data_ra(env, at + i, bytes[i], ra);
	env->regs[R_EAX] = LAB_PORT_DONE;
	return true;
}
