/* SPDX-License-Identifier: GPL-2.0 */
/* What top and export watch: the traffic of each box, and the other metrics of each socket. */
#ifndef PMUBOX_CLI_MEASURE_MONITOR_H
#define PMUBOX_CLI_MEASURE_MONITOR_H

#include "cli/measure/panel.h"
#include "cli/measure/traffic.h"

struct monitor {
	struct machine machine;
	struct traffic traffic;
	struct panel panel;
	struct panel_choice choice;
};

/* These two exit if nothing of @topics can be measured. */
void monitor_open(struct monitor *monitor, unsigned int topics);
void monitor_reopen(struct monitor *monitor);
void monitor_sample(struct monitor *monitor);
/* Whether the machine has changed, so that it must be opened anew. */
bool monitor_is_stale(const struct monitor *monitor);
void monitor_close(struct monitor *monitor);

#endif
