// SPDX-License-Identifier: GPL-2.0
/* The last-level cache of each core complex. */
#include "platform/amd/l3.h"
#include "platform/rows.h"
#include "platform/totals.h"

#define SLICE_MASK	GENMASK_ULL(51, 48)
#define THREAD_MASK	GENMASK_ULL(63, 56)

static const struct pmubox_format zen1_formats[] = {
	EVENT_FIELD, UMASK_FIELD, { "slicemask", SLICE_MASK }, { "threadmask", THREAD_MASK },
	{}
};

/* The defaults are amd_uncore's, so that its event strings mean the same here. */
static const struct pmubox_default zen1_defaults[] = {
	{ .unless = SLICE_MASK, .set = SLICE_MASK },
	{ .unless = THREAD_MASK, .set = THREAD_MASK },
	{}
};

#define CORE_ID		GENMASK_ULL(44, 42)
#define ALL_SLICES	BIT_ULL(46)
#define ALL_CORES	BIT_ULL(47)
#define SLICE_ID	GENMASK_ULL(50, 48)
#define BOTH_THREADS	GENMASK_ULL(57, 56)

static const struct pmubox_format zen3_formats[] = {
	EVENT_FIELD, UMASK_FIELD, { "coreid", CORE_ID }, { "enallslices", ALL_SLICES },
	{ "enallcores", ALL_CORES }, { "sliceid", SLICE_ID }, { "threadmask", BOTH_THREADS },
	{}
};

static const struct pmubox_default zen3_defaults[] = {
	{ .unless = BOTH_THREADS, .clear = CORE_ID | SLICE_ID,
	  .set = BOTH_THREADS | ALL_SLICES | ALL_CORES },
	{}
};

#define REQUESTS	LLC_REQUESTS("event=0x04,umask=0xff", "event=0x04,umask=0x01")

#define MISS_CYCLES \
	{ "llc_miss_core_cycles", "event=0x90", "16", "cycles", \
	  "Cycles of the cores' clock spent by requests that missed the last-level cache" }
#define MISS_REQUESTS(umask) \
	COUNT_TOTAL("llc_miss_requests", "event=0x9a,umask=" #umask, \
		    "Requests that the last-level cache sent on after a miss")

static const struct pmubox_named_event zen1_totals[] = {
	REQUESTS, MISS_CYCLES, MISS_REQUESTS(0x3f),
	{}
};

static const struct pmubox_named_event zen3_totals[] = {
	REQUESTS, MISS_CYCLES, MISS_REQUESTS(0xff),
	{}
};

/* The samples need a sliceid of 3, which the defaults would clear. */
#define SAMPLED(code) \
	"event=" #code ",umask=0x3f,sliceid=3,threadmask=3,enallslices=1,enallcores=1"

static const struct pmubox_named_event zen4_totals[] = {
	REQUESTS,
	{ "llc_miss_sampled_ns", SAMPLED(0xac), "10", "ns",
	  "Time spent by a sample of the reads that missed the last-level cache" },
	COUNT_TOTAL("llc_miss_samples", SAMPLED(0xad),
		    "Reads in the sample of those that missed the last-level cache"),
	{}
};

#define ZEN1_FIELDS	(SLICE_MASK | THREAD_MASK)
#define ZEN3_FIELDS	(CORE_ID | ALL_SLICES | ALL_CORES | SLICE_ID | BOTH_THREADS)

#define L3(fields, layout, totals) { \
	.name = "l3", .ops = &pmubox_msr_ops, .scope = PMUBOX_SCOPE_L3, \
	.num_boxes = 1, .num_counters = 6, \
	.event_ctl = 0xc0010230, .perf_ctr = 0xc0010231, .pair_ctr_ctl = true, \
	.perf_ctr_bits = 48, .enable = PMUBOX_ENABLE, .plain_ff = true, \
	.event_mask = GENMASK_ULL(15, 0) | (fields), .formats = layout##_formats, \
	.defaults = layout##_defaults, .socket_events = totals }

const struct pmubox_type pmubox_zen1_l3 = L3(ZEN1_FIELDS, zen1, zen1_totals);
const struct pmubox_type pmubox_zen3_l3 = L3(ZEN3_FIELDS, zen3, zen3_totals);
const struct pmubox_type pmubox_zen4_l3 = L3(ZEN3_FIELDS, zen3, zen4_totals);
const struct pmubox_type pmubox_hygon_l3 = L3(ZEN1_FIELDS, zen1, NULL);
