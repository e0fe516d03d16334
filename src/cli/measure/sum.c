// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/measure/pace.h"
#include "cli/measure/sum.h"

#define AWAKE_SECONDS 0.001
#define INCOMPLETE "one of its boxes cannot be reached; 'pmubox doctor' says why"

struct part {
	struct probe probe;
	const struct pmu *pmu;
	int cpu;
	uint64_t filter;
	bool leads;
};

#define for_each_part(part, sum) for_each_element(part, (sum)->parts, (sum)->count)

struct place whole_socket(int socket)
{
	return (struct place){ .socket = socket, .node = NO_NODE, .port = NO_PORT };
}

bool same_place(const struct place *a, const struct place *b)
{
	return a->socket == b->socket && a->node == b->node && a->die == b->die &&
	       a->box == b->box && a->port == b->port;
}

static bool has_part_of(const struct place *place, const struct die *die)
{
	if (place->die)
		return place->die == die;
	return die->socket == place->socket &&
	       (place->node == NO_NODE || die->node == NO_NODE || die->node == place->node);
}

static bool has_all_of(const struct place *place, const struct die *die)
{
	return !place->box && (place->node == NO_NODE || die->node == place->node);
}

static bool has_node_of(const struct place *place, const struct pmu *box, const struct die *die)
{
	return has_all_of(place, die) || box_node(box, die) == place->node;
}

static bool has_box(const struct machine *machine, const struct place *place, const char *unit,
		    const struct pmu *pmu, const struct die *die)
{
	if ((place->box && place->box != pmu) || !is_box_of(pmu, unit) ||
	    !box_is_live(machine, pmu, die))
		return false;
	return place->box || has_node_of(place, pmu, die);
}

bool place_has(const struct place *place, const struct place *box)
{
	return has_part_of(place, box->die) && has_node_of(place, box->box, box->die);
}

unsigned int count_boxes(const struct machine *machine, const char *unit,
			 const struct place *place)
{
	unsigned int count = 0;
	const struct die *die;
	const struct pmu *pmu;

	for_each_die(die, &machine->topology)
		if (has_part_of(place, die))
			for_each_pmu(pmu, &machine->pmus)
				count += has_box(machine, place, unit, pmu, die);
	return count;
}

bool choose_port(const struct pmu *box, int port, struct event *event)
{
	uint64_t ports = pmu_get_field(box, "ch_mask", event);

	return port < 64 && ports >> port & 1 && pmu_set_field(box, "ch_mask", 1ULL << port, event);
}

/* Events that disagree on a box's filter never count at the same time. */
static int find_group(const struct sum *leader, const struct part *member)
{
	const struct part *part;

	if (!leader)
		return -1;
	for_each_part(part, leader)
		if (part->pmu == member->pmu && part->cpu == member->cpu && part->leads &&
		    (!member->filter || member->filter == part->filter))
			return part->probe.fd;
	return -1;
}

/* Returns 0, or the error with which the driver refused it. */
static int add_part(struct sum *sum, const struct pmu *pmu, int cpu, struct event event,
		    const struct sum *leader)
{
	struct part part = {
		.probe = { .fd = -1, .scale = event.bytes ?: event.scale ?: 1 },
		.pmu = pmu,
		.cpu = cpu,
		.filter = event.config[1],
	};
	int group = find_group(leader, &part);

	if (group >= 0)
		part.probe.fd = pmu_open_in_group(pmu, &event, cpu, group);
	part.leads = part.probe.fd < 0;
	event.disabled = true;
	if (part.leads)
		part.probe.fd = pmu_open(pmu, &event, cpu);
	if (part.probe.fd >= 0) {
		*APPEND(sum->parts, sum->count) = part;
		return 0;
	}
	if (!pmu_lacks_box(errno))
		errx(EXIT_FAILURE, "cannot count on %s: %s", pmu->name, pmu_open_error(errno));
	return errno;
}

static const char *add_boxes(struct sum *sum, const struct machine *machine,
			     const struct total *total, const struct place *place,
			     const struct die *die, const struct sum *leader)
{
	const struct pmu *pmu;

	for_each_pmu(pmu, &machine->pmus) {
		size_t before = sum->count;

		if ((total->box && total->box != pmu) ||
		    !has_box(machine, place, total->unit, pmu, die))
			continue;
		if (owner_cpu(pmu, die, 1) >= 0)
			return INCOMPLETE;
		for (unsigned int i = 0; i < total->num_events; i++) {
			struct event event = total->events[i];

			if (place->port != NO_PORT)
				choose_port(pmu, place->port, &event);
			/* The in-tree driver also lists a box on the dies that lack it. */
			if (add_part(sum, pmu, owner_cpu(pmu, die, 0), event, leader) &&
			    total->socket)
				return INCOMPLETE;
		}
		sum->boxes += sum->count > before;
	}
	return NULL;
}

/* The socket PMU refuses a die whose boxes give no true total. */
static const char *add_die(struct sum *sum, const struct machine *machine,
			   const struct total *total, const struct place *place,
			   const struct die *die, const struct sum *leader)
{
	struct place whole_die = { .die = die, .node = NO_NODE };
	struct sum trial = {};
	bool on_socket = total->socket && !total->busiest && has_all_of(place, die);
	unsigned int boxes;
	int cpu, error = 0;
	size_t nth = 0;

	if (place->box)
		return add_boxes(sum, machine, total, place, die, leader);
	/* An offline complex has nothing to count, whereas an offline die's memory has. */
	if ((die->sibling_offline && !total->per_complex) ||
	    has_broken_box(machine, total->unit, die))
		return INCOMPLETE;
	boxes = total->socket ? count_boxes(machine, total->unit, &whole_die) : 0;
	if (boxes) {
		while (!error && (cpu = owner_cpu(total->socket, die, nth++)) >= 0)
			for (unsigned int i = 0; !error && i < total->num_events; i++)
				error = add_part(on_socket ? sum : &trial, total->socket, cpu,
						 total->events[i], leader);
		sum_close(&trial);
		if (error)
			return error == ENODEV ? INCOMPLETE : pmu_open_error(error);
		if (on_socket) {
			sum->boxes += boxes;
			return NULL;
		}
	}
	return add_boxes(sum, machine, total, place, die, leader);
}

static void watch_for_complexes(struct sum *sum, const struct machine *machine,
				const struct pmu *pmu, int socket)
{
	const struct die *die;

	sum->may_grow = pmu;
	sum->socket = socket;
	for_each_die(die, &machine->topology)
		for (size_t i = 0; die->socket == socket && owner_cpu(pmu, die, i) >= 0; i++)
			sum->complexes++;
}

const char *sum_open(struct sum *sum, const struct machine *machine, const struct total *total,
		     const struct place *place, const struct sum *leader)
{
	const char *why = NULL;
	const struct die *die;

	*sum = (struct sum){ .busiest = total->busiest };
	for_each_die(die, &machine->topology)
		if (!why && has_part_of(place, die))
			why = add_die(sum, machine, total, place, die, leader);
	if (!why && !sum->count)
		why = "no box there can count it";
	if (why)
		sum_close(sum);
	else if (total->per_complex && machine->has_offline_cpus)
		watch_for_complexes(sum, machine, total->socket, place->socket);
	return why;
}

void sum_enable(const struct sum *sum)
{
	const struct part *part;

	for_each_part(part, sum)
		if (part->leads)
			pmu_enable(part->probe.fd);
}

static void take_flow(struct flow *all, struct flow part, bool busiest)
{
	if (!busiest)
		add_flow(all, part);
	else if (isnan(part.rate) || part.rate >= all->rate)
		*all = part;
}

void sum_read(struct sum *sum, struct stopwatch *watch)
{
	size_t complexes = sum->may_grow ? count_owners(sum->may_grow, sum->socket) : 0;
	struct part *part;

	sum->flow = (struct flow){};
	for_each_part(part, sum)
		take_flow(&sum->flow, read_probe(watch, &part->probe), sum->busiest);
	/* One that has come online was not counted. */
	if (complexes > sum->complexes)
		sum->flow.running *= (double)sum->complexes / complexes;
}

void sum_close(struct sum *sum)
{
	const struct part *part;

	for_each_part(part, sum)
		close(part->probe.fd);
	free(sum->parts);
	*sum = (struct sum){};
}

static void count_while_busy(struct sum *sum)
{
	struct stopwatch watch = {};

	sum_enable(sum);
	for (int pass = 0; pass < 2; pass++) {
		while (monotonic_seconds() < watch.resting_since + AWAKE_SECONDS)
			;
		begin_sample(&watch);
		sum_read(sum, &watch);
		end_sample(&watch);
	}
}

const char *rate_while_awake(const struct machine *machine, const struct total *total,
			     const struct place *place, double *rate)
{
	struct total pinned = *total;
	struct affinity before;
	const struct die *die;
	const char *why = NULL;
	struct flow all = {};
	struct sum sum;

	/* Flexible events make way, and so there is no turn to wait for. */
	pinned.events[0].pinned = true;
	save_affinity(&before);
	for_each_die(die, &machine->topology) {
		struct place here = *place;

		here.die = die;
		if (why || !has_part_of(place, die) || !count_boxes(machine, total->unit, &here))
			continue;
		why = run_on_cpus(die->cpus, die->num_cpus) ?
		      sum_open(&sum, machine, &pinned, &here, NULL) :
		      "we may not run on that socket, to time its clock";
		if (why)
			continue;
		count_while_busy(&sum);
		take_flow(&all, sum.flow, total->busiest);
		sum_close(&sum);
	}
	restore_affinity(&before);
	*rate = all.rate;
	return why ?: isnan(*rate) ? "others hold the counter that would time its clock" : NULL;
}
