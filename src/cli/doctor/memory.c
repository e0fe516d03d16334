// SPDX-License-Identifier: GPL-2.0
/* Moves a known amount through each node's memory, and sees who counts it. */
#include <emmintrin.h>
#include <linux/mempolicy.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/doctor/memory.h"
#include "cli/kernel/sysfs.h"
#include "cli/measure/traffic.h"

#define CHECK "memory-test"
#define MIB (1 << 20)
#define AMOUNT (64 * MIB)
#define LINE_BYTES 64
#define MAX_NODES 1024
#define ATTEMPTS 3
/* Without one channel of twelve, the count is below this. */
#define LEAST_SHARE 0.95
/* Prefetches and directory updates add traffic of their own. */
#define MOST_SHARE 1.5
/* For other sockets, and for an idle machine. */
#define STRAY_SHARE 0.25

enum { READ, WRITE };

/* Bytes over one interval. */
struct bytes_seen {
	double here;
	double elsewhere;
	bool whole;
};

struct trial {
	struct traffic *traffic;
	int node;
	int socket;	/* -1 if the node spans several, as with numa=off */
	long long *buffer;
};

enum outcome { PASSED, TOO_LITTLE, FAILED, NOISY };

/* No cache keeps a line, so each pass must go to memory. */
static void flush(long long *buffer)
{
	for (size_t at = 0; at < AMOUNT; at += LINE_BYTES)
		_mm_clflush((char *)buffer + at);
	_mm_mfence();
}

/* Streaming stores do not read the line first. */
static void write_all(long long *buffer)
{
	for (size_t i = 0; i < AMOUNT / sizeof(*buffer); i++)
		_mm_stream_si64(&buffer[i], i);
	flush(buffer);
}

static void read_all(const long long *buffer)
{
	long long sum = 0;

	for (size_t i = 0; i < AMOUNT / sizeof(*buffer); i++)
		sum += buffer[i];
	asm volatile("" : : "r"(sum));
}

static void add_up(const struct trial *trial, int direction, struct bytes_seen *seen)
{
	const struct meter *meter;

	traffic_sample(trial->traffic);
	for_each_meter(meter, trial->traffic) {
		const struct flow *flow = &meter->flows[direction];

		if (meter->pmu)
			continue;
		if (trial->socket < 0 || meter->socket == trial->socket) {
			seen->here += flow->bytes;
			seen->whole &= flow_share(flow) == 1;
		} else {
			seen->elsewhere += flow->bytes;
		}
	}
}

/* Channels that have too few counters are counted in rounds, since an estimate will not do. */
static void run_round(const struct trial *trial, int round, int direction,
		      struct bytes_seen *busy, struct bytes_seen *idle)
{
	int counted = trial->traffic->meters->directions[direction] ? direction : !direction;

	traffic_choose_round(trial->traffic, round, counted);
	flush(trial->buffer);
	traffic_sample(trial->traffic);
	if (direction == WRITE)
		write_all(trial->buffer);
	else
		read_all(trial->buffer);
	add_up(trial, counted, busy);
	usleep(trial->traffic->watch.seconds * 1e6);
	add_up(trial, counted, idle);
}

static enum outcome try_pass(const struct trial *trial, int direction,
			     struct bytes_seen *busy)
{
	struct bytes_seen idle = {};

	*busy = (struct bytes_seen){ .whole = true };
	for (int round = 0; round < trial->traffic->rounds; round++)
		run_round(trial, round, direction, busy, &idle);

	if (!busy->whole)
		return FAILED;
	if (busy->here < LEAST_SHARE * AMOUNT)
		return TOO_LITTLE;
	/* Other programs' traffic may be making up for a missing channel. */
	if (idle.here + idle.elsewhere > STRAY_SHARE * AMOUNT ||
	    busy->here - idle.here < LEAST_SHARE * AMOUNT)
		return NOISY;
	return busy->here - idle.here > MOST_SHARE * AMOUNT ||
	       busy->elsewhere - idle.elsewhere > STRAY_SHARE * AMOUNT ?
	       FAILED : PASSED;
}

static void note_shortfall(struct exam *exam, const struct trial *trial)
{
	const struct die *die;

	for_each_die(die, &exam->topology)
		if (trial->socket < 0 || die->socket == trial->socket)
			*APPEND(exam->short_sockets, exam->num_short_sockets) = die->socket;
}

static void test_direction(struct exam *exam, const struct trial *trial,
			   int direction)
{
	enum outcome outcome = FAILED;
	struct bytes_seen seen = {};
	char place[32] = "all sockets";
	auto_char *text = NULL;

	/* A burst from another program should not decide, but it can only add. */
	for (int i = 0; i < ATTEMPTS && outcome != PASSED && outcome != TOO_LITTLE; i++)
		outcome = try_pass(trial, direction, &seen);

	if (outcome == TOO_LITTLE)
		note_shortfall(exam, trial);
	if (trial->socket >= 0)
		snprintf(place, sizeof(place), "socket %d", trial->socket);
	text = xasprintf("%s %d MiB on node %d: %s counted %.1f MiB, the others %.1f",
			 direction == WRITE ? "wrote" : "read", AMOUNT / MIB,
			 trial->node, place, seen.here / MIB,
			 seen.elsewhere / MIB);
	if (outcome == PASSED)
		report(exam, CHECK, LEVEL_OK, NULL, "%s", text);
	else if (outcome == NOISY)
		report(exam, CHECK, LEVEL_PROBLEM, "try again when it is idle",
		       "%s, but the machine is too busy to judge", text);
	else
		report(exam, CHECK, LEVEL_PROBLEM, BUG_REMEDY, "%s%s", text,
		       seen.whole ? "" : "; some channel was not counting");
}

static bool run_on_node(int node)
{
	auto_int *cpus = NULL;
	size_t count = read_ranges(&cpus, NODE_DIR "/node%d/cpulist", node);

	return run_on_cpus(cpus, count);
}

/* Preferred, then checked: binding to a full node would wake the OOM killer. */
static bool place_buffer(const struct trial *trial)
{
	unsigned long nodes[MAX_NODES / 64] = {};

	nodes[trial->node / 64] = 1UL << trial->node % 64;
	madvise(trial->buffer, AMOUNT, MADV_HUGEPAGE);
	if (syscall(SYS_mbind, trial->buffer, AMOUNT, MPOL_PREFERRED, nodes,
		    MAX_NODES + 1, 0))
		return false;
	for (size_t at = 0; at < AMOUNT; at += getpagesize())
		((char *)trial->buffer)[at] = 1;
	return !syscall(SYS_mbind, trial->buffer, AMOUNT, MPOL_BIND, nodes,
			MAX_NODES + 1, MPOL_MF_STRICT);
}

static void test_node(struct exam *exam, struct traffic *traffic, int node)
{
	struct trial trial = { .traffic = traffic, .node = node, .socket = socket_of_node(node) };

	if (node >= MAX_NODES || !run_on_node(node)) {
		report(exam, CHECK, LEVEL_UNTESTED, NULL,
		       "node %d has no CPU that we may run on", node);
		return;
	}
	trial.buffer = mmap(NULL, AMOUNT, PROT_READ | PROT_WRITE,
			    /* cppcheck-suppress invalidFunctionArg */
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (trial.buffer == MAP_FAILED)
		err(EXIT_FAILURE, "cannot allocate %d MiB", AMOUNT / MIB);
	if (place_buffer(&trial)) {
		test_direction(exam, &trial, WRITE);
		test_direction(exam, &trial, READ);
	} else {
		report(exam, CHECK, LEVEL_UNTESTED, NULL,
		       "node %d has no %d MiB free for us", node, AMOUNT / MIB);
	}
	munmap(trial.buffer, AMOUNT);
}

static void test_nodes(struct exam *exam, struct traffic *traffic)
{
	auto_int *nodes = NULL;
	size_t count = read_ranges(&nodes, NODE_DIR "/has_memory");

	if (!count)
		report(exam, CHECK, LEVEL_UNTESTED, NULL,
		       "this kernel lists no NUMA node");
	for (size_t i = 0; i < count; i++)
		test_node(exam, traffic, nodes[i]);
}

void test_memory(struct exam *exam)
{
	struct machine machine = read_machine();
	struct traffic traffic;
	auto_char *failure = traffic_open(&traffic, &machine, 1 << TRAFFIC_MEMORY, true);
	const char *why = failure ?: traffic_why_empty(&traffic);
	bool expected = false;

	for (size_t i = 0; i < json_array_size(exam->units); i++)
		expected |= counts_memory(json_array_get(exam->units, i));
	if (why)
		report(exam, CHECK, expected ? LEVEL_PROBLEM : LEVEL_UNTESTED, NULL, "%s", why);
	else
		test_nodes(exam, &traffic);
	traffic_close(&traffic);
	free_machine(&machine);
}
