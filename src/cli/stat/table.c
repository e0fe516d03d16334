// SPDX-License-Identifier: GPL-2.0
/* pmubox stat as a table: a row for each metric, and a column for each socket or node. */
#include <string.h>
#include <sys/param.h>

#include "cli/kernel/pci.h"
#include "cli/measure/value.h"
#include "cli/stat/table.h"
#include "cli/util/text.h"

#define LINE_WIDTH 80
#define TITLE_WIDTH 22
#define CELL_WIDTH 14

struct table {
	FILE *out;
	const struct panel *panel;
	int title_width;
	bool has_scaled, has_approximate;
};

static char *title_of(const struct metric *metric)
{
	auto_char *text = metric->intel && *metric->unit ?
			  xasprintf("%s (%s)", metric->title, metric->unit) :
			  xstrdup(metric->title);

	return printable(text);
}

static void add_cell(struct table *table, char **line, const struct gauge *gauge)
{
	append_text(line, " %*s", CELL_WIDTH - 1, gauge ? format_value(gauge).text : "");
	if (!gauge || gauge->why || !gauge->estimate)
		return;
	table->has_approximate |= gauge->approximate;
	table->has_scaled |= !gauge->approximate || gauge->running < 1;
}

static void print_line(const struct table *table, const char *line)
{
	int length = strlen(line);

	while (length && line[length - 1] == ' ')
		length--;
	fprintf(table->out, "%.*s\n", length, line);
}

/* Gives NULL for a row with nothing to tell. */
static char *make_row(struct table *table, const struct metric *metric,
		      const struct place *places, size_t count)
{
	auto_char *title = title_of(metric);
	auto_char *line = xasprintf("%-*s", table->title_width, title);
	bool wanted = false;

	for (size_t i = 0; i < count; i++) {
		const struct gauge *gauge = find_gauge(table->panel, metric->name, &places[i]);

		wanted |= gauge && !gauge->why && !is_dull(gauge);
		add_cell(table, &line, gauge);
	}
	return wanted ? xstrdup(line) : NULL;
}

static void print_block(struct table *table, const struct place *places, size_t count)
{
	auto_char *heading = xasprintf("\n%-*s", table->title_width, "");
	const struct metric *metric;

	for (size_t i = 0; i < count; i++) {
		auto_char *name = places[i].node == NO_NODE ?
				  xasprintf("socket %d ", places[i].socket) :
				  xasprintf("node %d ", places[i].node);

		append_text(&heading, "%*s", CELL_WIDTH, name);
	}
	for_each_metric(metric, &table->panel->metrics) {
		auto_char *line = make_row(table, metric, places, count);

		if (line && *heading)
			print_line(table, heading);
		if (line) {
			print_line(table, line);
			*heading = '\0';
		}
	}
}

static void print_places(struct table *table, bool nodes)
{
	size_t count = 0, across = MAX((LINE_WIDTH - table->title_width) / CELL_WIDTH, 2);
	struct place *places = NULL;
	const struct gauge *gauge;

	for_each_gauge(gauge, table->panel) {
		bool known = gauge->place.box || (gauge->place.node != NO_NODE) != nodes;

		for (size_t i = 0; i < count; i++)
			known |= same_place(&places[i], &gauge->place);
		if (!known)
			*APPEND(places, count) = gauge->place;
	}
	for (size_t i = 0; i < count; i += across)
		print_block(table, places + i, MIN(across, count - i));
	free(places);
}

/* A root bus or one of its ports. */
struct bus_row {
	const struct gauge *gauges[DIRECTIONS];
	double bus_rate;
	size_t order;
};

static double rate_at(const struct panel *panel, const struct place *place,
		      const struct gauge *gauges[DIRECTIONS])
{
	double rate = 0;

	gauges[0] = find_gauge(panel, "pcie_read", place);
	gauges[1] = find_gauge(panel, "pcie_write", place);
	for (int i = 0; i < DIRECTIONS; i++)
		if (gauges[i])
			rate += gauges[i]->why ? 1 : gauges[i]->value;
	return rate;
}

static int busiest_first(const void *left, const void *right)
{
	const struct bus_row *a = left, *b = right;

	if (a->bus_rate != b->bus_rate)
		return a->bus_rate < b->bus_rate ? 1 : -1;
	return a->order < b->order ? -1 : 1;
}

static void print_bus(struct table *table, const struct bus_row *row)
{
	const struct place *place = &(row->gauges[0] ?: row->gauges[1])->place;
	auto_char *bus = box_bus(place->box, place->die);
	auto_char *devices = place->port == NO_PORT ? devices_behind(bus) : xstrdup("");
	auto_char *title = place->port == NO_PORT ?
			   xasprintf("%s, socket %d", bus, place->socket) :
			   xasprintf("  port %d", place->port);
	auto_char *line = xasprintf("%-*s", table->title_width, title);
	auto_char *safe = NULL;

	for (int i = 0; i < DIRECTIONS; i++)
		add_cell(table, &line, row->gauges[i]);
	append_text(&line, " %s", devices);
	safe = printable(line);
	print_line(table, safe);
}

/* Only those with traffic. */
static void print_buses(struct table *table)
{
	struct bus_row *rows = NULL;
	const struct gauge *gauge;
	size_t count = 0;

	for_each_gauge(gauge, table->panel) {
		struct bus_row row = { .order = count };
		struct place bus = gauge->place;

		bus.port = NO_PORT;
		if (!bus.box)
			continue;
		row.bus_rate = rate_at(table->panel, &bus, row.gauges);
		if (row.bus_rate > 0 && rate_at(table->panel, &gauge->place, row.gauges) > 0 &&
		    gauge == (row.gauges[0] ?: row.gauges[1]))
			*APPEND(rows, count) = row;
	}
	if (!count)
		return;
	qsort(rows, count, sizeof(*rows), busiest_first);
	fprintf(table->out, "\n%-*s%*s%*s  devices\n", table->title_width, "PCIe bus",
		CELL_WIDTH - 1, "read", CELL_WIDTH, "write");
	for (size_t i = 0; i < count; i++)
		print_bus(table, &rows[i]);
	free(rows);
}

/* Each reason once, with the metrics that it holds for. */
static void print_reasons(const struct table *table)
{
	bool first = table->panel->samples == 1;
	json_auto_t *reasons = checked(json_object());
	const struct gauge *gauge;
	const char *why, *name;
	json_t *names, *unused;

	for_each_gauge(gauge, table->panel) {
		if (!gauge->why || (gauge->absent && !first) ||
		    (gauge->metric->builtin == sleep_share && !gauge->metric->by_name))
			continue;
		if (!json_object_get(reasons, gauge->why))
			json_object_set_new(reasons, gauge->why, json_object());
		json_object_set_new_nocheck(json_object_get(reasons, gauge->why),
					    gauge->metric->name, json_null());
	}
	json_object_foreach(reasons, why, names) {
		size_t column = fprintf(table->out, "-- %s:", why);

		json_object_foreach(names, name, unused) {
			auto_char *safe = printable(name);

			if (column + strlen(safe) >= LINE_WIDTH)
				column = fprintf(table->out, "\n  ") - 1;
			column += fprintf(table->out, " %s", safe);
		}
		fputc('\n', table->out);
	}
}

static const char *meaning_of_star(const struct table *table)
{
	if (!table->has_approximate)
		return table->has_scaled ? "; * is an estimate from part of that time" : "";
	return table->has_scaled ?
	       "; * is an estimate from approximate events or part of that time" :
	       "; * is an estimate from approximate events";
}

void print_table(FILE *out, const struct panel *panel, bool first)
{
	struct table table = { out, panel, TITLE_WIDTH };
	const struct metric *metric;

	for_each_metric(metric, &panel->metrics) {
		auto_char *title = title_of(metric);

		table.title_width = MAX(table.title_width, (int)strlen(title));
	}
	print_places(&table, true);
	print_places(&table, false);
	print_buses(&table);
	fprintf(out, "\n%.3f seconds%s\n", panel->watch.seconds, meaning_of_star(&table));
	print_reasons(&table);
}
