// SPDX-License-Identifier: GPL-2.0
/* Opens the events that count bytes on each box, and reads them. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/kernel/inventory.h"
#include "cli/kernel/sysfs.h"
#include "cli/kernel/topology.h"
#include "cli/measure/pace.h"
#include "cli/measure/traffic.h"
#include "cli/util/split.h"

/* perf's clock is not quite ours. */
#define CLOCK_SLACK 0.99

/* What traffic_open() works from. */
struct search {
	struct traffic *traffic;
	struct pmu_list pmus;
	struct topology topology;
	struct dead_boxes dead;
	char *failure;		/* the last open that failed */
	bool fatal;		/* and not for want of that box */
};

/* This die's entry in numa_nodes or root_buses, or NULL. */
static char *die_entry(const struct pmu *pmu, const char *file,
		       const struct die *die)
{
	auto_char *text = sysfs_read(PMU_DIR "/%s/%s", pmu->name, file);
	auto_list entries = split(text, " ");

	for (int i = 0; entries[i]; i++)
		if (i == die->logical && strcmp(entries[i], "-"))
			return xstrdup(entries[i]);
	return NULL;
}

static int box_node(const struct pmu *pmu, const struct die *die)
{
	auto_char *entry = die_entry(pmu, "numa_nodes", die);
	uint64_t node;

	return entry && parse_u64(entry, &node) ? (int)node : die->node;
}

static char *box_name(enum traffic_kind kind, const struct pmu *pmu,
		      const struct die *die)
{
	int number = pmu->box < 0 ? 0 : pmu->box;
	char *bus;

	if (kind != TRAFFIC_PCIE)
		return xasprintf("%d", number);
	bus = die_entry(pmu, "root_buses", die);
	if (!bus)
		bus = sysfs_read(PMU_DIR "/%s/die%d", pmu->name, die->logical);
	return bus ? bus : xasprintf("stack%d", number);
}

static void close_meter(struct meter *meter)
{
	for (int direction = 0; direction < DIRECTIONS; direction++)
		for (unsigned int i = 0; i < meter->num_probes; i++)
			if (meter->probes[direction][i].fd >= 0)
				close(meter->probes[direction][i].fd);
	free(meter->pmu);
	free(meter->name);
}

static int open_probe(struct search *search, const struct pmu *pmu,
		      const struct event *event, int cpu)
{
	int fd = pmu_open(pmu, event, cpu);

	if (fd < 0 && !search->fatal) {
		int error = errno;

		/* The in-tree driver says EINVAL where a die lacks the box. */
		search->fatal = error != ENOENT && error != ENODEV &&
				error != EINVAL;
		free(search->failure);
		search->failure = xasprintf("cannot count on %s: %s", pmu->name,
					    pmu_open_error(error));
	}
	return fd;
}

static void add_box(struct search *search, const struct source *source,
		    const struct pmu *pmu, const struct die *die)
{
	struct meter meter = {
		.kind = source->kind,
		.socket = die->socket,
		.die = die->id,
		.num_probes = source->num_probes,
	};
	int cpu = owner_cpu(pmu, die, 0);
	bool opened = cpu >= 0;

	for (int direction = 0; direction < DIRECTIONS; direction++) {
		for (unsigned int i = 0; i < meter.num_probes; i++) {
			const struct event *event = &source->events[direction][i];
			struct probe *probe = &meter.probes[direction][i];

			probe->bytes_per_count = event->bytes;
			probe->fd = opened ? open_probe(search, pmu, event, cpu) : -1;
			opened = probe->fd >= 0;
		}
	}
	if (!opened) {
		close_meter(&meter);
		return;
	}
	meter.pmu = xstrdup(pmu->name);
	meter.name = box_name(source->kind, pmu, die);
	meter.node = box_node(pmu, die);
	*APPEND(search->traffic->meters, search->traffic->count) = meter;
}

/*
 * A disabled channel and one that cannot be reached both fail to open. The
 * socket PMU tells them apart: it refuses a die that has no true total.
 */
static bool lacks_total(const struct search *search, enum traffic_kind kind,
			const struct die *die)
{
	auto_char *name = total_name(kind, 0);
	const struct pmu *pmu;
	struct event event;

	for_each_pmu(pmu, &search->pmus) {
		int fd, cpu = owner_cpu(pmu, die, 0);

		if (pmu->kind != PMU_SOCKET || !pmu_encode(pmu, name, &event))
			continue;
		fd = cpu < 0 ? -1 : pmu_open(pmu, &event, cpu);
		if (fd < 0)
			return true;
		close(fd);
	}
	return false;
}

static bool has_broken_box(const struct search *search, const char *unit,
			   const struct die *die)
{
	const struct dead_box *box;

	for_each_dead_box(box, &search->dead)
		if (!box->disabled && !strcmp(box->pmu.unit, unit) &&
		    has_number(die->cpus, die->num_cpus, box->cpu))
			return true;
	return false;
}

static void add_socket(struct search *search, const struct source *source,
		       int socket)
{
	struct traffic *traffic = search->traffic;
	size_t total = traffic->count;
	const struct die *die;
	const struct pmu *pmu;
	bool broken = false;

	*APPEND(traffic->meters, traffic->count) = (struct meter){
		.kind = source->kind,
		.socket = socket,
		.die = -1,
		.node = NO_NODE,
		.name = xstrdup("total"),
	};
	for_each_die(die, &search->topology) {
		if (die->socket != socket)
			continue;
		for_each_pmu(pmu, &search->pmus) {
			if (pmu->kind != PMU_BOX || strcmp(pmu->unit, source->unit))
				continue;
			add_box(search, source, pmu, die);
			/* A PMU gets one meter on a die, even if it has more boxes. */
			broken |= owner_cpu(pmu, die, 1) >= 0;
		}
		broken |= has_broken_box(search, source->unit, die);
		if (broken || die->sibling_offline ||
		    lacks_total(search, source->kind, die))
			traffic->meters[total].incomplete = true;
	}
	/* A socket may truly have no such box. */
	if (traffic->count == total + 1 && !broken)
		close_meter(&traffic->meters[--traffic->count]);
}

static char *why_nothing(const struct search *search)
{
	if (search->failure)
		return xstrdup(search->failure);
	if (!search->pmus.count)
		return xstrdup("there are no uncore PMUs; 'pmubox doctor' says why");
	return xstrdup("no event is known that counts this traffic on this CPU");
}

/* What the choice of meters depends on. */
static char *read_circumstances(void)
{
	auto_char *online = sysfs_read(CPU_DIR "/online");
	auto_char *dead = sysfs_read(MODULE_DIR "/dead_boxes");
	/* A socket may have gone and returned since the last look. */
	auto_char *departures = sysfs_read(MODULE_DIR "/departures");

	return xasprintf("%s\n%s\n%s", online ?: "", dead ?: "", departures ?: "");
}

char *traffic_open(struct traffic *traffic, unsigned int kinds)
{
	struct search search = { .traffic = traffic };
	const struct die *die;
	char *why = NULL;

	*traffic = (struct traffic){
		.kinds = kinds,
		.circumstances = read_circumstances(),
	};
	search.pmus = list_pmus();
	search.topology = read_topology();
	search.dead = read_dead_boxes();
	for (int kind = 0; kind < TRAFFIC_KINDS; kind++) {
		struct source source;

		if (!(kinds & 1 << kind) || !find_source(&search.pmus, kind, &source))
			continue;
		for_each_die(die, &search.topology)
			if (is_first_of_socket(&search.topology, die))
				add_socket(&search, &source, die->socket);
	}
	if (search.fatal || !traffic->count) {
		why = why_nothing(&search);
		traffic_close(traffic);
	}
	free(search.failure);
	free_dead_boxes(&search.dead);
	free_topology(&search.topology);
	free_pmus(&search.pmus);

	/* Opening takes a while: begin every meter's interval together. */
	traffic_sample(traffic);
	traffic->stalled = false;
	return why;
}

void traffic_close(struct traffic *traffic)
{
	struct meter *meter;

	for_each_meter(meter, traffic)
		close_meter(meter);
	free(traffic->meters);
	free(traffic->circumstances);
	*traffic = (struct traffic){};
}

static struct flow read_probe(struct traffic *traffic, struct probe *probe)
{
	struct reading before = probe->last;
	bool readable = pmu_read(probe->fd, &probe->last);
	double enabled = (probe->last.enabled_ns - before.enabled_ns) / 1e9;
	struct flow flow = flow_between(&before, &probe->last,
					probe->bytes_per_count);

	/* When perf ends an event, both its times stop, and it still looks whole. */
	if (!readable ||
	    enabled < CLOCK_SLACK * (traffic->sampled_at - traffic->resting_since)) {
		flow.running *= enabled / traffic->seconds;
		traffic->stalled = true;
	}
	return flow;
}

/* A total's parts are the @num_boxes meters after it. */
static void sample_meter(struct traffic *traffic, struct meter *meter,
			 unsigned int num_boxes)
{
	for (int direction = 0; direction < DIRECTIONS; direction++) {
		struct probe *probes = meter->probes[direction];
		struct flow *flow = &meter->flows[direction];

		*flow = (struct flow){};
		for (unsigned int i = 0; i < meter->num_probes; i++)
			add_flow(flow, read_probe(traffic, &probes[i]));
		for (unsigned int i = 1; i <= num_boxes; i++)
			add_flow(flow, meter[i].flows[direction]);
		if (meter->incomplete)
			add_flow(flow, UNCOUNTED_FLOW);
	}
}

void traffic_sample(struct traffic *traffic)
{
	double now = monotonic_seconds();
	unsigned int num_boxes = 0;

	traffic->seconds = now - traffic->sampled_at;
	traffic->sampled_at = now;
	traffic->stalled = false;
	/* Backwards, so that each total comes after its boxes. */
	for (size_t i = traffic->count; i--;) {
		struct meter *meter = &traffic->meters[i];

		sample_meter(traffic, meter, meter->pmu ? 0 : num_boxes);
		num_boxes = meter->pmu ? num_boxes + 1 : 0;
	}
	traffic->resting_since = monotonic_seconds();
}

bool traffic_is_stale(const struct traffic *traffic)
{
	auto_char *now = read_circumstances();

	return strcmp(now, traffic->circumstances) || traffic->stalled;
}

void traffic_start(struct traffic *traffic, unsigned int kinds)
{
	char *why = traffic_open(traffic, kinds);

	if (why)
		errx(EXIT_FAILURE, "%s", why);
}

void traffic_reopen(struct traffic *traffic)
{
	unsigned int kinds = traffic->kinds;

	traffic_close(traffic);
	traffic_start(traffic, kinds);
}
