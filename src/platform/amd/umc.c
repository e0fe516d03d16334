// SPDX-License-Identifier: GPL-2.0
/* The memory controllers (UMC) of Zen 4 and later, under the names of Intel's. */
#include "platform/amd/umc.h"
#include "platform/rows.h"
#include "platform/totals.h"

static const struct pmubox_format umc_formats[] = {
	EVENT_FIELD, FIELD("rdwrmask", 8, 9),
	{}
};

#define MEMORY_CLOCK	"event=0x00"
#define CAS_READ	"event=0x0a,rdwrmask=1"
#define CAS_WRITE	"event=0x0a,rdwrmask=2"

static const struct pmubox_named_event umc_events[] = {
	CHANNEL_CLOCK(MEMORY_CLOCK), CHANNEL_READS(CAS_READ), CHANNEL_WRITES(CAS_WRITE),
	{}
};

static const struct pmubox_named_event umc_totals[] = {
	MEMORY_BYTES(CAS_READ, CAS_WRITE),
	{}
};

static const struct pmubox_named_event ddr5_totals[] = {
	MEMORY_BYTES(CAS_READ, CAS_WRITE),
	BYTES_TOTAL("memory_peak_bytes", MEMORY_CLOCK, "16",
		    "Data that the channels could have carried"),
	{}
};

/*
 * CPUID has a bit for each active controller, and the number of all their counters. That
 * takes eight bits, since some parts have 64. The MSRs leave no gap for an inactive one.
 */
#define UMC(totals) { \
	.name = "imc", .ops = &pmubox_msr_ops, .scope = PMUBOX_SCOPE_FABRIC, \
	.cpuid_leaf = 0x80000022, .cpuid_counters = GENMASK_ULL(23, 16), \
	.cpuid_boxes = GENMASK_ULL(63, 32), .num_boxes = 32, .num_counters = 8, \
	.event_ctl = 0xc0010800, .perf_ctr = 0xc0010801, .pair_ctr_ctl = true, \
	.perf_ctr_bits = 48, .saturates = true, .enable = BIT(31), .plain_ff = true, \
	.event_mask = GENMASK_ULL(9, 0), .formats = umc_formats, \
	.events = umc_events, .socket_events = totals }

const struct pmubox_type pmubox_amd_umc = UMC(umc_totals);
const struct pmubox_type pmubox_amd_ddr5_umc = UMC(ddr5_totals);
