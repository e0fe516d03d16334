// SPDX-License-Identifier: GPL-2.0
/* Tables that Skylake-SP, Ice Lake-SP and Snow Ridge share. */
#include "platform/intel/mesh.h"

const struct pmubox_format pmubox_narrow_iio_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, UMASK_FIELD,
	FIELD("thresh", 24, 35),
	FIELD("ch_mask", 36, 43),
	FIELD("fc_mask", 44, 46),
	{}
};

const struct pmubox_format pmubox_mesh_cha_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, WIDE_UMASK_FIELD(57), THRESH_FIELD,
	UMASK_EXT_FIELD(57), TID_EN_FIELD,
	FILTER("filter_tid", 0, 9),
	{}
};

const struct pmubox_filter pmubox_mesh_cha_filters[] = {
	{ TID_EN, TID_EN, GENMASK_ULL(9, 0) },
	{}
};

const struct pmubox_constraint pmubox_mesh_iio_constraints[] = { IIO_CONSTRAINTS, {} };

static const struct pmubox_format m2m_formats[] = {
	EVENT_FIELD, EDGE_FIELD, INV_FIELD, WIDE_UMASK_FIELD(39), THRESH_FIELD,
	{}
};

const struct pmubox_type pmubox_mesh_m2m = {
	.name = "m2m",
	.ops = &pmubox_pci_ops,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0x438),
	.event_ctl = 0x468,
	.ctl_step = 8,
	.perf_ctr = 0x440,
	.formats = m2m_formats,
};

static const struct pmubox_named_event imc_events[] = {
	CHANNEL_CLOCK("event=0x00,umask=0x00"),
	CHANNEL_READS(MESH_CAS_READ), CHANNEL_WRITES(MESH_CAS_WRITE),
	{}
};

static const struct pmubox_named_event imc_totals[] = { MESH_DRAM, {} };

const struct pmubox_type pmubox_mesh_imc = {
	MMIO_CHANNEL(imc_events, imc_totals),
	.window = 0x4000,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0),
	.event_ctl = 0x40,
	.perf_ctr = 0x8,
	.formats = pmubox_basic_formats,
};
