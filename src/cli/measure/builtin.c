// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>

#include "cli/measure/builtin.h"
#include "cli/util/split.h"

#define BANDWIDTH(name, title, topic, direction) \
	name "_" direction, title " " direction, direction, UNIT_BANDWIDTH, TOPIC_##topic, \
	{ name "_" direction "_bytes" }

#define LATENCY(place, title, heading, otherwise) \
	place "read_latency", title, heading, UNIT_NS, TOPIC_CACHE, \
	{ "1e9 * llc_miss_" place "read_cycles / llc_miss_" place "reads / llc_clock", \
	  otherwise }, \
	"there were no such reads"

#define LINK_USE(direction, title, heading) \
	"upi_" direction "_utilisation", title, heading, UNIT_RATIO, TOPIC_PEAK, \
	{ "upi_" direction "_busy / upi_peak" }

#define LOCAL_READS "llc_miss_local_reads"
#define REMOTE_READS "llc_miss_remote_reads"
#define LOCAL_PREFETCHES "llc_miss_local_prefetches"
#define REMOTE_PREFETCHES "llc_miss_remote_prefetches"
#define REMOTE_SHARE(local, remote) "(" remote ") / (" local " + " remote ")"

const struct builtin builtins[] = {
	{ "sleep_share", "Time asleep", "asleep", UNIT_RATIO, TOPIC_CACHE,
	  { "max(0, 1 - memory_clockticks / awake_memory_clock)" }, .rare = true },

	{ BANDWIDTH("memory", "Memory", MEMORY, "read") },
	{ BANDWIDTH("memory", "Memory", MEMORY, "write") },
	{ "memory_total", "Memory read and write", "both", UNIT_BANDWIDTH, TOPIC_MEMORY,
	  { "memory_read_bytes + memory_write_bytes", "memory_" BOTH_DIRECTIONS "_bytes" },
	  .instead_of = { "memory_read", "memory_write" },
	  .as_reason = "this CPU gives only memory_total" },
	{ "memory_peak", "Memory peak", "memory peak", UNIT_BANDWIDTH, TOPIC_PEAK,
	  { "memory_peak" } },
	{ "memory_utilisation", "Share of that peak", "in use", UNIT_RATIO, TOPIC_PEAK,
	  { "(memory_read_bytes + memory_write_bytes) / memory_peak" } },
	{ BANDWIDTH("hbm", "HBM", HBM, "read"), .rare = true },
	{ BANDWIDTH("hbm", "HBM", HBM, "write"), .rare = true },
	{ BANDWIDTH("cxl", "CXL", CXL, "read"), .rare = true },
	{ BANDWIDTH("cxl", "CXL", CXL, "write"), .rare = true },
	{ BANDWIDTH("pmem", "Persistent", PMEM, "read"), .rare = true },
	{ BANDWIDTH("pmem", "Persistent", PMEM, "write"), .rare = true },

	{ LATENCY("", "Read latency", "latency", "llc_miss_sampled_ns / llc_miss_samples") },
	{ LATENCY("local_", "  local", "local", NULL) },
	{ LATENCY("remote_", "  remote", "remote", NULL) },
	{ "read_latency_cycles", "Read latency in cycles", "cycles", UNIT_CYCLES, TOPIC_CACHE,
	  { "llc_miss_core_cycles / llc_miss_requests" }, "there were no such reads",
	  .instead_of = { "read_latency" },
	  .as_reason = "this CPU gives only read_latency_cycles" },
	{ "remote_read_share", "Remote reads", "far reads", UNIT_RATIO, TOPIC_CACHE,
	  { REMOTE_SHARE(LOCAL_READS " + " LOCAL_PREFETCHES, REMOTE_READS " + " REMOTE_PREFETCHES),
	    REMOTE_SHARE(LOCAL_READS, REMOTE_READS) }, "there were no such reads" },
	{ "llc_miss_ratio", "Cache miss ratio", "misses", UNIT_RATIO, TOPIC_CACHE,
	  { "llc_misses / llc_lookups" }, "there were no such reads" },
	{ "uncore_frequency", "Uncore frequency", "clock", UNIT_HZ, TOPIC_CACHE,
	  { "llc_clock" } },

	{ BANDWIDTH("upi", "UPI", UPI, "receive") },
	{ BANDWIDTH("upi", "UPI", UPI, "transmit") },
	{ LINK_USE("receive", "Busiest link in", "UPI in") },
	{ LINK_USE("transmit", "Busiest link out", "UPI out") },
	{ BANDWIDTH("pcie", "PCIe", PCIE, "read") },
	{ BANDWIDTH("pcie", "PCIe", PCIE, "write") },
	{}
};

const struct builtin *const sleep_share = builtins;

/* Any other name is that of an event. */
static const struct {
	const char *name;
	struct variable is;
} derived[] = {
	{ "llc_clock", { "llc_clockticks", READ_CLOCK } },
	{ "memory_peak", { "memory_peak_bytes", READ_AT_START } },
	/* A link that leads nowhere may tick too, and would halve an average. */
	{ "upi_receive_busy", { "upi_receive_busy_bytes", READ_SUM, .busiest = true } },
	{ "upi_transmit_busy", { "upi_transmit_busy_bytes", READ_SUM, .busiest = true } },
	{ "upi_peak", { "upi_peak_bytes", READ_AT_START, .busiest = true } },
	{ "awake_memory_clock", { "memory_clockticks", READ_AT_START } },
};

char **formula_variables(const char *formula)
{
	char **words = split(formula, " +-*/(),"), **kept = words;

	for (char **word = words; *word; word++) {
		bool keep = isalpha((unsigned char)**word) && strcmp(*word, "max");

		for (char **earlier = words; earlier < kept; earlier++)
			keep &= !!strcmp(*earlier, *word);
		if (keep)
			*kept++ = *word;
		else
			free(*word);
	}
	*kept = NULL;
	return words;
}

struct variable find_variable(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(derived); i++)
		if (!strcmp(derived[i].name, name))
			return derived[i].is;
	return (struct variable){ name, READ_SUM };
}
