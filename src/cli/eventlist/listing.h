/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CLI_EVENTLIST_LISTING_H
#define PMUBOX_CLI_EVENTLIST_LISTING_H

#include <jansson.h>

/* Print for people the "units" that pmubox list --json would print. */
void print_listing(const json_t *units);
/* The same for "metrics". */
void print_metric_listing(const json_t *metrics);

#endif
