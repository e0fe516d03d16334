// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "cli/measure/panel.h"
#include "cli/util/split.h"

static void add_gauge(struct panel *panel, const struct metric *metric, struct place place)
{
	*APPEND(panel->gauges, panel->count) = (struct gauge){
		.metric = metric,
		.place = place,
		.terms = xcalloc(metric->num_inputs + 1, sizeof(struct term)),
		.absent = metric->absent,
	};
}

static int compare_numbers(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

/* The nodes of the metric's boxes in a socket. None, if any box has none. */
static size_t list_nodes(const struct machine *machine, const struct metric *metric, int socket,
			 int **nodes)
{
	const struct input *input;
	const struct die *die;
	const struct pmu *pmu;
	size_t count = 0;

	for_each_element(input, metric->inputs, metric->num_inputs) {
		for_each_die(die, &machine->topology) {
			for_each_pmu(pmu, &machine->pmus) {
				int node;

				if (die->socket != socket || !is_box_of(pmu, input->total.unit) ||
				    !box_is_live(machine, pmu, die))
					continue;
				node = box_node(pmu, die);
				if (node == NO_NODE)
					return 0;
				if (!has_number(*nodes, count, node))
					*APPEND(*nodes, count) = node;
			}
		}
	}
	if (count)
		qsort(*nodes, count, sizeof(**nodes), compare_numbers);
	return count;
}

/* HBM, CXL and persistent memory are NUMA nodes of their own, which no box names. */
static bool has_nodes(const struct metric *metric)
{
	const unsigned int others = 1 << TOPIC_HBM | 1 << TOPIC_CXL | 1 << TOPIC_PMEM;

	return !metric->absent && metric->builtin != sleep_share &&
	       !(metric->builtin && others & 1 << metric->builtin->topic);
}

static void add_socket(struct panel *panel, const struct metric *metric, int socket)
{
	struct place place = whole_socket(socket);
	auto_int *nodes = NULL;
	size_t count = 0;

	if (panel->choice->per_node && has_nodes(metric))
		count = list_nodes(panel->machine, metric, socket, &nodes);
	if (!count)
		add_gauge(panel, metric, place);
	for (size_t i = 0; i < count; i++) {
		place.node = nodes[i];
		add_gauge(panel, metric, place);
	}
}

static void add_bus(struct panel *panel, const struct metric *metric, const struct die *die,
		    const struct pmu *box)
{
	struct place place = { die->socket, NO_NODE, die, box, NO_PORT };

	add_gauge(panel, metric, place);
	while (panel->choice->topics & 1 << TOPIC_PORTS) {
		struct event event = metric->inputs->total.events[0];

		if (!choose_port(box, ++place.port, &event))
			break;
		add_gauge(panel, metric, place);
	}
}

static bool has_buses(const struct metric *metric)
{
	return !metric->absent && metric->builtin && metric->builtin->topic == TOPIC_PCIE &&
	       is_stack_unit(metric->inputs->total.unit);
}

static void add_places(struct panel *panel, const struct metric *metric)
{
	const struct machine *machine = panel->machine;
	const struct die *die;
	const struct pmu *pmu;
	size_t first = panel->count;

	for_each_die(die, &machine->topology)
		if (is_first_of_socket(&machine->topology, die))
			add_socket(panel, metric, die->socket);

	if (!panel->choice->per_bus || !has_buses(metric))
		return;
	/* A second event on each box would have to take turns with the bus's. */
	while (!metric->inputs->total.socket && first < panel->count)
		panel->gauges[first++].of_buses = true;
	for_each_die(die, &machine->topology)
		for_each_pmu(pmu, &machine->pmus)
			if (is_box_of(pmu, metric->inputs->total.unit) &&
			    box_is_live(machine, pmu, die))
				add_bus(panel, metric, die, pmu);
}

static void choose_metrics(struct panel *panel)
{
	const struct panel_choice *choice = panel->choice;
	unsigned int topics = choice->topics;

	if (topics & 1 << TOPIC_PORTS)
		topics |= 1 << TOPIC_PCIE;
	for (const struct builtin *builtin = builtins; builtin->name; builtin++) {
		bool by_name = topics & TOPICS_BY_NAME && builtin != sleep_share;

		if (!(topics & 1 << builtin->topic))
			continue;
		if (*builtin->instead_of)
			add_substitute(&panel->metrics, &panel->totals, builtin, by_name);
		else
			add_builtin(&panel->metrics, &panel->totals, builtin, by_name);
	}
	for (size_t i = 0; i < choice->num_metrics; i++)
		add_metric(&panel->metrics, &panel->totals, choice->perfmon, choice->metrics[i]);
	for (size_t i = 0; i < choice->num_events; i++)
		add_event(&panel->metrics, &panel->totals, choice->perfmon, choice->events[i]);
}

void panel_open(struct panel *panel, const struct machine *machine,
		const struct panel_choice *choice)
{
	struct metric *metric;
	struct gauge *gauge;

	*panel = (struct panel){ .choice = choice, .machine = machine };
	panel->totals = list_totals(machine);
	choose_metrics(panel);
	for_each_metric(metric, &panel->metrics) {
		/* The ports would have to take turns with the socket PMU, too. */
		if (has_buses(metric) && choice->topics & 1 << TOPIC_PORTS)
			metric->inputs->total.socket = NULL;
		add_places(panel, metric);
	}

	for_each_gauge(gauge, panel)
		gauge_open(gauge, machine, panel->gauges);
	/* Nothing has counted yet, so the first interval needs no read to begin it. */
	for_each_gauge(gauge, panel)
		gauge_enable(gauge);
	begin_sample(&panel->watch);
	end_sample(&panel->watch);
}

static void add_up_buses(const struct panel *panel, struct gauge *whole)
{
	const struct gauge *bus;

	for_each_gauge(bus, panel)
		if (bus->metric == whole->metric && bus->place.box && bus->place.port == NO_PORT &&
		    place_has(&whole->place, &bus->place))
			add_flow(&whole->terms->sum.flow, bus->terms->sum.flow);
}

void panel_sample(struct panel *panel)
{
	struct gauge *gauge;

	begin_sample(&panel->watch);
	for_each_gauge(gauge, panel)
		gauge_read(gauge, &panel->watch);
	end_sample(&panel->watch);
	panel->samples++;

	for_each_gauge(gauge, panel) {
		struct place socket = whole_socket(gauge->place.socket);

		if (gauge->of_buses)
			add_up_buses(panel, gauge);
		gauge_evaluate(gauge, panel->watch.seconds,
			       find_gauge(panel, sleep_share->name, &socket));
	}
}

/* A try keeps a CPU busy, so there is one for each sample, and the clocks take turns. */
static bool could_gain(const struct panel *panel)
{
	for (size_t i = 0; i < panel->count; i++) {
		const struct gauge *gauge = &panel->gauges[(panel->samples + i) % panel->count];
		const struct total *clock = gauge_awaited_clock(gauge);
		double rate;

		if (clock)
			return !rate_while_awake(panel->machine, clock, &gauge->place, &rate);
	}
	return false;
}

bool panel_is_stale(const struct panel *panel)
{
	return panel->watch.stalled || could_gain(panel);
}

void panel_close(struct panel *panel)
{
	struct gauge *gauge;

	for_each_gauge(gauge, panel) {
		gauge_close(gauge);
		free(gauge->terms);
	}
	free(panel->gauges);
	free_metrics(&panel->metrics);
	free_totals(&panel->totals);
}

const char *panel_why_empty(const struct panel *panel)
{
	const char *why = "nothing was asked for";
	const struct gauge *gauge;

	for_each_gauge(gauge, panel) {
		if (gauge->metric->builtin == sleep_share && panel->metrics.count > 1)
			continue;
		if (!gauge->absent)
			return NULL;
		why = gauge->absent;
	}
	return panel->machine->pmus.count ? why : NO_PMUS;
}

const struct gauge *find_gauge(const struct panel *panel, const char *metric,
			       const struct place *place)
{
	const struct gauge *gauge;

	for_each_gauge(gauge, panel)
		if (same_place(&gauge->place, place) && !strcmp(gauge->metric->name, metric))
			return gauge;
	return NULL;
}
