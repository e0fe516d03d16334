// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "cli/kernel/pci.h"
#include "cli/top/print.h"
#include "cli/top/rows.h"
#include "cli/util/text.h"

/* The least that a full bar stands for, so that noise does not fill it. */
#define MIN_SCALE 1e6

static bool is_part_of(const struct row *box, const struct row *row)
{
	return box->level == BOX_ROW && row->level != BOX_ROW &&
	       box->meter->kind == row->meter->kind && box->meter->socket == row->meter->socket &&
	       (row->level == SOCKET_ROW || box->meter->node == row->meter->node);
}

/* NAN if it is not known. */
static double box_peak(const struct monitor *monitor, const struct meter *meter)
{
	auto_char *name = xasprintf("%s_peak_bytes", traffic_names[meter->kind].kind);
	const struct machine *machine = &monitor->machine;
	struct place place = whole_socket(meter->socket);
	const struct die *die;
	struct total total;
	double peak;

	if (!(monitor->choice.topics & 1 << TOPIC_PEAK) ||
	    find_total(&monitor->panel.totals, name, &total))
		return NAN;
	place.box = find_pmu(&machine->pmus, meter->pmu);
	for_each_die(die, &machine->topology)
		if (die->socket == meter->socket && die->id == meter->die)
			place.die = die;
	return !place.box || !place.die || rate_while_awake(machine, &total, &place, &peak) ?
	       NAN : peak;
}

static bool has_node_row(const struct rows *list, const struct row *box)
{
	const struct row *row;

	for_each_row(row, list)
		if (row->level == NODE_ROW && is_part_of(box, row))
			return true;
	return false;
}

static bool shares_socket_with_another_node(const struct traffic *traffic, const struct meter *own)
{
	const struct meter *meter;

	for_each_meter(meter, traffic)
		if (meter->kind == own->kind && meter->socket == own->socket &&
		    meter->node != own->node && meter->node != NO_NODE)
			return own->node != NO_NODE;
	return false;
}

static void add_meter(struct rows *list, const struct monitor *monitor, const struct meter *meter)
{
	struct row row = { meter->pmu ? BOX_ROW : SOCKET_ROW, meter };
	auto_char *label = meter_label(meter);
	auto_char *devices = NULL;

	row.label = meter->pmu ? xasprintf("  %s", label) : xasprintf("  socket %d", meter->socket);
	if (meter->pmu)
		row.peak = box_peak(monitor, meter);
	if (meter->pmu && meter->kind == TRAFFIC_PCIE)
		devices = devices_behind(meter->name);
	if (devices && *devices)
		row.devices = printable(devices);
	*APPEND(list->rows, list->count) = row;

	if (meter->pmu && shares_socket_with_another_node(&monitor->traffic, meter) &&
	    !has_node_row(list, &row))
		*APPEND(list->rows, list->count) = (struct row){
			NODE_ROW, meter, xasprintf("    node %d", meter->node)
		};
}

/* The boxes' numbers are not in the order of their buses. */
static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	if (a->meter->kind != b->meter->kind || a->meter->socket != b->meter->socket)
		return a->meter < b->meter ? -1 : 1;
	if (a->level != b->level)
		return (int)a->level - (int)b->level;
	if (a->level == NODE_ROW)
		return a->meter->node - b->meter->node;
	if (strchr(a->meter->name, ':') || strchr(b->meter->name, ':'))
		return strcmp(a->meter->name, b->meter->name);
	return a->meter < b->meter ? -1 : 1;
}

struct rows make_rows(const struct monitor *monitor)
{
	const struct meter *meter;
	struct rows list = {};
	struct row *row, *box;

	for_each_meter(meter, &monitor->traffic)
		add_meter(&list, monitor, meter);
	if (list.count)
		qsort(list.rows, list.count, sizeof(*list.rows), compare_rows);
	for_each_row(row, &list)
		for_each_row(box, &list)
			if (is_part_of(box, row))
				row->peak += box->peak;
	for_each_row(row, &list)
		if (isnan(row->peak))
			row->peak = 0;
	return list;
}

/* A box that cannot be reached may be any node's. */
static struct flow node_flow(const struct rows *list, const struct row *node, int direction)
{
	struct flow flow = {};
	const struct row *row;

	for_each_row(row, list) {
		if (is_part_of(row, node))
			add_flow(&flow, row->meter->flows[direction]);
		if (row->meter->incomplete && row->meter->kind == node->meter->kind &&
		    row->meter->socket == node->meter->socket)
			add_flow(&flow, UNCOUNTED_FLOW);
	}
	return flow;
}

void update_rows(struct rows *list)
{
	struct row *row;

	for_each_row(row, list) {
		memmove(row->rates[1], row->rates[0], sizeof(row->rates) - sizeof(row->rates[0]));
		for_each_direction(i, row->meter) {
			row->flows[i] = row->level == NODE_ROW ? node_flow(list, row, i) :
								 row->meter->flows[i];
			row->rates[0][i] = row->flows[i].rate;
		}
	}
}

void free_rows(struct rows *list)
{
	struct row *row;

	for_each_row(row, list) {
		free(row->label);
		free(row->devices);
	}
	free(list->rows);
}

bool is_idle(const struct row *row)
{
	for (int age = 0; age < HISTORY; age++)
		if (row->rates[age][0] || row->rates[age][1])
			return false;
	return true;
}

/* Rows that can be compared share a scale: the highest value of them all. */
struct scale find_scale(const struct rows *list, const struct row *row)
{
	struct scale scale = { MIN_SCALE, MIN_SCALE };
	const struct row *other;

	for_each_row(other, list) {
		if (other->meter->kind != row->meter->kind || other->level != row->level)
			continue;
		for (int age = 0; age < HISTORY; age++) {
			const double *rates = other->rates[age];

			scale.bar = fmax(scale.bar, fmax(rates[0], rates[1]));
			scale.history = fmax(scale.history, rates[0] + rates[1]);
		}
	}
	scale.bar = row->peak ?: scale.bar;
	return scale;
}
