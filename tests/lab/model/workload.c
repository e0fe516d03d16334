// SPDX-License-Identifier: GPL-2.0
/* Reads, checks and keeps workloads, and tells what a tool should find. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workload.h"

#define MAX_RATE 1e13
#define MAX_NS 1e4
#define BUS_BYTES 8

enum generation generation;

static const struct key_rule {
	const char *name;
	double max;
	enum part part; /* that must carry it */
	double fallback;
} keys[KEYS] = {
	[READ] = { "read", MAX_RATE, MEMORY },
	[WRITE] = { "write", MAX_RATE, MEMORY },
	[HBM_READ] = { "hbm-read", MAX_RATE, HBM },
	[HBM_WRITE] = { "hbm-write", MAX_RATE, HBM },
	[CXL_READ] = { "cxl-read", MAX_RATE, CXL },
	[CXL_WRITE] = { "cxl-write", MAX_RATE, CXL },
	[PMEM_READ] = { "pmem-read", MAX_RATE, MEMORY },
	[PMEM_WRITE] = { "pmem-write", MAX_RATE, MEMORY },
	[LOOKUPS] = { "lookups", MAX_RATE, CACHE },
	[MISS_RATIO] = { "miss-ratio", 1, NO_PART, 0.5 },
	[REMOTE] = { "remote", 1 },
	[LOCAL_NS] = { "local-ns", MAX_NS, NO_PART, 100 },
	[REMOTE_NS] = { "remote-ns", MAX_NS, NO_PART, 200 },
	[UPI_TRANSMIT] = { "upi-transmit", MAX_RATE, LINKS },
	[UPI_RECEIVE] = { "upi-receive", MAX_RATE, LINKS },
	[PCIE_READ] = { "pcie-read", MAX_RATE, DEVICES },
	[PCIE_WRITE] = { "pcie-write", MAX_RATE, DEVICES },
	[PORT] = { "port", 7 },
	[DUTY] = { "duty", 1, NO_PART, 1 },
};

/* A die's own comes first, then those of its clusters. */
static struct workload workloads[MAX_DIES][1 + MAX_CLUSTERS];
static double draft[KEYS];

#define for_each_workload(w, die)                    \
	for (struct workload * (w) = workloads[die]; \
	     (w) <= workloads[die] + MAX_CLUSTERS; (w)++)

static const char *__attribute__((__format__(__printf__, 1, 2)))
refusal(const char *format, ...)
{
	static char text[160];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	return text;
}

void workload_begin(void)
{
	for (unsigned int key = 0; key < KEYS; key++)
		draft[key] = keys[key].fallback;
}

const char *workload_set(const char *text)
{
	int length = strcspn(text, "=");
	const char *number = text + length + 1;
	unsigned int key = 0;
	char *end;

	if (!text[length])
		return refusal("\"%s\" is not KEY=VALUE", text);
	while (key < KEYS && (strncmp(keys[key].name, text, length) ||
			      keys[key].name[length]))
		key++;
	if (key == KEYS)
		return refusal("a workload has no key \"%.*s\"", length, text);

	draft[key] = strtod(number, &end);
	if (end == number || *end ||
	    !(draft[key] >= 0 && draft[key] <= keys[key].max))
		return refusal("%s takes a number from 0 to %g, not \"%s\"",
			       keys[key].name, keys[key].max, number);
	return NULL;
}

static const char *check_site(int die, int node)
{
	if (!generation)
		return "the machine takes no workload";
	if (die < 0 || die >= (int)die_count)
		return "the machine has no such socket";
	if (node < LAB_ALL || node >= (int)cluster_count())
		return refusal("no such node: a socket has %u",
			       cluster_count());
	return NULL;
}

/* Intel's lists for Xeon 6 put DCLK at a quarter of the data rate, not half. */
static uint64_t memory_peak(struct site site)
{
	bool quarter = !!(generation & XEON_6) != settings.other_gear;

	/* No source says what a Core Ultra's controller moves in a clock. */
	if (generation == ULTRA)
		return 0;
	return carriers_hz(site, "imc") * (quarter ? 4 : 2) * BUS_BYTES;
}

static double die_total(unsigned int die, enum key key)
{
	double total = 0;

	for_each_workload(workload, die)
		total += workload->value[key];
	return total;
}

/* The die's total, once the draft has replaced what runs at @site. */
static double new_total(struct site site, enum key key)
{
	return die_total(site.die, key) + draft[key] -
	       workloads[site.die][1 + site.node].value[key];
}

static const char *check_machine(struct site site)
{
	unsigned int ports = generation & SKYLAKES ? 4 : 8;

	for (unsigned int key = 0; key < KEYS; key++) {
		const char *unit = machine_effects()->units[keys[key].part];

		if (draft[key] && keys[key].part && !count_carriers(site, unit))
			return refusal("%s: socket %u has no %s box to carry it",
				       keys[key].name, site.die, unit ?: "known");
	}
	if ((draft[UPI_TRANSMIT] || draft[UPI_RECEIVE]) && die_count == 1)
		return "the machine has no link to another socket";
	if ((draft[PMEM_READ] || draft[PMEM_WRITE]) &&
	    !(generation & (CLX | ICX | SPR)))
		return "this CPU takes no persistent memory";
	if (draft[REMOTE] && topology.sockets == 1)
		return "remote: the machine has no other socket";
	if (draft[PORT] != (int)draft[PORT] || draft[PORT] >= ports)
		return refusal("port: a stack has the ports 0 to %u",
			       ports - 1);
	return NULL;
}

static const char *check_peaks(struct site site)
{
	struct site die = { site.die, LAB_ALL };
	double slots = link_slots(site.die);

	if (memory_peak(die) &&
	    (draft[READ] + draft[WRITE] > memory_peak(site) ||
	     new_total(site, READ) + new_total(site, WRITE) > memory_peak(die)))
		return "read and write exceed the memory's peak";
	for (enum key key = UPI_TRANSMIT; key <= UPI_RECEIVE; key++)
		if (slots && used_slots(new_total(site, key)) > slots)
			return refusal("%s: with headers, the links carry %.0f",
				       keys[key].name, slots / used_slots(1));
	return NULL;
}

const char *workload_start(int die, int node)
{
	int first = die == LAB_ALL ? 0 : die;
	int last = die == LAB_ALL ? (int)die_count - 1 : die;
	const char *error = check_site(first, node);

	for (die = first; !error && die <= last; die++) {
		struct site site = { die, node };

		error = check_machine(site) ?: check_peaks(site);
	}
	for (die = first; !error && die <= last; die++) {
		struct workload *workload = &workloads[die][1 + node];

		workload->site = (struct site){ die, node };
		workload->runs = true;
		memcpy(workload->value, draft, sizeof(draft));
	}
	return error;
}

void workload_forget_all(void)
{
	memset(workloads, 0, sizeof(workloads));
}

double workload_duty(unsigned int die)
{
	double duty = 0;

	for_each_workload(workload, die)
		if (workload->value[DUTY] > duty)
			duty = workload->value[DUTY];
	return duty;
}

static bool has_workload(unsigned int die)
{
	for_each_workload(workload, die)
		if (workload->runs)
			return true;
	return false;
}

static void start_die(unsigned int die)
{
	const struct effects *effects = machine_effects();
	struct target target = { .pace = die, .duty = workload_duty(die) };

	for_each_workload(workload, die) {
		target.site = workload->site;
		if (workload->runs)
			effects->start(&target, workload->value);
	}
	target.site = (struct site){ die, LAB_ALL };
	if (effects->start_links)
		effects->start_links(&target, die_total(die, UPI_TRANSMIT),
				     die_total(die, UPI_RECEIVE));
}

void workload_start_flows(void)
{
	for (unsigned int die = 0; die < die_count; die++)
		if (has_workload(die))
			start_die(die);
}

static uint64_t utilisation(unsigned int die, enum key key)
{
	if (!has_workload(die) || !link_slots(die))
		return LAB_NO_FACT;
	return used_slots(die_total(die, key)) / link_slots(die) * LAB_WHOLE +
	       0.5;
}

const char *workload_facts(int die, int node, uint64_t *facts)
{
	const char *error = check_site(die, node);

	if (error)
		return error;
	facts[LAB_UNCORE_HZ] = cache_hz(die) ?: LAB_NO_FACT;
	facts[LAB_MEMORY_PEAK] = memory_peak((struct site){ die, node }) ?:
					 LAB_NO_FACT;
	facts[LAB_UPI_PEAK] = LAB_NO_FACT;
	if (data_slots(1))
		facts[LAB_UPI_PEAK] = link_slots(die) / data_slots(1) + 0.5;
	facts[LAB_UPI_TRANSMIT_UTILISATION] = utilisation(die, UPI_TRANSMIT);
	facts[LAB_UPI_RECEIVE_UTILISATION] = utilisation(die, UPI_RECEIVE);
	return NULL;
}
