// SPDX-License-Identifier: GPL-2.0
/* The control port's operations on the core PMU.  See port/cpu.h. */
#include <stdio.h>

#include "core_pmu.h"

/* The options are not those of the boot. */
static bool reshaped;

static const char *reshape(char *list)
{
	struct core_chip chip = core_chip;
	bool changes = *list;
	const char *error;

	chip.options = core_boot_options;
	error = core_change_options(&chip.options, list) ?: core_shape(&chip);
	if (error)
		return error;
	if (!chip.version != !core_chip.version ||
	    chip.leaf_23 != core_chip.leaf_23 || chip.roles != core_chip.roles)
		return "the PMU, leaf 0x23 and kinds of core cannot come or go";

	core_chip = chip;
	reshaped = changes;
	core_lose_registers();
	return NULL;
}

static void change_options(struct lab_call *call)
{
	const char *error;

	call->text[sizeof(call->text) - 1] = '\0';
	error = reshape(call->text);
	call->failed = !!error;
	snprintf(call->text, sizeof(call->text), "%s", error ?: "");
}

static bool poke(unsigned int cpu, uint32_t msr, uint64_t value)
{
	uint64_t writes = core_pmus[cpu].writes;
	bool done = core_msr_write(cpu, msr, value) == MODEL_MSR_DONE;

	core_pmus[cpu].writes = writes;
	return done;
}

/* Adds its answer to @sum.  False if it refuses. */
static bool serve(const struct lab_call *call, unsigned int cpu, uint64_t *sum)
{
	uint64_t value;

	switch (call->op) {
	case LAB_OP_CORE_INJECT:
		core_inject(cpu, call->arg[0], call->arg[1]);
		return true;
	case LAB_OP_CORE_PEEK:
		if (core_msr_read(cpu, call->arg[0], &value) != MODEL_MSR_DONE)
			return false;
		*sum += value;
		return true;
	case LAB_OP_CORE_POKE:
		return poke(cpu, call->arg[0], call->arg[1]);
	case LAB_OP_CORE_SKID:
		core_pmus[cpu].skid = call->arg[0];
		return true;
	case LAB_OP_CORE_WRITES:
		*sum += core_pmus[cpu].writes;
		return true;
	case LAB_OP_CORE_NMI:
		host_nmi(cpu);
		return true;
	case LAB_OP_CORE_NMI_EVERY:
		core_pmus[cpu].nmi_period = call->arg[0];
		core_pmus[cpu].nmi_left = call->arg[0];
		return true;
	default:
		return false;
	}
}

void core_end_faults(void)
{
	char none[] = "";
	unsigned int cpu;

	if (reshaped)
		reshape(none);
	for (cpu = 0; cpu < core_cpus; cpu++) {
		core_pmus[cpu].skid = 0;
		core_pmus[cpu].nmi_period = 0;
		core_pmus[cpu].nmi_left = 0;
	}
}

void core_port_call(struct lab_call *call)
{
	bool done = call->box == LAB_ALL || (unsigned int)call->box < core_cpus;
	unsigned int cpu;

	if (call->op == LAB_OP_CORE_OPTIONS) {
		change_options(call);
		return;
	}
	for (cpu = 0; done && cpu < core_cpus; cpu++)
		if (call->box == LAB_ALL || (unsigned int)call->box == cpu)
			done = serve(call, cpu, call->result);

	call->failed = !done;
	if (!done)
		snprintf(call->text, sizeof(call->text),
			 "no CPU %d, or its PMU refuses operation %#x on %#llx",
			 call->box, call->op, (unsigned long long)call->arg[0]);
}
