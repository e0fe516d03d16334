// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>

#include <cmocka.h>

#include "access/halves.h"
#include "access/tools.h"
#include "fake/hardware.h"
#include "lib/width.h"

/* A box's registers are numbered. An MMIO register takes 8 bytes. */
enum { BOX_CONTROL, FILTER, CONTROLS, COUNTERS = 8, BOX_SIZE = 0x100 };

const struct pmubox_type fake_types[FAKE_KINDS] = {
	[FAKE_MSR] = {
		.name = "msr",
		.ops = &pmubox_msr_ops,
		.num_boxes = FAKE_BOXES,
		.num_counters = FAKE_GENERAL,
		.perf_ctr_bits = 36,
		.max_rate = BIT(34),
		.perf_ctr = COUNTERS,
		.event_ctl = CONTROLS,
		.event_mask = 0xff,
		.enable = FAKE_ENABLE,
		.fixed_ctr_bits = 36,
		.fixed_ctr = COUNTERS + FAKE_GENERAL,
		.fixed_ctl = CONTROLS + FAKE_GENERAL,
		.fixed_enable = FAKE_ENABLE,
		.box_freeze = FAKE_FREEZE,
		.global_ctl = FAKE_GLOBAL_MSR,
		.global_enable = FAKE_GLOBAL_ENABLE,
		.constraints = (const struct pmubox_constraint[]){
			PMUBOX_CODES(1, 1, 0x1), PMUBOX_CODES(2, 2, 0x3), {}
		},
		.shared_regs = { { FILTER, 0, 16 } },
		.filters = (const struct pmubox_filter[]){
			{ 0xff, 3, 0x00ff }, { 0xff, 4, 0xff00 }, {}
		},
	},
	[FAKE_MMIO] = {
		.name = "mmio",
		.ops = &pmubox_mmio_ops,
		.scope = PMUBOX_SCOPE_PACKAGE,
		.num_boxes = FAKE_BOXES,
		.num_counters = FAKE_GENERAL,
		.perf_ctr_bits = 48,
		.perf_ctr = 8 * COUNTERS,
		.event_ctl = 8 * CONTROLS,
		.ctl_step = 8,
		.event_mask = 0xff000000ff,
		.box_freeze = FAKE_FREEZE,
	},
};

struct fake_package fake_packages[FAKE_PACKAGES];
void (*fake_on_access)(void);
bool fake_tool_runs;

bool pmubox_tools_are_gone(void)
{
	return !fake_tool_runs;
}

u64 fake_base(enum fake_kind kind, unsigned int package, unsigned int id)
{
	return BOX_SIZE * (1 + id + (kind == FAKE_MSR ? 0 : package * FAKE_BOXES));
}

u64 fake_rate(unsigned int id, u64 control, u64 filter)
{
	unsigned int code = control & 0xff;
	unsigned int selected = code == 3 ? filter & 0xff : code == 4 ? filter >> 8 : 0;

	return 100003 * (1 + code % 32 + (control >> 32) % 8 * 5 + selected % 8 * 11 + id);
}

static void count_on(struct fake_box *box, const struct pmubox_type *type,
		     unsigned int id, unsigned int ms)
{
	if ((box->box_control & FAKE_FREEZE) || box->fault == FAKE_INERT)
		return;
	for (unsigned int i = 0; i < FAKE_COUNTERS; i++) {
		if (!(box->control[i] & (type->enable ?: type->event_mask)))
			continue;
		box->count[i] += ms * fake_rate(id, box->control[i],
						type->filters ? box->filter : 0);
		box->count[i] &= pmubox_mask(type->perf_ctr_bits);
	}
}

void fake_elapse(unsigned int ms)
{
	for (struct fake_package *at = fake_packages; at < fake_packages + FAKE_PACKAGES; at++) {
		for (unsigned int id = 0; id < FAKE_BOXES && !at->freeze; id++) {
			if (at->global & FAKE_GLOBAL_ENABLE)
				count_on(&at->boxes[FAKE_MSR][id], &fake_types[FAKE_MSR], id, ms);
			count_on(&at->boxes[FAKE_MMIO][id], &fake_types[FAKE_MMIO], id, ms);
		}
	}
}

static u64 *find_register(struct fake_box *box, unsigned int number)
{
	if (number < CONTROLS)
		return number == FILTER ? &box->filter : &box->box_control;
	if (number < CONTROLS + FAKE_COUNTERS)
		return &box->control[number - CONTROLS];
	assert_in_range(number, COUNTERS, COUNTERS + FAKE_COUNTERS - 1);
	return &box->count[number - COUNTERS];
}

static enum fake_fault note_access(struct fake_box *box)
{
	box->accesses++;
	if (fake_on_access)
		fake_on_access();
	if (!box->fault_in)
		return box->fault;
	box->fault_in--;
	return FAKE_HEALTHY;
}

static u64 read_box(struct fake_box *box, unsigned int number)
{
	enum fake_fault fault = note_access(box);

	if (box->bad_reads) {
		box->bad_reads--;
		return U64_MAX;
	}
	return fault == FAKE_SILENT ? U64_MAX :
	       fault == FAKE_INERT ? 0 : *find_register(box, number);
}

static int write_box(struct fake_box *box, unsigned int number, u64 bits, u64 value)
{
	enum fake_fault fault = note_access(box);
	u64 *reg = find_register(box, number);

	if (number >= CONTROLS)
		assert_false(box->off_limits &
			     BIT(number - (number < COUNTERS ? CONTROLS : COUNTERS)));
	if (fault == FAKE_HEALTHY)
		*reg = (*reg & ~bits) | value;
	return fault == FAKE_READ_ONLY ? -EIO : 0;
}

/* MSRs are those of the package that asks. */
static struct fake_box *msr_box(const struct pmubox_window *window)
{
	return &fake_packages[fake_package(fake_cpu)].boxes[FAKE_MSR][window->base / BOX_SIZE - 1];
}

static u64 *global_msr(u64 msr)
{
	struct fake_package *package = &fake_packages[fake_package(fake_cpu)];

	assert_in_range(msr, FAKE_GLOBAL_MSR, FAKE_FREEZE_MSR);
	return msr == FAKE_GLOBAL_MSR ? &package->global : &package->freeze;
}

static u64 msr_read(const struct pmubox_window *window, u32 reg, bool wide)
{
	u64 value = window->base < BOX_SIZE ? *global_msr(window->base + reg) :
					      read_box(msr_box(window), reg);

	return wide ? value : (u32)value;
}

static int msr_write(const struct pmubox_window *window, u32 reg, bool wide, u64 value)
{
	if (window->base >= BOX_SIZE)
		return write_box(msr_box(window), reg, U64_MAX, value);
	*global_msr(window->base + reg) = value;
	return 0;
}

const struct pmubox_ops pmubox_msr_ops = {
	PMUBOX_MSR_SPACE,
	.nmi_safe = true,
	.read = msr_read,
	.write = msr_write,
	.read_counter = msr_read,
	.write_counter = msr_write,
};

static struct fake_box *mmio_box(const struct pmubox_window *window)
{
	unsigned int number = window->base / BOX_SIZE - 1;

	return &fake_packages[number / FAKE_BOXES].boxes[FAKE_MMIO][number % FAKE_BOXES];
}

static int put_half(const struct pmubox_window *window, u32 reg, u32 value)
{
	return write_box(mmio_box(window), reg / 8, (u64)U32_MAX << reg % 8 * 8,
			 (u64)value << reg % 8 * 8);
}

static int mmio_write(const struct pmubox_window *window, u32 reg, bool wide, u64 value)
{
	return pmubox_write_halves(put_half, window, reg, wide, value);
}

static u64 mmio_read_counter(const struct pmubox_window *window, u32 reg, bool wide)
{
	return read_box(mmio_box(window), reg / 8);
}

static u64 mmio_read(const struct pmubox_window *window, u32 reg, bool wide)
{
	return mmio_read_counter(window, reg, wide) & (wide ? U64_MAX : U32_MAX);
}

const struct pmubox_ops pmubox_mmio_ops = {
	PMUBOX_MMIO_SPACE,
	.read = mmio_read,
	.write = mmio_write,
	.read_counter = mmio_read_counter,
	.write_counter = mmio_write,
};

const struct pmubox_ops pmubox_pci_ops = { PMUBOX_PCI_SPACE };
