// SPDX-License-Identifier: GPL-2.0
#include "cli/measure/monitor.h"

/* A CPU may have events for its cache, and none for any traffic. */
static const char *why_empty(const struct monitor *monitor)
{
	const char *why = traffic_why_empty(&monitor->traffic);

	if (!why || !panel_why_empty(&monitor->panel))
		return NULL;
	return monitor->traffic.kinds ? why : panel_why_empty(&monitor->panel);
}

static void open_topics(struct monitor *monitor, unsigned int topics)
{
	const char *why;

	*monitor = (struct monitor){
		.machine = read_machine(),
		.choice.topics = topics & ~ALL_TRAFFIC,
		.panel.machine = &monitor->machine,
	};
	/* The panel goes first, since timing a clock would take the traffic's counters. */
	if (monitor->choice.topics & ALL_TOPICS)
		panel_open(&monitor->panel, &monitor->machine, &monitor->choice);
	why = traffic_open(&monitor->traffic, &monitor->machine, topics & ALL_TRAFFIC, false) ?:
	      why_empty(monitor);
	if (why)
		errx(EXIT_FAILURE, "%s", why);
}

void monitor_open(struct monitor *monitor, unsigned int topics)
{
	const struct gauge *gauge;

	open_topics(monitor, topics);
	for (int kind = 0; topics & TOPICS_BY_NAME && kind < TRAFFIC_KINDS; kind++)
		if (topics & ~monitor->traffic.known & 1 << kind)
			warnx("no event is known that counts %s traffic on this CPU",
			      traffic_names[kind].kind);
	for_each_gauge(gauge, &monitor->panel)
		if (gauge->absent && gauge->metric->by_name)
			warnx("socket %d has no %s: %s", gauge->place.socket, gauge->metric->name,
			      gauge->absent);
}

void monitor_reopen(struct monitor *monitor)
{
	unsigned int topics = monitor->choice.topics | monitor->traffic.kinds;

	monitor_close(monitor);
	open_topics(monitor, topics);
}

void monitor_sample(struct monitor *monitor)
{
	traffic_sample(&monitor->traffic);
	panel_sample(&monitor->panel);
}

bool monitor_is_stale(const struct monitor *monitor)
{
	return monitor->traffic.watch.stalled || machine_has_changed(&monitor->machine) ||
	       panel_is_stale(&monitor->panel);
}

void monitor_close(struct monitor *monitor)
{
	traffic_close(&monitor->traffic);
	panel_close(&monitor->panel);
	free_machine(&monitor->machine);
}
