// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "cli/measure/topic.h"
#include "cli/util/options.h"
#include "cli/util/split.h"

static const char *const topic_names[NUM_TOPICS] = {
	[TOPIC_MEMORY] = "memory",
	[TOPIC_UPI] = "upi",
	[TOPIC_PCIE] = "pcie",
	[TOPIC_HBM] = "hbm",
	[TOPIC_CXL] = "cxl",
	[TOPIC_PMEM] = "pmem",
	[TOPIC_CACHE] = "cache",
	[TOPIC_PEAK] = "peak",
	[TOPIC_PORTS] = "ports",
};

static unsigned int parse_topic(const char *name, unsigned int allowed)
{
	auto_char *choices = NULL;

	for (int topic = 0; topic < NUM_TOPICS; topic++) {
		if (!(allowed & 1 << topic))
			continue;
		if (!strcasecmp(name, topic_names[topic]))
			return 1 << topic;
		append_text(&choices, "%s%s", choices ? ", " : "", topic_names[topic]);
	}
	usage_error("'%s' is not %s or all", name, choices);
}

unsigned int parse_topics(const char *list, unsigned int allowed)
{
	auto_list names = split(list, ",");
	unsigned int topics = TOPICS_BY_NAME;

	if (!*names)
		usage_error("the list of what to measure is empty");
	for (char **name = names; *name; name++) {
		if (strcasecmp(*name, "all"))
			topics |= parse_topic(*name, allowed);
		else
			topics = (topics | ALL_TOPICS) & ~TOPICS_BY_NAME;
	}
	return topics;
}
