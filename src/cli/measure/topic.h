/* SPDX-License-Identifier: GPL-2.0 */
/* What --measure chooses from. */
#ifndef PMUBOX_CLI_MEASURE_TOPIC_H
#define PMUBOX_CLI_MEASURE_TOPIC_H

#include "cli/measure/source.h"

/* The kinds of traffic come first. */
enum topic {
	TOPIC_MEMORY = TRAFFIC_MEMORY,
	TOPIC_UPI = TRAFFIC_UPI,
	TOPIC_PCIE = TRAFFIC_PCIE,
	TOPIC_HBM,
	TOPIC_CXL,
	TOPIC_PMEM,
	TOPIC_CACHE,
	TOPIC_PEAK,
	TOPIC_PORTS,
	NUM_TOPICS
};

/* The ports would make the buses' figures estimates, so they must be asked for. */
#define ALL_TOPICS ((1 << TOPIC_PORTS) - 1)
/* In a mask: the list did not say "all", so what it named is shown even if it is 0. */
#define TOPICS_BY_NAME (1 << NUM_TOPICS)

/* A mask from a list such as "memory,upi"; a usage error unless all are @allowed. */
unsigned int parse_topics(const char *list, unsigned int allowed);

#endif
