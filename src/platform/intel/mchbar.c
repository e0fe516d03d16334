// SPDX-License-Identifier: GPL-2.0
/* The memory controllers of the clients from Tiger Lake on. */
#include "platform/intel/mchbar.h"

static const struct pmubox_free_running imc_rows[] = {
	{ FREE_RUNNING(0x10, 1, 64), .offset = 0x40 },
	{ FREE_RUNNING(0x20, 1, 64), .offset = 0x58 },
	{ FREE_RUNNING(0x30, 1, 64), .offset = 0xa0 },
	{}
};

#define DATA_READ	"event=0xff,umask=0x20"
#define DATA_WRITE	"event=0xff,umask=0x30"

static const struct pmubox_named_event imc_free_running_events[] = {
	LINE_EVENT("data_total", "event=0xff,umask=0x10",
		   "Data read from or written to memory"),
	LINE_EVENT("data_read", DATA_READ, "Data read from memory"),
	LINE_EVENT("data_write", DATA_WRITE, "Data written to memory"),
	{}
};

static const struct pmubox_named_event free_running_totals[] =
	MEMORY_TOTALS(DATA_READ, DATA_WRITE);

#define IMC_FREE_RUNNING \
	FREE_RUNNING_UNIT("imc", mmio, imc_rows, imc_free_running_events), \
	.num_boxes = 2, .window = 0x100

/* Where there are no other memory counters, these make socket_imc. */
const struct pmubox_type pmubox_client_imc_stand_in = {
	IMC_FREE_RUNNING,
	.socket_name = "imc",
	.socket_events = free_running_totals,
};

const struct pmubox_type pmubox_client_imc_free_running = {
	IMC_FREE_RUNNING,
};

static const struct pmubox_format imc_formats[] = {
	EVENT_FIELD, EDGE_FIELD,
	FIELD("chmask", 8, 11),
	{}
};

/* Intel's UNC_M_CAS_COUNT_RD and _WR. */
static const struct pmubox_named_event imc_totals[] =
	MEMORY_TOTALS("event=0x22", "event=0x23");

const struct pmubox_type pmubox_client_imc = {
	.name = "imc",
	.ops = &pmubox_mmio_ops,
	.num_boxes = 2,
	.window = 0x200,
	.num_counters = 5,
	.perf_ctr_bits = 64,
	.box_ctl = 0xc4,
	.box_freeze = BIT(0),
	.box_reset = GENMASK(2, 1),
	.event_ctl = 0xd0,
	.perf_ctr = 0xe8,
	.formats = imc_formats,
	.socket_events = imc_totals,
};

/* That of the second controller acts on both. */
const struct pmubox_freeze_reg pmubox_client_imc_freeze = {
	.address = 0xc0,
	.freeze = BIT(0),
};
