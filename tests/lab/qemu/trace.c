// SPDX-License-Identifier: GPL-2.0
/*
 * On request, looks at every block that runs: for a profile of the kernel, and
 * for the longest stretch with interrupts off.  That slows the host down, but
 * takes none of the guest's time.
 */
#include "qemu/osdep.h"

#include "adapter.h"

#include "exec/helper-proto.h"
#include "hw/boards.h"

struct hot_block {
	uint64_t address;
	uint64_t instructions;
};

/* Instructions are the CPU's count of kernel instructions at the time. */
struct cpu_trace {
	uint64_t block;
	uint64_t block_began;
	bool interrupts_off;
	uint64_t stretch_block;
	uint64_t stretch_began;
};

bool lab_tracing;

static struct cpu_trace *traces;
static struct hot_block longest_stretch;
/* The same blocks: by address, and in order of first appearance. */
static GHashTable *block_at;
static GPtrArray *blocks;

static void charge(uint64_t address, uint64_t instructions)
{
	struct hot_block *block = g_hash_table_lookup(block_at, &address);

	if (!block) {
		block = g_new0(struct hot_block, 1);
		block->address = address;
		g_hash_table_insert(block_at, &block->address, block);
		g_ptr_array_add(blocks, block);
	}
	block->instructions += instructions;
}

void helper_lab_trace(CPUX86State *env, target_ulong address)
{
	CPUState *cpu = env_cpu(env);
	struct cpu_trace *trace = &traces[cpu->cpu_index];
	uint64_t now = lab_tally(cpu)->meter[LAB_KERNEL_INSTRUCTIONS];

	if (!lab_tracing)
		return;
	if (trace->block && now > trace->block_began)
		charge(trace->block, now - trace->block_began);
	trace->block = address;
	trace->block_began = now;

	if (!trace->interrupts_off) {
		trace->stretch_block = address;
		trace->stretch_began = now;
	} else if (now - trace->stretch_began > longest_stretch.instructions) {
		longest_stretch.address = trace->stretch_block;
		longest_stretch.instructions = now - trace->stretch_began;
	}
	trace->interrupts_off = !(env->eflags & IF_MASK);
}

static void forget(void)
{
	if (blocks) {
		g_hash_table_unref(block_at);
		g_ptr_array_unref(blocks);
		g_free(traces);
	}
	block_at = g_hash_table_new(g_int64_hash, g_int64_equal);
	blocks = g_ptr_array_new_with_free_func(g_free);
	traces = g_new0(struct cpu_trace, current_machine->smp.max_cpus);
	longest_stretch = (struct hot_block){};
}

static void set_tracing(bool on)
{
	if (on)
		forget();
	/* Only blocks that are translated from now on call the helper. */
	if (on != lab_tracing)
		tb_flush(current_cpu);
	lab_tracing = on;
}

static void report(struct lab_call *call, const struct hot_block *block)
{
	call->result[0] = block ? block->address : 0;
	call->result[1] = block ? block->instructions : 0;
}

void lab_trace_call(struct lab_call *call)
{
	uint64_t nth = call->arg[0];

	switch (call->op) {
	case LAB_OP_TRACE:
		set_tracing(call->arg[0]);
		break;
	case LAB_OP_TRACE_STRETCH:
		report(call, &longest_stretch);
		break;
	case LAB_OP_TRACE_BLOCK:
		report(call,
		       blocks && nth < blocks->len ? blocks->pdata[nth] : NULL);
		break;
	default:
		call->failed = true;
		snprintf(call->text, sizeof(call->text), "no operation %u",
			 call->op);
	}
}
