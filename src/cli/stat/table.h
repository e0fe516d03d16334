/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CLI_STAT_TABLE_H
#define PMUBOX_CLI_STAT_TABLE_H

#include <stdio.h>

#include "cli/measure/panel.h"

/* The last interval, for people. Only the @first says why a metric can have no value. */
void print_table(FILE *out, const struct panel *panel, bool first);

#endif
