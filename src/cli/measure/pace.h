/* SPDX-License-Identifier: GPL-2.0 */
/* The --interval and --count of commands that sample, and their ending. */
#ifndef PMUBOX_CLI_MEASURE_PACE_H
#define PMUBOX_CLI_MEASURE_PACE_H

#include <stdbool.h>
#include <stdint.h>

struct pace {
	double interval;	/* seconds, or INFINITY */
	uint64_t count;		/* 0 for no limit */
	uint64_t done;
	double deadline;
};

enum pace_event { PACE_SAMPLE, PACE_INPUT, PACE_STOP };

double monotonic_seconds(void);
double time_of_day(void);
/* These give a usage error for what is out of range. */
double parse_interval(const char *text);
uint64_t parse_count(const char *text);

/* For a caller that does its own waiting. The second counts a sample if one is due. */
void pace_begin(struct pace *pace);
bool pace_is_due(struct pace *pace);

/* From here on, SIGINT, SIGTERM and SIGHUP only make pace_wait() say stop. */
void pace_start(struct pace *pace);
/*
 * Wait for the next sample. With an @input other than -1, also return when it
 * can be read or the terminal is resized.
 */
enum pace_event pace_wait(struct pace *pace, int input);

#endif
