/* SPDX-License-Identifier: GPL-2.0 */
/* Traffic as metrics in Prometheus's text format. */
#ifndef PMUBOX_CLI_EXPORT_TEXTFILE_H
#define PMUBOX_CLI_EXPORT_TEXTFILE_H

#include <jansson.h>
#include <stdio.h>

#include "cli/measure/panel.h"
#include "cli/measure/traffic.h"

/* Both are maps from a series, such as name{label="x"}, to a number. */
struct textfile {
	json_t *totals;		/* what each counter has reached */
	json_t *stats;		/* the last value seen in each stats/ file */
};

/*
 * Go on from the counters in an earlier export. Returns 0, or the number of the
 * first line that is not from one.
 */
unsigned int textfile_resume(struct textfile *textfile, FILE *in);
/* Add the last interval to the counters, and print everything. */
void textfile_advance(struct textfile *textfile, const struct traffic *traffic,
		      const struct panel *panel, FILE *out);

#endif
