// SPDX-License-Identifier: GPL-2.0
/* Opens the events that count bytes on each box, and reads them. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/measure/traffic.h"

/* What traffic_open() works from. */
struct search {
	struct traffic *traffic;
	const struct machine *machine;
	char *failure;		/* the last open that failed */
	bool fatal;		/* and not for want of that box */
};

static char *box_name(enum traffic_kind kind, const struct pmu *pmu, const struct die *die)
{
	if (kind == TRAFFIC_PCIE)
		return box_bus(pmu, die);
	return xasprintf("%d", pmu->box < 0 ? 0 : pmu->box);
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

		search->fatal = !pmu_lacks_box(error);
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

			probe->scale = event->bytes;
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

	for_each_pmu(pmu, &search->machine->pmus) {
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
	for_each_die(die, &search->machine->topology) {
		if (die->socket != socket)
			continue;
		for_each_pmu(pmu, &search->machine->pmus) {
			if (!is_box_of(pmu, source->unit))
				continue;
			add_box(search, source, pmu, die);
			/* A PMU gets one meter on a die, even if it has more boxes. */
			broken |= owner_cpu(pmu, die, 1) >= 0;
		}
		broken |= has_broken_box(search->machine, source->unit, die);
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
	if (!search->machine->pmus.count)
		return xstrdup(NO_PMUS);
	return xstrdup("no event is known that counts this traffic on this CPU");
}

char *traffic_open(struct traffic *traffic, unsigned int kinds)
{
	const struct machine *machine = &traffic->machine;
	struct search search = { traffic, machine };
	const struct die *die;
	char *why = NULL;

	*traffic = (struct traffic){ .kinds = kinds, .machine = read_machine() };
	for (int kind = 0; kind < TRAFFIC_KINDS; kind++) {
		struct source source;

		if (!(kinds & 1 << kind) || !find_source(&machine->pmus, kind, &source))
			continue;
		for_each_die(die, &machine->topology)
			if (is_first_of_socket(&machine->topology, die))
				add_socket(&search, &source, die->socket);
	}
	if (search.fatal || (kinds && !traffic->count)) {
		why = why_nothing(&search);
		traffic_close(traffic);
	}
	free(search.failure);

	/* Opening takes a while: begin every meter's interval together. */
	traffic_sample(traffic);
	traffic->watch.stalled = false;
	return why;
}

void traffic_close(struct traffic *traffic)
{
	struct meter *meter;

	for_each_meter(meter, traffic)
		close_meter(meter);
	free(traffic->meters);
	free_machine(&traffic->machine);
	*traffic = (struct traffic){};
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
			add_flow(flow, read_probe(&traffic->watch, &probes[i]));
		for (unsigned int i = 1; i <= num_boxes; i++)
			add_flow(flow, meter[i].flows[direction]);
		if (meter->incomplete)
			add_flow(flow, UNCOUNTED_FLOW);
	}
}

void traffic_sample(struct traffic *traffic)
{
	unsigned int num_boxes = 0;

	begin_sample(&traffic->watch);
	/* Backwards, so that each total comes after its boxes. */
	for (size_t i = traffic->count; i--;) {
		struct meter *meter = &traffic->meters[i];

		sample_meter(traffic, meter, meter->pmu ? 0 : num_boxes);
		num_boxes = meter->pmu ? num_boxes + 1 : 0;
	}
	end_sample(&traffic->watch);
}
