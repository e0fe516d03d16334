// SPDX-License-Identifier: GPL-2.0
/*
 * For scripts/check-events: holds our named events and built-in metrics against
 * Intel's files in /share. Each encoding gets a count of its own, so two formulas
 * agree only if they use the same events in the same way.
 */
#include <fnmatch.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/measure/metric.h"
#include "cli/util/jsonfile.h"

#define SECONDS 3.0
#define CHAS 7
/* An event may have no bit set. */
#define SEEN (1ULL << 63)

/* Ours, then Intel's, whose unit is so many of ours. A CPU has some of the rows. */
static const struct pair {
	const char *ours, *theirs;
	double factor;
	const char *machine;	/* if set, it holds only for the lab's that start so */
} metric_pairs[] = {
	{ "memory_read", "memory_bandwidth_read", 1e6 },
	{ "memory_write", "memory_bandwidth_write", 1e6 },
	{ "pmem_read", "pmem_memory_bandwidth_read", 1e6 },
	{ "pmem_write", "pmem_memory_bandwidth_write", 1e6 },
	{ "read_latency", "llc_demand_data_read_miss_latency", 1 },
	{ "read_latency", "llc_data_read_demand_plus_prefetch_miss_latency", 1 },
	{ "local_read_latency", "llc_demand_data_read_miss_latency_for_local_requests", 1 },
	{ "local_read_latency",
	  "llc_data_read_demand_plus_prefetch_miss_latency_for_local_requests", 1 },
	{ "remote_read_latency", "llc_demand_data_read_miss_latency_for_remote_requests", 1 },
	{ "remote_read_latency",
	  "llc_data_read_demand_plus_prefetch_miss_latency_for_remote_requests", 1 },
	{ "remote_read_share", "numa_reads_addressed_to_remote_dram", 0.01 },
	{ "uncore_frequency", "uncore_frequency", 1e9 },
	{ "upi_transmit", "upi_data_transmit_bw", 1e6 },
	{ "upi_receive", "upi_data_receive_bw", 1e6 },
	{ "pcie_read", "iio_bandwidth_read", 1e6 },
	{ "pcie_write", "iio_bandwidth_write", 1e6 },
	{ "upi_transmit", "qpi_data_transmit_bw", 1e6 },
	{ "pcie_read", "io_bandwidth_read", 1e6, "hsx" },
	/* Haswell's leaves out the writes of part of a line. */
	{ "pcie_write", "io_bandwidth_write", 1e6, "hsx,bdx" },
};

/* For the events that none of Intel's metrics uses. Ours has the bits of all that match. */
static const struct pair event_pairs[] = {
	{ "llc_lookups", "UNC_CHA_TOR_INSERTS.IA" },
	{ "llc_misses", "UNC_CHA_TOR_INSERTS.IA_MISS" },
	{ "llc_miss_reads", "UNC_CHA_TOR_INSERTS.IA_MISS_DRD_OPT" },
	{ "llc_miss_read_cycles", "UNC_CHA_TOR_OCCUPANCY.IA_MISS_DRD_OPT" },
	{ "llc_miss_local_reads", "UNC_CHA_TOR_INSERTS.IA_MISS_DRD_OPT_LOCAL" },
	{ "llc_miss_local_prefetches", "UNC_CHA_TOR_INSERTS.IA_MISS_DRD_OPT_PREF_LOCAL" },
	{ "memory_peak_bytes", "UNC_M_DCLOCKTICKS" },
	{ "memory_peak_bytes", "UNC_M_CLOCKTICKS" },
	{ "upi_peak_bytes", "UNC_UPI_CLOCKTICKS" },
	{ "upi_transmit_busy_bytes", "UNC_UPI_TxL_FLITS.@(ALL|NON)_DATA" },
	{ "upi_receive_busy_bytes", "UNC_UPI_RxL_FLITS.@(ALL|NON)_DATA" },
	{ "upi_receive_bytes", "UNC_UPI_RxL_FLITS.ALL_DATA" },
	{ "pcie_read_bytes", "UNC_IIO_DATA_REQ_OF_CPU.MEM_READ.PART?" },
	{ "pcie_write_bytes", "UNC_IIO_DATA_REQ_OF_CPU.MEM_WRITE.PART?" },
	{ "hbm_read_bytes", "UNC_MCHBM_CAS_COUNT.RD" },
	{ "hbm_write_bytes", "UNC_MCHBM_CAS_COUNT.WR" },
	{ "cxl_read_bytes", "UNC_CXLCM_RxC_PACK_BUF_INSERTS.MEM_DATA" },
	{ "cxl_write_bytes", "UNC_CXLCM_TxC_PACK_BUF_INSERTS.MEM_DATA" },
	{ "cxl_write_bytes", "UNC_CXLDP_TxC_AGF_INSERTS.M2S_DATA" },
	{ "memory_read_bytes", "UNC_M_@(CAS_COUNT.RD|RD_DATA)" },
	{ "memory_write_bytes", "UNC_M_@(CAS_COUNT.WR|WR_DATA)" },
	{ "llc_clockticks", "UNC_@(C|CHA)_CLOCKTICKS" },
	{ "llc_lookups", "UNC_@(C_LLC_LOOKUP.ANY|CBO_CACHE_LOOKUP.ANY_MESI)" },
	{ "llc_misses", "UNC_@(C_LLC_LOOKUP.ANY|CBO_CACHE_LOOKUP.ANY_I)" },
	{ "llc_miss_reads", "UNC_C_TOR_INSERTS.MISS_OPCODE" },
	{ "llc_miss_read_cycles", "UNC_C_TOR_OCCUPANCY.MISS_OPCODE" },
	{ "llc_miss_local_reads", "UNC_C_TOR_INSERTS.MISS_LOCAL_OPCODE" },
	{ "llc_miss_local_read_cycles", "UNC_C_TOR_OCCUPANCY.MISS_LOCAL_OPCODE" },
	{ "llc_miss_remote_reads", "UNC_C_TOR_INSERTS.MISS_REMOTE_OPCODE" },
	{ "llc_miss_remote_read_cycles", "UNC_C_TOR_OCCUPANCY.MISS_REMOTE_OPCODE" },
	{ "upi_peak_bytes", "UNC_Q_CLOCKTICKS" },
	{ "upi_transmit_bytes", "UNC_Q_TxL_FLITS_G0.DATA" },
	{ "upi_receive_bytes", "UNC_Q_RxL_FLITS_G0.DATA" },
	{ "upi_transmit_busy_bytes", "UNC_Q_TxL_FLITS_G0.?(NON_)DATA" },
	{ "upi_receive_busy_bytes", "UNC_Q_RxL_FLITS_G0.?(NON_)DATA" },
};

static struct perfmon perfmon;
static unsigned int agreed, differed;
static json_t *compared;	/* the names of our events */

static double count_of(const char *unit, uint64_t config, uint64_t filter)
{
	uint64_t hash = (config * 31 + filter) * 0x9e3779b97f4a7c15;

	for (; *unit; unit++)
		hash = (hash ^ hash >> 29 ^ *unit) * 0x9e3779b97f4a7c15;
	return 1e9 + (hash >> 34);
}

/* An event for both schedulers also counts the next code. */
static double total_count(const struct total *total)
{
	double count = 0;

	for (unsigned int i = 0; i < total->num_events; i++) {
		const uint64_t *config = total->events[i].config;

		count += count_of(total->unit, config[0], config[1]) +
			 (config[2] ? count_of(total->unit, config[0] + 1, config[1]) : 0);
	}
	return count;
}

static double evaluate(const struct metric *metric)
{
	const struct metric_context context = { SECONDS, 1, CHAS };
	double values[FORMULA_MAX_NAMES];

	for (size_t i = 0; i < metric->num_inputs; i++) {
		const struct input *input = &metric->inputs[i];

		values[i] = total_count(&input->total) / (input->kind == READ_SUM ? 1 : CHAS);
		if (metric->builtin)
			values[i] *= (input->total.events->bytes ?: 1) / SECONDS;
	}
	return metric->builtin ? formula_evaluate(metric->formula, values) :
				 evaluate_intel_metric(metric->intel, values, &context);
}

static void judge(bool same, const struct pair *pair)
{
	agreed += same;
	differed += !same;
	if (!same)
		printf("%s is not Intel's %s\n", pair->ours, pair->theirs);
}

static bool is_published(const char *name)
{
	const struct intel_metric *metric;

	for_each_element(metric, perfmon.metrics.metrics, perfmon.metrics.count)
		if (!strcmp(metric->name, name))
			return true;
	return false;
}

static void check_metric(const struct totals *totals, const struct pair *pair)
{
	struct metric_list ours = {}, theirs = {};
	const struct metric *own;

	if (!is_published(pair->theirs) ||
	    (pair->machine && strncmp(getenv("LAB_MACHINE"), pair->machine, strlen(pair->machine))))
		return;
	add_metric(&ours, totals, NULL, pair->ours);
	add_metric(&theirs, totals, &perfmon, pair->theirs);
	own = &ours.metrics[ours.count - 1];
	if (theirs.metrics->absent)
		return;
	judge(!own->absent &&
	      fabs(evaluate(own) / evaluate(theirs.metrics) / pair->factor - 1) * 1e9 < 1, pair);
	for (size_t i = 0; i < own->num_inputs; i++)
		json_object_set_new(compared, find_variable(own->inputs[i].name).event,
				    json_true());
}

/* Skylake-SP's entries leave their filter open, so only the control is compared. */
static void check_event(const struct totals *totals, const struct pair *pair)
{
	const struct intel_event *entry;
	struct total ours, theirs;
	uint64_t config = 0;

	if (json_object_get(compared, pair->ours) || find_total(totals, pair->ours, &ours))
		return;
	for_each_element(entry, perfmon.events.events, perfmon.events.count) {
		struct intel_event event;
		bool one_box;

		if (fnmatch(pair->theirs, entry->name, FNM_EXTMATCH) ||
		    strcmp(entry->unit, ours.unit))
			continue;
		resolve_intel_event(&perfmon.events, xasprintf("%s:config1=0", entry->name), &event,
				    &one_box);
		config |= encode_total(totals, &event, &theirs) ? ~0ULL :
			  theirs.events->config[0] | SEEN;
	}
	if (!config)
		return;
	judge((ours.events->config[0] | SEEN) == config, pair);
	json_object_set_new(compared, pair->ours, json_true());
}

/* Intel's lists lack most fixed counters, and the remote reads of a CPU with one socket. */
static void check_coverage(const struct totals *totals)
{
	for (const char **name = total_names(totals); *name; name++) {
		if (json_object_get(compared, *name) || !strcmp(*name, "memory_clockticks") ||
		    (strstr(*name, "remote") && totals->machine->topology.count == 1))
			continue;
		printf("%s was compared with nothing\n", *name);
		differed++;
	}
}

int main(void)
{
	struct machine machine = read_machine();
	struct totals totals = list_totals(&machine);
	glob_t files;

	if (glob("/share/*_uncore*.json", 0, NULL, &files))
		errx(EXIT_FAILURE, "there are no event files");
	for (char **path = files.gl_pathv; *path; path++)
		read_mapped_file(*path, &perfmon.events);
	if (!glob("/share/*_metrics.json", 0, NULL, &files) &&
	    add_intel_metrics(read_json(*files.gl_pathv, INTEL_FILE_MAX_MIB), &perfmon.events,
			      &perfmon.metrics))
		errx(EXIT_FAILURE, "the metrics do not load");

	compared = json_object();
	for (size_t i = 0; i < ARRAY_SIZE(metric_pairs); i++)
		check_metric(&totals, &metric_pairs[i]);
	for (size_t i = 0; i < ARRAY_SIZE(event_pairs); i++)
		check_event(&totals, &event_pairs[i]);
	if (find_pmu(&machine.pmus, "socket_cha"))
		check_coverage(&totals);
	printf("%u built-in metrics and events agree with Intel's, and %u differ\n",
	       agreed, differed);
	return !!differed;
}
