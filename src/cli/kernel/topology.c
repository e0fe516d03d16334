// SPDX-License-Identifier: GPL-2.0
/* Groups the online CPUs into dies. */
#include <stdio.h>
#include <string.h>

#include "cli/kernel/cpu.h"
#include "cli/kernel/inventory.h"
#include "cli/kernel/sysfs.h"
#include "cli/kernel/topology.h"
#include "cli/util/split.h"
#include "cli/util/text.h"

static int topology_id(int cpu, const char *file)
{
	uint64_t id;

	if (!sysfs_read_u64(&id, CPU_DIR "/cpu%d/topology/%s", cpu, file))
		return -1;
	return id;
}

static int socket_of_cpu(int cpu)
{
	return topology_id(cpu, "physical_package_id");
}

static int node_of_cpu(int cpu)
{
	auto_list names = sysfs_list(CPU_DIR "/cpu%d", cpu);
	int node = NO_NODE;

	for (char **name = names; *name; name++)
		if (sscanf(*name, "node%d", &node) == 1)
			break;
	return node;
}

static struct die *find_die(struct topology *topology, const struct die *like)
{
	struct die *die;

	for_each_die(die, topology)
		if (die->socket == like->socket && die->id == like->id)
			return die;
	die = APPEND(topology->dies, topology->count);
	*die = *like;
	return die;
}

static bool is_of_scope(const json_t *domain, const char *scope)
{
	return !strcmp(text_of(domain, "scope"), scope);
}

/* Without the driver's list, that is the whole socket. */
static int fabric_of_cpu(int cpu, const json_t *domains)
{
	const json_t *line;
	size_t i;

	json_array_foreach(domains, i, line) {
		auto_int *cpus = NULL;
		size_t count = 0;

		if (is_of_scope(line, "fabric") &&
		    parse_ranges(text_of(line, "cpus"), &cpus, &count) &&
		    has_number(cpus, count, cpu))
			return atoi(text_of(line, "domain"));
	}
	return 0;
}

static void add_cpu(struct topology *topology, int cpu, int die_id)
{
	struct die own = {
		.socket = socket_of_cpu(cpu),
		.id = die_id,
		.node = node_of_cpu(cpu),
	};
	struct die *die;

	/* It has just gone offline. */
	if (own.socket < 0)
		return;
	die = find_die(topology, &own);
	if (die->node != own.node)
		die->node = NO_NODE;
	*APPEND(die->cpus, die->num_cpus) = cpu;
}

static int compare_dies(const void *left, const void *right)
{
	const struct die *a = left, *b = right;

	return a->socket != b->socket ? a->socket - b->socket : a->id - b->id;
}

bool is_first_of_socket(const struct topology *topology, const struct die *die)
{
	return die == topology->dies || die[-1].socket != die->socket;
}

static int dies_online(const struct topology *topology, int socket)
{
	const struct die *die;
	int count = 0;

	for_each_die(die, topology)
		count += die->socket == socket;
	return count;
}

int socket_of_node(int node)
{
	auto_int *cpus = NULL;
	size_t count = read_ranges(&cpus, NODE_DIR "/node%d/cpulist", node);
	int socket = count ? socket_of_cpu(cpus[0]) : -1;

	for (size_t i = 1; i < count; i++)
		if (socket_of_cpu(cpus[i]) != socket)
			socket = -1;
	return socket;
}

/* What an offline CPU may stand for. It has no topology, but keeps its node. */
enum missing { MISSING_NOTHING, MISSING_DIE, MISSING_SOCKET };

static enum missing what_may_be_missing(void)
{
	enum missing most = MISSING_NOTHING;
	auto_int *present = NULL, *offline = NULL;
	size_t num_present = read_ranges(&present, CPU_DIR "/present");
	size_t num_offline = read_ranges(&offline, CPU_DIR "/offline");

	/* The list also has the CPUs that could be plugged in, but never were. */
	for (size_t i = 0; i < num_offline && most != MISSING_SOCKET; i++)
		if (has_number(present, num_present, offline[i]))
			most = socket_of_node(node_of_cpu(offline[i])) >= 0 ?
			       MISSING_DIE : MISSING_SOCKET;
	return most;
}

/*
 * sysfs has no logical die numbers, and die_id is unique in the machine on
 * some kernels and only in the socket on others. So number them in order. An
 * offline socket or die keeps its numbers, whereas firmware may simply skip an
 * id.
 */
static void infer_numbers(struct topology *topology)
{
	enum missing missing = what_may_be_missing();
	int per_socket = 1, place = -1;
	struct die *die;

	for_each_die(die, topology)
		if (dies_online(topology, die->socket) > per_socket)
			per_socket = dies_online(topology, die->socket);
	for_each_die(die, topology) {
		bool first = is_first_of_socket(topology, die);

		place = missing == MISSING_SOCKET ? die->socket : place + first;
		die->sibling_offline = missing != MISSING_NOTHING &&
				       dies_online(topology, die->socket) < per_socket;
		if (die->sibling_offline)
			die->id %= per_socket;
		else
			die->id = first ? 0 : die[-1].id + 1;
		die->logical = missing == MISSING_NOTHING ? die - topology->dies :
			       place * per_socket + die->id;
	}
}

/* Our driver knows what can only be inferred without it. */
static void take_listed_numbers(struct die *die, const json_t *domains, const char *scope)
{
	const json_t *line;
	int siblings = 0;
	size_t i;

	json_array_foreach(domains, i, line) {
		bool own = has_number(die->cpus, die->num_cpus, first_cpu(line));

		if (!is_of_scope(line, scope))
			continue;
		if (own)
			die->logical = atoi(text_of(line, "domain"));
		if (atoi(text_of(line, "socket")) != die->socket)
			continue;
		if (first_cpu(line) < 0)
			die->sibling_offline = true;
		/* The list lacks a sibling that has never run. */
		if (own && siblings > die->id)
			die->id = siblings;
		siblings++;
	}
}

/* A fabric may have several nodes, and one of them may have left with its core complexes. */
static bool may_lack_node(const struct die *die, const json_t *domains)
{
	const json_t *line;
	size_t i;

	json_array_foreach(domains, i, line)
		if (is_of_scope(line, "l3") && first_cpu(line) < 0 &&
		    atoi(text_of(line, "socket")) == die->socket)
			return what_may_be_missing() == MISSING_SOCKET;
	return false;
}

struct topology read_topology(void)
{
	json_auto_t *domains = read_inventory("domains");
	bool by_fabric = identify_cpu().amd;
	struct topology topology = {};
	struct die *die;
	auto_int *cpus = NULL;
	size_t count = read_ranges(&cpus, CPU_DIR "/online");

	for (size_t i = 0; i < count; i++)
		add_cpu(&topology, cpus[i], by_fabric ? fabric_of_cpu(cpus[i], domains) :
							topology_id(cpus[i], "die_id"));
	if (!topology.count)
		errx(EXIT_FAILURE, "no CPU is listed in " CPU_DIR);
	qsort(topology.dies, topology.count, sizeof(*topology.dies),
	      compare_dies);
	infer_numbers(&topology);
	for_each_die(die, &topology) {
		take_listed_numbers(die, domains, by_fabric ? "fabric" : "die");
		if (by_fabric && may_lack_node(die, domains))
			die->node = NO_NODE;
	}
	return topology;
}

void free_topology(struct topology *topology)
{
	struct die *die;

	for_each_die(die, topology)
		free(die->cpus);
	free(topology->dies);
}

int owner_cpu(const struct pmu *pmu, const struct die *die, size_t nth)
{
	const int *cpus;
	size_t count = pmu_cpus(pmu, &cpus);

	for (size_t i = 0; i < count; i++)
		if (has_number(die->cpus, die->num_cpus, cpus[i]) && !nth--)
			return cpus[i];
	return -1;
}

size_t count_owners(const struct pmu *pmu, int socket)
{
	auto_int *cpus = NULL;
	size_t owners = 0, count = read_ranges(&cpus, "%s/cpumask", pmu->dir);

	for (size_t i = 0; i < count; i++)
		owners += socket_of_cpu(cpus[i]) == socket;
	return owners;
}

bool run_on_cpus(const int *cpus, size_t count)
{
	int limit = count ? cpus[count - 1] + 1 : 1;
	cpu_set_t *set = checked(CPU_ALLOC(limit));
	size_t size = CPU_ALLOC_SIZE(limit);
	bool moved;

	CPU_ZERO_S(size, set);
	for (size_t i = 0; i < count; i++)
		CPU_SET_S(cpus[i], size, set);
	moved = !sched_setaffinity(0, size, set);
	CPU_FREE(set);
	return moved;
}

void save_affinity(struct affinity *affinity)
{
	if (sched_getaffinity(0, sizeof(affinity->cpus), affinity->cpus))
		err(EXIT_FAILURE, "cannot tell on which CPUs we may run");
}

void restore_affinity(const struct affinity *affinity)
{
	sched_setaffinity(0, sizeof(affinity->cpus), affinity->cpus);
}
