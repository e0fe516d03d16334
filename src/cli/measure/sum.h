/* SPDX-License-Identifier: GPL-2.0 */
/* Counting a total in one place: on the socket PMU if that will do, or box by box. */
#ifndef PMUBOX_CLI_MEASURE_SUM_H
#define PMUBOX_CLI_MEASURE_SUM_H

#include "cli/measure/probe.h"
#include "cli/measure/total.h"

#define NO_PORT (-1)

/* A socket, or one of its nodes, boxes or ports. */
struct place {
	int socket;
	int node;
	const struct die *die;	/* or NULL for all of the socket's */
	const struct pmu *box;	/* on that die, or NULL */
	int port;
};

struct sum {
	struct part *parts;
	size_t count;
	unsigned int boxes;	/* that those add up */
	bool busiest;
	/* The PMU, if a core complex that is offline may bring another box to @socket. */
	const struct pmu *may_grow;
	int socket;
	size_t complexes;	/* those of that socket, when it was opened */
	struct flow flow;	/* over the last interval */
};

struct place whole_socket(int socket);
bool same_place(const struct place *a, const struct place *b);
/* Whether the place of a @box lies in that of a socket or node. */
bool place_has(const struct place *place, const struct place *box);
/* How many live boxes of @unit it has. */
unsigned int count_boxes(const struct machine *machine, const char *unit,
			 const struct place *place);
/* Narrows the total of an I/O stack to a port. False if it has no such port. */
bool choose_port(const struct pmu *box, int port, struct event *event);

/*
 * Gives NULL, or why it cannot be counted there. It exits if nothing can be, as for
 * want of privilege. The sum counts at the same times as @leader, if there is one
 * and the two fit together.
 */
const char *sum_open(struct sum *sum, const struct machine *machine, const struct total *total,
		     const struct place *place, const struct sum *leader);
void sum_enable(const struct sum *sum);
void sum_read(struct sum *sum, struct stopwatch *watch);
void sum_close(struct sum *sum);

/*
 * The rate of a clock, which may stop while its socket sleeps. So this goes there and
 * keeps it busy for a moment. It returns as sum_open() does.
 */
const char *rate_while_awake(const struct machine *machine, const struct total *total,
			     const struct place *place, double *rate);

#endif
