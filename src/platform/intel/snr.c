// SPDX-License-Identifier: GPL-2.0
/* Snow Ridge. */
#include "platform/intel/mesh.h"
#include "platform/intel/models.h"
#include "platform/label.h"
#include "platform/locate.h"
#include "platform/probe.h"
#include "platform/stacks.h"

static const struct pmubox_type ubox = {
	.name = "ubox",
	.ops = &pmubox_msr_ops,
	.num_boxes = 1,
	CLASSIC_COUNTERS(2),
	.event_ctl = 0x1f91,
	.perf_ctr = 0x1f98,
	FIXED_COUNTER(48, 0x1f93, 0x1f94),
	.formats = pmubox_basic_formats,
};

static const struct pmubox_type pcu = {
	CLASSIC_PCU(0x1ef0, 0x1ef1, 0x1ef8, 0x1efc),
	.filters = pmubox_band_filters,
	.formats = pmubox_classic_pcu_formats,
};

static const struct pmubox_named_event cha_totals[] = {
	CORE_REQUESTS, SMALL_CORE_READS, LLC_CLOCK("event=0x00"),
	{}
};

static const struct pmubox_type cha = {
	MESH_CHA,
	.num_boxes = 6,
	.msr_offset = 0x10,
	.socket_events = cha_totals,
};

#define EACH_STACK	.num_boxes = 5, .msr_offset = 0x10

static const struct pmubox_type iio = { MESH_IIO(0x1e00, 0x1e08), EACH_STACK };
static const struct pmubox_type m2pcie = { MESH_M2PCIE(0x1e50, 0x1e58), EACH_STACK };
static const struct pmubox_type irp = { MESH_IRP(0x1ea0, 0x1ea8), EACH_STACK };

static const struct pmubox_free_running iio_rows[] = {
	{ FREE_RUNNING(0x10, 1, 48), .offset = 0x1eac },
	{ FREE_RUNNING(0x20, 8, 48), .offset = 0x1f00, .step = 1 },
	{}
};

static const struct pmubox_type iio_free_running = {
	FREE_RUNNING_UNIT("iio", msr, iio_rows, pmubox_iio_free_running_events),
	EACH_STACK,
};

static const struct pmubox_function m2m_functions[] = { { 0x344a, 12, 0 } };

/* A root port, which keeps its driver. */
static const struct pmubox_function pcie3_functions[] = { { 0x334a, 4, 0 } };

static const struct pmubox_type pcie3 = {
	.name = "pcie3",
	.ops = &pmubox_pci_ops,
	CLASSIC_COUNTERS(4),
	CLASSIC_BOX_CTL(0x4e0),
	.event_ctl = 0x508,
	.ctl_step = 8,
	.perf_ctr = 0x4e8,
	.formats = pmubox_narrow_iio_formats,
};

static const struct pmubox_free_running imc_rows[] = { DRAM_ROWS, {} };
static const struct pmubox_named_event imc_free_running_events[] = { DRAM_EVENTS, {} };

static const struct pmubox_type imc_free_running = {
	FREE_RUNNING_UNIT("imc", mmio, imc_rows, imc_free_running_events),
	.num_boxes = 1,
	.window = 0x4000,
};

static const struct pmubox_unit units[] = {
	{ MSR_UNIT(&ubox), USE(ALWAYS) },
	{ MSR_UNIT(&pcu), CLOCK(0x00), USE(ALWAYS) },
	{ &cha, .locate = pmubox_locate_present, .offset = 0x1c00, .probe = pmubox_probe_slices,
	  .cores_per_slice = 4, .label = pmubox_label_cha, CLOCK(0x00), USE(ALWAYS) },
	{ MSR_UNIT(&m2pcie), CLOCK(0x01) },
	{ MSR_UNIT(&irp), CLOCK(0x01) },
	{ MSR_UNIT(&iio), .label = pmubox_label_iio, CLOCK(0x01) },
	{ MSR_UNIT(&iio_free_running), .label = pmubox_label_root_bus },
	{ PCI_UNIT(&pmubox_mesh_m2m, m2m_functions), CLOCK(0x00) },
	{ PCI_UNIT(&pcie3, pcie3_functions), USE(OPTIONAL) },
	{ MESH_CHANNELS(2, 2) },
	{ &imc_free_running, .locate = pmubox_locate_controllers, .per_controller = 1 },
	{}
};

static const struct pmubox_stack stacks[] = {
	{ 0, 1 }, { 1, 4 }, { 2, 3 }, { 3, 2 }, { 4, 0 },
};

const struct pmubox_family pmubox_snr = {
	.name = "Snow Ridge",
	.unlisted = units,
	MESH_UBOX(0x3460),
	.memory_device = 0x3451,
	ONE_STACK_MAP(pmubox_bus_from_stack_id, stacks),
};
