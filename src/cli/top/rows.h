/* SPDX-License-Identifier: GPL-2.0 */
/* The rows of traffic on the screen, with their past. */
#ifndef PMUBOX_CLI_TOP_ROWS_H
#define PMUBOX_CLI_TOP_ROWS_H

#include "cli/measure/monitor.h"

#define HISTORY 60

enum level { SOCKET_ROW, NODE_ROW, BOX_ROW };

struct row {
	enum level level;
	const struct meter *meter;	/* for a node, its first */
	char *label;
	char *devices;			/* behind a root bus, or NULL */
	double peak;			/* 0 if it is not known */
	struct flow flows[DIRECTIONS];
	double rates[HISTORY][DIRECTIONS];	/* newest first */
};

/* By kind and socket: the socket's row, its nodes' if it has several, and its boxes'. */
struct rows {
	struct row *rows;
	size_t count;
};

#define for_each_row(row, list) for_each_element(row, (list)->rows, (list)->count)

/* It times the boxes' clocks, and so disturbs the monitor's present interval. */
struct rows make_rows(const struct monitor *monitor);
/* After a sample. */
void update_rows(struct rows *list);
void free_rows(struct rows *list);

/* Whether it has been counted, and has been 0, for all of its history. */
bool is_idle(const struct row *row);

/* What a full bar and a full history stand for. */
struct scale {
	double bar;
	double history;
};

struct scale find_scale(const struct rows *list, const struct row *row);

#endif
