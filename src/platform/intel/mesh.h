/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the servers with a mesh and no discovery table share.
 *
 * The macros stand for parts of tables; checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_REUSE
 */
#ifndef PMUBOX_MESH_H
#define PMUBOX_MESH_H

#include "platform/intel/layouts.h"

/* These MSR units have their first counter next to the box control. */
#define STACK_BOX(unit, counters, box, ctl) \
	.name = unit, .ops = &pmubox_msr_ops, CLASSIC_COUNTERS(counters), \
	CLASSIC_BOX_CTL(box), .event_ctl = ctl, .perf_ctr = (box) + 1

#define MESH_M2PCIE(box, ctl) \
	STACK_BOX("m2pcie", 4, box, ctl), .constraints = pmubox_m2pcie_constraints, \
	.formats = pmubox_basic_formats
#define MESH_IRP(box, ctl)	STACK_BOX("irp", 2, box, ctl), .formats = pmubox_basic_formats
#define MESH_IIO(box, ctl) \
	STACK_BOX("iio", 4, box, ctl), .constraints = pmubox_mesh_iio_constraints, \
	.formats = pmubox_iio_formats, .socket_events = pmubox_pcie_totals

#define MESH_CHA \
	.name = "cha", .ops = &pmubox_msr_ops, CLASSIC_COUNTERS(4), CLASSIC_BOX_CTL(0), \
	.event_ctl = 1, .perf_ctr = 8, .constraints = pmubox_cha_constraints, \
	.shared_regs = { { .offset = 5, .bits = 10 } }, .filters = pmubox_mesh_cha_filters, \
	.formats = pmubox_mesh_cha_formats

#define MESH_CAS_READ	"event=0x04,umask=0x0f"
#define MESH_CAS_WRITE	"event=0x04,umask=0x30"
#define MESH_DRAM \
	MEMORY_BYTES(MESH_CAS_READ, MESH_CAS_WRITE), MEMORY_CLOCKS("event=0x00", "16")

/* A memory controller's free-running counters. */
#define DRAM_ROWS \
	{ FREE_RUNNING(0x10, 1, 48), .offset = 0x22b0 }, \
	{ FREE_RUNNING(0x20, 2, 48), .offset = 0x2290, .step = 8 }
#define DRAM_EVENTS \
	DRAM_CLOCK, LINE_EVENT("read", "event=0xff,umask=0x20", "Data read from DRAM"), \
	LINE_EVENT("write", "event=0xff,umask=0x21", "Data written to DRAM")

/* For a unit's row. */
#define MESH_CHANNELS(count, in_each_controller) \
	.type = &pmubox_mesh_imc, .num_boxes = count, .locate = pmubox_locate_controllers, \
	.per_controller = in_each_controller, .offset = 0x22800, .step = 0x4000, \
	.label = pmubox_label_channel

extern const struct pmubox_format pmubox_narrow_iio_formats[];
extern const struct pmubox_format pmubox_mesh_cha_formats[];
extern const struct pmubox_filter pmubox_mesh_cha_filters[];
extern const struct pmubox_constraint pmubox_mesh_iio_constraints[];

extern const struct pmubox_type pmubox_mesh_m2m;
extern const struct pmubox_type pmubox_mesh_imc;

#endif
