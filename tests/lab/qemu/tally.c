// SPDX-License-Identifier: GPL-2.0
/* Counts each CPU's instructions, memory traffic and interrupts. */
#include "qemu/osdep.h"

#include "adapter.h"

#include "exec/helper-proto.h"
#include "exec/helper-gen.h"
#include "exec/translator.h"
#include "tcg/tcg-op.h"

/* Linux's choice of vectors. */
#define TIMER_VECTOR 0xec
#define CALL_SINGLE_VECTOR 0xfb
#define CALL_VECTOR 0xfc

#define TALLY(member) \
	(offsetof(CPUX86State, lab_words) + offsetof(struct lab_tally, member))

/* In the block that is being translated, the addition of its length. */
static TCGOp *length_addition;

static TCGOp *gen_add(size_t offset, uint64_t amount)
{
	TCGv_i64 sum = tcg_temp_new_i64();
	TCGOp *addition;

	tcg_gen_ld_i64(sum, cpu_env, offset);
	tcg_gen_add_i64(sum, sum, tcg_constant_i64(amount));
	addition = tcg_last_op();
	tcg_gen_st_i64(sum, cpu_env, offset);
	tcg_temp_free_i64(sum);
	return addition;
}

void lab_gen_block_start(struct DisasContextBase *block)
{
	enum lab_cpu_meter meter = lab_ring_meter(lab_ring(block->tb->flags));

	if (lab_tracing)
		gen_helper_lab_trace(cpu_env, tcg_constant_tl(block->pc_first));
	length_addition = gen_add(TALLY(meter[meter]), 0);
}

void lab_gen_block_end(struct DisasContextBase *block)
{
	tcg_set_insn_param(length_addition, 2,
			   tcgv_i64_arg(tcg_constant_i64(block->num_insns)));
}

void lab_block_abandoned(CPUState *cpu, TranslationBlock *block, int not_run)
{
	lab_tally(cpu)->meter[lab_ring_meter(lab_ring(block->flags))] -=
		not_run;
}

void lab_gen_access(unsigned int bytes, bool store)
{
	gen_add(store ? TALLY(stored) : TALLY(loaded), bytes);
}

void lab_interrupt(CPUArchState *env, int vector)
{
	uint64_t *meter = lab_tally(env_cpu(env))->meter;

	meter[LAB_INTERRUPTS]++;
	if (vector == TIMER_VECTOR)
		meter[LAB_TIMER_INTERRUPTS]++;
	if (vector == CALL_VECTOR || vector == CALL_SINGLE_VECTOR)
		meter[LAB_CALL_INTERRUPTS]++;

	/* Without -icount there are no slices, and overflows are found here. */
	lab_catch_up();
}

void lab_nmi(CPUArchState *env)
{
	lab_tally(env_cpu(env))->meter[LAB_NMIS]++;
}

uint64_t host_cpu_meter(enum lab_cpu_meter meter, int index)
{
	uint64_t sum = 0;
	CPUState *cpu;

	for (cpu = first_cpu; cpu; cpu = CPU_NEXT(cpu))
		if (index == LAB_ALL || index == cpu->cpu_index)
			sum += lab_tally(cpu)->meter[meter];
	return sum;
}

void host_memory_traffic(unsigned int die, uint64_t *loaded, uint64_t *stored)
{
	CPUState *cpu;

	*loaded = 0;
	*stored = 0;
	for (cpu = first_cpu; cpu; cpu = CPU_NEXT(cpu)) {
		if (lab_die(cpu) != die)
			continue;
		*loaded += lab_tally(cpu)->loaded;
		*stored += lab_tally(cpu)->stored;
	}
}
