// SPDX-License-Identifier: GPL-2.0
/* Opens the events that count bytes on each box, and reads them. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/measure/traffic.h"

/* A box that counts several channels has at least as many counters. */
#define INSTANCES_IN_A_ROUND 4

/* What traffic_open() works from. */
struct search {
	struct traffic *traffic;
	const struct machine *machine;
	bool in_rounds;
	char *failure;		/* the last open that failed */
	bool fatal;		/* and not for want of that box */
};

static char *meter_name(const struct source *source, const struct pmu *pmu,
			const struct die *die, unsigned int instance)
{
	if (source->shape == SOURCE_WHOLE)
		return xstrdup("all");
	if (source->shape == SOURCE_INSTANCES)
		return xasprintf("%s%u", source->kind == TRAFFIC_PCIE ? "stack" : "", instance);
	if (source->kind == TRAFFIC_PCIE)
		return box_bus(pmu, die);
	return xasprintf("%d", pmu->box < 0 ? 0 : pmu->box);
}

static struct meter new_meter(const struct source *source, int socket)
{
	struct meter meter = {
		.kind = source->kind,
		.socket = socket,
		.die = -1,
		.node = NO_NODE,
		.approximate = source->approximate,
		.round = ANY_ROUND,
	};

	memcpy(meter.directions, source->directions, sizeof(meter.directions));
	return meter;
}

static void close_meter(struct meter *meter)
{
	for_each_direction(direction, meter)
		for (unsigned int i = 0; i < meter->num_probes[direction]; i++)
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

static void add_meter(struct search *search, const struct source *source,
		      const struct pmu *pmu, const struct die *die, unsigned int instance)
{
	bool waits = source->shape == SOURCE_INSTANCES && search->in_rounds;
	struct meter meter = new_meter(source, die->socket);
	int cpu = owner_cpu(pmu, die, 0);
	bool opened = cpu >= 0;

	for_each_direction(direction, &meter) {
		unsigned int count = source->shape == SOURCE_INSTANCES ? 1 :
				     source->num_events[direction];

		meter.num_probes[direction] = count;
		meter.resting[direction] = waits;
		for (unsigned int i = 0; i < count; i++) {
			struct event event = source->events[direction][instance + i];
			struct probe *probe = &meter.probes[direction][i];

			event.pinned = waits;
			event.disabled = waits;
			probe->scale = event.bytes;
			probe->fd = opened ? open_probe(search, pmu, &event, cpu) : -1;
			opened = probe->fd >= 0;
		}
	}
	if (!opened) {
		close_meter(&meter);
		return;
	}
	meter.pmu = xstrdup(pmu->name);
	meter.name = meter_name(source, pmu, die, instance);
	meter.die = die->id;
	meter.node = box_node(pmu, die);
	if (waits)
		meter.round = instance / INSTANCES_IN_A_ROUND;
	if (meter.round >= search->traffic->rounds)
		search->traffic->rounds = meter.round + 1;
	*APPEND(search->traffic->meters, search->traffic->count) = meter;
}

static bool is_metered(const struct source *source, const struct pmu *pmu)
{
	return source->shape == SOURCE_WHOLE ? pmu == source->socket : is_box_of(pmu, source->unit);
}

/*
 * A disabled channel and one that cannot be reached both fail to open. The
 * socket PMU tells them apart: it refuses a die that has no true total.
 */
static bool lacks_total(const struct search *search, const struct source *source,
			const struct die *die)
{
	auto_char *name = total_name(source->kind, source->directions[0] ?: source->directions[1]);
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
	unsigned int instances = source->shape != SOURCE_INSTANCES ? 1 :
				 source->num_events[0] ?: source->num_events[1];
	struct traffic *traffic = search->traffic;
	size_t total = traffic->count;
	const struct die *die;
	const struct pmu *pmu;
	bool broken = false;

	*APPEND(traffic->meters, traffic->count) = new_meter(source, socket);
	traffic->meters[total].name = xstrdup("total");
	for_each_die(die, &search->machine->topology) {
		if (die->socket != socket)
			continue;
		for_each_pmu(pmu, &search->machine->pmus) {
			if (!is_metered(source, pmu))
				continue;
			for (unsigned int i = 0; i < instances; i++)
				add_meter(search, source, pmu, die, i);
			/* A PMU is opened once on a die, even if it has more boxes. */
			broken |= owner_cpu(pmu, die, 1) >= 0;
		}
		broken |= has_broken_box(search->machine, source->unit, die);
		if (broken || die->sibling_offline || lacks_total(search, source, die))
			traffic->meters[total].incomplete = true;
	}
	/* A socket may truly have no such box. */
	if (traffic->count == total + 1 && !broken)
		close_meter(&traffic->meters[--traffic->count]);
}

const char *traffic_why_empty(const struct traffic *traffic)
{
	if (traffic->count)
		return NULL;
	return traffic->machine->pmus.count ?
	       "no event is known that counts this traffic on this CPU" : NO_PMUS;
}

char *traffic_open(struct traffic *traffic, const struct machine *machine, unsigned int kinds,
		   bool in_rounds)
{
	struct search search = { traffic, machine, in_rounds };
	struct source sources[TRAFFIC_KINDS];
	const struct die *die;
	size_t count = 0;

	*traffic = (struct traffic){ .kinds = kinds, .machine = machine, .rounds = 1 };
	for (int kind = 0; kind < TRAFFIC_KINDS; kind++)
		if (kinds & 1 << kind && find_source(&machine->pmus, kind, &sources[count]))
			count++;
	for (const struct source *source = sources; source < sources + count; source++) {
		traffic->known |= 1 << source->kind;
		traffic->least_shares[source->kind] = least_share(source, sources, count);
		for_each_die(die, &machine->topology)
			if (is_first_of_socket(&machine->topology, die))
				add_socket(&search, source, die->socket);
	}
	if (search.fatal || (search.failure && !traffic->count)) {
		traffic_close(traffic);
		return search.failure;
	}
	free(search.failure);

	/* Opening takes a while: begin every meter's interval together. */
	traffic_sample(traffic);
	traffic->watch.stalled = false;
	return NULL;
}

/* The events are pinned, so the last round's must leave before the next ones come. */
void traffic_choose_round(struct traffic *traffic, int round, int direction)
{
	struct meter *meter;

	for_each_meter(meter, traffic) {
		for (int i = 0; meter->round != ANY_ROUND && i < DIRECTIONS; i++) {
			if (meter->directions[i] && !meter->resting[i])
				pmu_disable(meter->probes[i]->fd);
			meter->resting[i] = true;
		}
	}
	for_each_meter(meter, traffic) {
		if (meter->round == round) {
			pmu_enable(meter->probes[direction]->fd);
			meter->resting[direction] = false;
		}
	}
}

void traffic_close(struct traffic *traffic)
{
	struct meter *meter;

	for_each_meter(meter, traffic)
		close_meter(meter);
	free(traffic->meters);
	*traffic = (struct traffic){};
}

/* A total's parts are the @num_boxes meters after it. */
static void sample_meter(struct traffic *traffic, struct meter *meter,
			 unsigned int num_boxes)
{
	for_each_direction(direction, meter) {
		unsigned int count = meter->resting[direction] ? 0 : meter->num_probes[direction];
		struct probe *probes = meter->probes[direction];
		struct flow *flow = &meter->flows[direction];

		*flow = (struct flow){ .approximate = meter->approximate };
		for (unsigned int i = 0; i < count; i++)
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
