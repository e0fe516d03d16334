/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The socket events that Intel's families have in common.
 *
 * The macros stand for rows of a table; checkpatch ignores: COMPLEX_MACRO,MACRO_ARG_REUSE
 */
#ifndef PMUBOX_INTEL_TOTALS_H
#define PMUBOX_INTEL_TOTALS_H

#include "platform/totals.h"

/*
 * A channel can carry @size bytes in each cycle of the DRAM's clock. Its fixed
 * counter has that clock or half of it, and takes no room from other events.
 */
#define MEMORY_CLOCKS(dram_clock, size) \
	BYTES_TOTAL("memory_peak_bytes", dram_clock, size, \
		    "Data that the channels could have carried"), \
	COUNT_TOTAL("memory_clockticks", "event=0xff", "Clock cycles of the channels")

/* Intel's UNC_M_CAS_COUNT.RD and .WR, up to Cooper Lake. */
#define CLASSIC_CAS_READ	"event=0x04,umask=0x03"
#define CLASSIC_CAS_WRITE	"event=0x04,umask=0x0c"
#define CLASSIC_DRAM \
	MEMORY_BYTES(CLASSIC_CAS_READ, CLASSIC_CAS_WRITE), MEMORY_CLOCKS("event=0x00", "16")

/* Intel's UNC_M_PMM_RPQ_INSERTS and UNC_M_PMM_WPQ_INSERTS. */
#define PMEM_BYTES \
	BYTES_TOTAL("pmem_read_bytes", "event=0xe3", "64", \
		    "Data read from persistent memory"), \
	BYTES_TOTAL("pmem_write_bytes", "event=0xe7", "64", \
		    "Data written to persistent memory")

#define CXL_READS(terms) \
	BYTES_TOTAL("cxl_read_bytes", terms, "64", "Data read from CXL memory")
#define CXL_WRITES(terms, size) \
	BYTES_TOTAL("cxl_write_bytes", terms, size, "Data written to CXL memory")

#define LLC_CLOCK(terms) \
	COUNT_TOTAL("llc_clockticks", terms, "Clock cycles of the cache's slices")

/*
 * A CHA counts the requests that enter its table, the TOR, and in each cycle those
 * that are in it. @which is the terms that choose among them.
 */
#define MISSED_READS(place, which, text) \
	COUNT_TOTAL("llc_miss_" place "reads", "event=0x35," which, \
		    "Reads of data that missed the last-level cache" text)
#define MISSED_READ_CYCLES(place, which, text) \
	COUNT_TOTAL("llc_miss_" place "read_cycles", "event=0x36," which, \
		    "Cycles spent by reads that missed the last-level cache" text)
#define MISSED_PREFETCHES(place, which, text) \
	COUNT_TOTAL("llc_miss_" place "prefetches", "event=0x35," which, \
		    "Prefetches of data that missed the last-level cache" text)
#define READ_LATENCY(place, which, text) \
	MISSED_READS(place, which, text), MISSED_READ_CYCLES(place, which, text)

#define TO_ANY(events, which)		events("", which, "")
#define TO_LOCAL(events, which)		events("local_", which, ", for this socket")
#define TO_REMOTE(events, which)	events("remote_", which, ", for another socket")

/* From Ice Lake on, the upper unit mask chooses among the cores' requests. */
#define FROM_CORES(umask_ext)	"umask=0x01,umask_ext=" #umask_ext

/* Intel's UNC_CHA_TOR_INSERTS.IA and .IA_MISS. */
#define CORE_REQUESTS \
	LLC_REQUESTS("event=0x35," FROM_CORES(0xc001ff), "event=0x35," FROM_CORES(0xc001fe))

/* Intel's .IA_MISS_DRD and .IA_MISS_DRD_PREF, which the big cores send. */
#define CORE_READS \
	TO_ANY(READ_LATENCY, FROM_CORES(0xc817fe)), \
	TO_LOCAL(READ_LATENCY, FROM_CORES(0xc816fe)), \
	TO_REMOTE(READ_LATENCY, FROM_CORES(0xc8177e)), \
	TO_LOCAL(MISSED_PREFETCHES, FROM_CORES(0xc896fe)), \
	TO_REMOTE(MISSED_PREFETCHES, FROM_CORES(0xc8977e))

/* Small cores read with other opcodes: Intel's .IA_MISS_DRD_OPT. */
#define SMALL_CORE_READS	TO_ANY(READ_LATENCY, FROM_CORES(0xc827fe))

extern const struct pmubox_named_event pmubox_classic_memory_totals[];
extern const struct pmubox_named_event pmubox_llc_totals[];
extern const struct pmubox_named_event pmubox_pcie_totals[];
extern const struct pmubox_named_event pmubox_upi_totals[];

#endif
