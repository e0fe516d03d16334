// SPDX-License-Identifier: GPL-2.0
/* Builds a machine, keeps its list of boxes, and voices complaints. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hardware.h"

#define MSR_PLATFORM_INFO 0xce
/* In units of 100 MHz.  PCM keeps time with it, and the TSC runs at 1 GHz. */
#define NOMINAL_RATIO 10

struct model_topology topology;
unsigned int die_count;
struct box *boxes;
uint64_t complaints;
char last_complaint[160];

static struct box **boxes_end = &boxes;
static struct settings boot_settings;

static void build_nothing(unsigned int die)
{
	(void)die;
}

static const struct {
	const char *name;
	void (*build_die)(unsigned int die);
} machines[] = {
	{ "snbep", build_snbep },
	{ "hsx", build_hsx },
	{ "skx", build_skx },
	{ "icx", build_icx },
	{ "snr", build_snr },
	{ "spr", build_spr },
	{ "gnr", build_gnr },
	{ "dmr", build_dmr },
	{ "snb", build_snb },
	{ "skl", build_skl },
	{ "icl", build_icl },
	{ "tgl", build_tgl },
	{ "adl", build_adl },
	{ "mtl", build_mtl },
	{ "lnl", build_lnl },
	{ "ptl", build_ptl },
	{ "nvl", build_nvl },
	{ "rome", build_epyc },
	{ "genoa", build_epyc },
	{ "turin", build_epyc },
	{ "ryzen", build_ryzen },
	{ "x2", build_x2 },
	{ "unknown", build_spr },
	{ "unsupported", build_nothing },
};

void fatal(const char *format, ...)
{
	va_list args;

	fputs("lab-model: ", stderr);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	exit(EXIT_FAILURE);
}

void model_complain(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(last_complaint, sizeof(last_complaint), format, args);
	va_end(args);
	complaints++;
	if (!settings.lenient)
		fprintf(stderr, "lab-model: %s\n", last_complaint);
}

void *allocate(size_t size)
{
	void *memory = calloc(1, size);

	if (!memory)
		fatal("out of memory");
	return memory;
}

unsigned int cpu_family(void)
{
	return (topology.signature >> 8 & 0xf) +
	       (topology.signature >> 20 & 0xff);
}

unsigned int cpu_model(void)
{
	return (topology.signature >> 4 & 0xf) |
	       (topology.signature >> 12 & 0xf0);
}

unsigned int die_of(unsigned int cpu)
{
	return cpu / (topology.cpus / die_count);
}

static void link_controls(struct box *box)
{
	for_each_reg(reg, box) {
		if (reg->kind == LAB_COUNTER)
			reg->control = find_reg(box, LAB_CONTROL, reg->index);
		else if (reg->kind == LAB_FIXED_COUNTER)
			reg->control = find_reg(box, LAB_FIXED_CONTROL, 0);
	}
}

void add_registers(struct box *box, const struct span *spans, uint64_t base)
{
	for (const struct span *span = spans; span && span->count; span++) {
		if (box->reg_count + span->count > MAX_REGISTERS)
			fatal("%s has too many registers", box->unit->name);

		for (unsigned int i = 0; i < span->count; i++) {
			struct reg *reg = &box->regs[box->reg_count++];

			*reg = (struct reg){ box };
			reg->kind = span->kind;
			reg->index = span->first_index + i;
			reg->bytes = span->bytes;
			reg->address = base + span->offset + i * span->step;
			if (!box->unit->unmapped)
				map_register(reg);
		}
	}
	link_controls(box);
}

struct box *add_box(const struct unit *unit, unsigned int die, unsigned int id,
		    uint64_t base)
{
	struct box *box = allocate(sizeof(*box));

	box->unit = unit;
	box->die = die;
	box->id = id;
	box->cpu = die * (topology.cpus / die_count);
	box->base = base;
	add_registers(box, unit->registers, base);
	box_power_on(box);
	*boxes_end = box;
	boxes_end = &box->next;
	return box;
}

struct box *add_gate(const struct unit *unit, unsigned int die, uint64_t base)
{
	struct box *gate = add_box(unit, die, 0, base);

	gate->hidden = true;
	return gate;
}

struct box *add_gated(struct box *gate, const struct unit *unit,
		      unsigned int id, uint64_t base)
{
	struct box *box = add_box(unit, gate->die, id, base);

	box->gate = gate;
	return box;
}

/*
 * Chosen: it reads 0.  With "absent-faults" its MSRs raise #GP.  With
 * "absent-holds" they work, but no event ever reaches a hidden box.
 */
void make_absent(struct box *box)
{
	bool faults = option_flag("absent-faults");
	bool holds = option_flag("absent-holds");

	if (faults && holds)
		fatal("absent-faults and absent-holds exclude each other");
	box->hidden = true;
	if (!holds)
		box->fault = faults ? LAB_FAULTING : LAB_INERT;
}

bool box_matches(const struct box *box, const char *unit, int die, int id)
{
	return (!*unit || !strcmp(unit, box->unit->name)) &&
	       (die == LAB_ALL || (unsigned int)die == box->die) &&
	       (id == LAB_ALL || (unsigned int)id == box->id);
}

const char *set_fault(struct box *box, enum lab_fault fault)
{
	bool in_table = fault == LAB_UNLISTED || fault == LAB_WRONG_ADDRESS ||
			fault == LAB_RAM_ADDRESS;

	if (in_table && !box->table)
		return "no discovery table lists the box";
	if (fault == LAB_FAULTING && box->unit->access != LAB_MSR)
		return "only a box of MSRs can fault";
	if (fault == LAB_RAM_ADDRESS && box->unit->access != LAB_MMIO)
		return "only a memory-mapped box can point into RAM";

	if (fault == LAB_WRONG_ADDRESS && !box->decoy)
		add_decoy(box);
	if (fault == LAB_WRONG_ADDRESS)
		box->decoy->fault = settings.inert_decoys ? LAB_INERT : LAB_HEALTHY;
	box->fault = fault;
	return NULL;
}

void machine_reset(void)
{
	traffic_settle_all();
	traffic_forget_injected();
	workload_forget_all();
	settings = boot_settings;
	zen_follow_cpuid();
	for_each_box(box) {
		box->fault = box->boot_fault;
		box->quirks = box->boot_quirks;
		box_hold_reset(box);
		memset(box->bad_reads, 0, sizeof(box->bad_reads));
	}
	traffic_restart_sources();
	tables_build();
}

void model_lose_registers(void)
{
	traffic_settle_all();
	for_each_box(box)
		box_power_on(box);
}

void model_die_idles(unsigned int die)
{
	if (!settings.package_c7)
		return;
	for_each_box(box)
		if (box->die == die && box->unit->lost_in_c7)
			reg_write(find_reg(box, LAB_GLOBAL_CONTROL, 0), 0);
}

void model_create(const char *spec, const struct model_topology *given)
{
	const char *name = options_parse(spec);
	size_t i = 0;

	while (i < COUNT_OF(machines) && strcmp(machines[i].name, name))
		i++;
	if (i == COUNT_OF(machines))
		fatal("there is no machine \"%s\"", name);

	topology = *given;
	die_count = topology.sockets * topology.dies_per_socket;
	if (!die_count || die_count > MAX_DIES)
		fatal("a machine has 1 to %d dies, not %u", MAX_DIES,
		      die_count);

	for (unsigned int die = 0; die < die_count; die++) {
		add_constant_msr(die, MSR_PLATFORM_INFO, NOMINAL_RATIO << 8);
		machines[i].build_die(die);
	}
	pci_finish();
	options_finish();

	boot_settings = settings;
	for_each_box(box) {
		box->boot_fault = box->fault;
		box->boot_quirks = box->quirks;
		box_power_on(box);
	}
	machine_reset();
}
