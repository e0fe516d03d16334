/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CLI_STAT_RECORDS_H
#define PMUBOX_CLI_STAT_RECORDS_H

#include <stdio.h>

#include "cli/measure/panel.h"

/* The last interval, for programs. The @first has the header. */
void print_csv_records(FILE *out, const struct panel *panel, bool first);
void print_json_records(FILE *out, const struct panel *panel, bool first);

#endif
