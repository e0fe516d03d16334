// SPDX-License-Identifier: GPL-2.0
/* Tables that several families share. */
#include "platform/intel/layouts.h"

const struct pmubox_format pmubox_event_only_formats[] = {
	EVENT_FIELD,
	{}
};

const struct pmubox_format pmubox_basic_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD, THRESH_FIELD,
	{}
};

const struct pmubox_format pmubox_wide_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, WIDE_UMASK_FIELD(55), THRESH_FIELD,
	{}
};

const struct pmubox_format pmubox_iio_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD,
	FIELD("thresh", 24, 35),
	FIELD("ch_mask", 36, 47),
	FIELD("fc_mask", 48, 50),
	{}
};

const struct pmubox_format pmubox_free_running_formats[] = {
	EVENT_FIELD, UMASK_FIELD,
	{}
};

const struct pmubox_constraint pmubox_cha_constraints[] = {
	PMUBOX_CODES(0x11, 0x11, 0x1),
	PMUBOX_CODES(0x36, 0x36, 0x1),
	{}
};

const struct pmubox_constraint pmubox_m2pcie_constraints[] = {
	PMUBOX_CODES(0x14, 0x14, 0x3),
	PMUBOX_CODES(0x23, 0x23, 0x3),
	PMUBOX_CODES(0x2d, 0x2d, 0x3),
	{}
};

const struct pmubox_named_event pmubox_clock_events[] = {
	PLAIN_EVENT("clockticks", "event=0xff", "Uncore clock cycles"),
	{}
};

const struct pmubox_named_event pmubox_classic_channel_events[] = {
	CHANNEL_CLOCK("event=0x00,umask=0x00"),
	CHANNEL_READS(CLASSIC_CAS_READ), CHANNEL_WRITES(CLASSIC_CAS_WRITE),
	{}
};

#define INBOUND(port) \
	{ "bw_in_port" #port, "event=0xff,umask=0x2" #port, MIB_PER_32_BYTES, \
	  "MiB", "Data from the devices on port " #port }

const struct pmubox_named_event pmubox_iio_free_running_events[] = {
	STACK_CLOCK,
	INBOUND(0), INBOUND(1), INBOUND(2), INBOUND(3),
	INBOUND(4), INBOUND(5), INBOUND(6), INBOUND(7),
	{}
};

static const struct pmubox_format classic_ubox_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD,
	FIELD("thresh", 24, 28),
	{}
};

const struct pmubox_type pmubox_classic_ubox = {
	CLASSIC_UBOX(48),
	.formats = classic_ubox_formats,
};

/* A freeze holds until another bit releases it. */
const struct pmubox_freeze_reg pmubox_classic_freeze = {
	.address = 0x700,
	.freeze = BIT_ULL(63),
	.release = BIT_ULL(61),
};

const struct pmubox_format pmubox_classic_pcu_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD, THRESH_FIELD,
	FIELD("occ_invert", 30, 30),
	FIELD("occ_edge_det", 31, 31),
	BAND_FIELDS,
	{}
};

const struct pmubox_filter pmubox_band_filters[] = { BAND_FILTERS, {} };

const struct pmubox_type pmubox_classic_pcu = {
	CLASSIC_PCU(0x710, 0x711, 0x717, 0x715),
	.event_mask = CLASSIC_PCU_BITS,
	/* libpfm4 allows a wider threshold. */
	.ignored_config = BIT(29),
	.filters = pmubox_band_filters,
	.formats = pmubox_classic_pcu_formats,
};

const struct pmubox_source pmubox_xeon_sources[] = {
	{ .device = 0x09a7 },
	{}
};

const struct pmubox_type pmubox_basic_type = {
	.formats = pmubox_basic_formats,
};

const struct pmubox_type pmubox_wide_type = {
	.formats = pmubox_wide_formats,
};

/* MMIO units whose controls have room for the upper unit mask. */
const struct pmubox_type pmubox_wide_mmio_type = {
	.ops = &pmubox_mmio_ops,
	.ctl_step = 8,
	.formats = pmubox_wide_formats,
};

#define LISTED_TID_EN	BIT(16)

static const struct pmubox_format listed_cha_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, WIDE_UMASK_FIELD(63), THRESH_FIELD,
	UMASK_EXT_FIELD(63),
	{ "tid_en", LISTED_TID_EN },
	FILTER("filter_tid", 0, 9),
	{}
};

static const struct pmubox_filter listed_cha_filters[] = {
	{ LISTED_TID_EN, LISTED_TID_EN, GENMASK_ULL(9, 0) },
	{}
};

const struct pmubox_type pmubox_listed_cha = {
	.name = "cha",
	.ops = &pmubox_msr_ops,
	.constraints = pmubox_cha_constraints,
	.shared_regs = { { .offset = 0xe, .bits = 10 } },
	.filters = listed_cha_filters,
	.formats = listed_cha_formats,
	.socket_events = pmubox_llc_totals,
};

const struct pmubox_type pmubox_listed_pcu = {
	.name = "pcu",
	IGNORES_BANDS,
	.formats = pmubox_basic_formats,
};

static const struct pmubox_constraint listed_cxlcm_constraints[] = {
	PMUBOX_CODES(0x02, 0x02, 0x0f),
	PMUBOX_CODES(0x05, 0x05, 0x0f),
	PMUBOX_CODES(0x40, 0x43, 0xf0),
	PMUBOX_CODES(0x4b, 0x4b, 0xf0),
	PMUBOX_CODES(0x52, 0x52, 0xf0),
	{}
};

const struct pmubox_type pmubox_listed_cxlcm = {
	.name = "cxlcm",
	.ops = &pmubox_mmio_ops,
	.ctl_step = 8,
	.constraints = listed_cxlcm_constraints,
	.formats = pmubox_wide_formats,
};
