// SPDX-License-Identifier: GPL-2.0
/* The guest's side of the control port's operations on CPUs. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "cpu.h"
#include "lab.h"

static struct lab_call ask(enum lab_cpu_op op, int cpu, uint64_t first,
			   uint64_t second)
{
	struct lab_call call = { .op = op,
				 .box = cpu,
				 .arg = { first, second } };

	lab_call(&call);
	return call;
}

void lab_core_inject(int cpu, uint64_t config, uint64_t amount)
{
	ask(LAB_OP_CORE_INJECT, cpu, config, amount);
}

uint64_t lab_core_peek(int cpu, uint32_t msr)
{
	return ask(LAB_OP_CORE_PEEK, cpu, msr, 0).result[0];
}

void lab_core_poke(int cpu, uint32_t msr, uint64_t value)
{
	ask(LAB_OP_CORE_POKE, cpu, msr, value);
}

uint64_t lab_core_writes(int cpu)
{
	return ask(LAB_OP_CORE_WRITES, cpu, 0, 0).result[0];
}

void lab_core_skid(int cpu, uint64_t instructions)
{
	ask(LAB_OP_CORE_SKID, cpu, instructions, 0);
}

void lab_core_options(const char *options)
{
	struct lab_call call = { .op = LAB_OP_CORE_OPTIONS };
	size_t length = snprintf(call.text, sizeof(call.text), "%s", options);

	if (length >= sizeof(call.text))
		errx(EXIT_FAILURE, "the options \"%s\" are too long", options);
	lab_call(&call);
}

void lab_nmi(int cpu)
{
	ask(LAB_OP_CORE_NMI, cpu, 0, 0);
}

void lab_nmi_every(int cpu, uint64_t instructions)
{
	ask(LAB_OP_CORE_NMI_EVERY, cpu, instructions, 0);
}

void lab_trace(bool on)
{
	ask(LAB_OP_TRACE, LAB_ALL, on, 0);
}

static struct lab_stretch stretch(struct lab_call call)
{
	return (struct lab_stretch){ call.result[0], call.result[1] };
}

struct lab_stretch lab_trace_longest(void)
{
	return stretch(ask(LAB_OP_TRACE_STRETCH, LAB_ALL, 0, 0));
}

struct lab_stretch lab_trace_block(unsigned int nth)
{
	return stretch(ask(LAB_OP_TRACE_BLOCK, LAB_ALL, nth, 0));
}
