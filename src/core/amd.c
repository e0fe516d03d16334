// SPDX-License-Identifier: GPL-2.0
/* Turns what CPUID says into a description of a Zen core's PMU. */
#include "core/amd.h"
#include "lib/reason.h"
#include "lib/width.h"

#define FIRST_ZEN_FAMILY	0x17
#define LAST_KNOWN_FAMILY	0x1a

/* CPUID leaves 0x80000001 and 0x80000022. */
#define FEATURE_SVM		BIT(2)
#define FEATURE_CORE_COUNTERS	BIT(23)
#define EAX_PERFMON_V2		BIT(0)
#define EBX_COUNTERS		GENMASK(3, 0)

#define PERF_CTL		0xc0010200
#define PERF_CTR		0xc0010201
/* These three come with PerfMonV2. */
#define GLOBAL_STATUS		0xc0000300
#define GLOBAL_CTL		0xc0000301
#define GLOBAL_STATUS_CLEAR	0xc0000302

#define SELECT_HOST_ONLY	BIT_ULL(41)

#define COUNTERS_BEFORE_V2	6
#define COUNTER_BITS		48

/* Retired FLOPs add more in a cycle than one counter can. */
#define EVENT_FLOPS		0x003
#define EVENT_MERGE		PMUBOX_CORE_AMD_EVENT

static const struct pmubox_format zen_formats[] = {
	{ "event",		PMUBOX_CORE_AMD_EVENT },
	{ "counter_mask",	PMUBOX_CORE_AMD_COUNTER_MASK },
	CORE_COMMON_FORMATS,
	{}
};

/* Under the names that they have on Intel's cores. */
static const struct pmubox_named_event zen_events[] = {
	{ "arch_cycles",		"event=0x76,umask=0x00" },
	{ "arch_instructions",		"event=0xc0,umask=0x00" },
	{ "arch_branches",		"event=0xc2,umask=0x00" },
	{ "arch_branch_misses",		"event=0xc3,umask=0x00" },
};

/* It came with Zen 4, as PerfMonV2 did. */
static const struct pmubox_named_event zen_ref_cycles = {
	"arch_ref_cycles", "event=0x120,umask=0x01"
};

static const struct core_model zen = { .name = "Zen" };
static const struct core_model after_zen;

static const struct core_hardware perf_ctl = {
	.type = {
		.name = "core",
		.ops = &pmubox_msr_ops,
		.num_boxes = 1,
		.num_counters = COUNTERS_BEFORE_V2,
		.perf_ctr_bits = COUNTER_BITS,
		.perf_ctr = PERF_CTR,
		.event_ctl = PERF_CTL,
		.ctr_step = 2,
		.event_mask = PMUBOX_CORE_AMD_EVENT | PMUBOX_CORE_UMASK |
			      PMUBOX_CORE_EDGE | PMUBOX_CORE_INV | PMUBOX_CORE_CMASK,
		.enable = CORE_SELECT_ENABLE | CORE_SELECT_INT,
		/* 64 FLOPs on each cycle, at 8 GHz. */
		.max_rate = BIT_ULL(39),
		.formats = zen_formats,
	},
	.reservation = PERF_CTL,
	.late_nmis = true,
	.event_field = PMUBOX_CORE_AMD_EVENT,
	.counter_field = PMUBOX_CORE_AMD_COUNTER_MASK,
	.wide_event = EVENT_FLOPS,
	.merge_event = EVENT_MERGE,
	.version = 1,
	.write_bits = COUNTER_BITS,
};

static void add_perfmon_v2(struct core_hardware *hw, const struct core_amd_id *id)
{
	hw->version = 2;
	hw->type.num_counters = min_t(u8, FIELD_GET(EBX_COUNTERS, id->ebx),
				      CORE_MAX_GENERAL);
	hw->type.global_ctl = GLOBAL_CTL;
	hw->status = GLOBAL_STATUS;
	hw->status_clear = GLOBAL_STATUS_CLEAR;
	hw->events[ARRAY_SIZE(zen_events)] = zen_ref_cycles;
}

int core_describe_amd(struct core_hardware *hw, const struct core_amd_id *id,
		      struct pmubox_reason *why)
{
	if (id->family < FIRST_ZEN_FAMILY)
		return pmubox_because(why, -ENODEV,
				      "family %#x is older than Zen, and is not supported",
				      id->family);
	if (!(id->features & FEATURE_CORE_COUNTERS))
		return pmubox_because(why, -ENODEV,
				      "this CPU, or its hypervisor, offers no PERF_CTL registers (PerfCtrExtCore)");

	*hw = perf_ctl;
	hw->model = id->family <= LAST_KNOWN_FAMILY ? &zen : &after_zen;
	hw->type.events = memcpy(hw->events, zen_events, sizeof(zen_events));
	if (id->features & FEATURE_SVM)
		hw->host_only = SELECT_HOST_ONLY;
	if (id->eax & EAX_PERFMON_V2)
		add_perfmon_v2(hw, id);
	hw->counters = pmubox_mask(hw->type.num_counters);

	if (!hw->counters)
		return pmubox_because(why, -ENODEV,
				      "CPUID leaf 0x80000022 describes no usable counters (EBX %#x)",
				      id->ebx);
	return 0;
}
