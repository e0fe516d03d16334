// SPDX-License-Identifier: GPL-2.0
/* What a module can leak without kmemleak's noticing. */
#include "guest.h"

static unsigned int count_mappings(void)
{
	const char *rest = file_read("/proc/vmallocinfo");
	unsigned int count = 0;

	for (; (rest = strstr(rest, " ioremap")); rest++)
		count++;
	return count;
}

struct holdings holdings_now(void)
{
	const char *total = "/sys/module/pci_references/parameters/total";

	if (!file_exists("%s", total))
		module_load("pci_references");
	return (struct holdings){ count_mappings(), atoi(file_read("%s", total)) };
}

void assert_holdings(struct holdings before)
{
	struct holdings now = holdings_now();

	/* A read skips a line if the list changes meanwhile, as when a stack is freed. */
	for (int tries = 0; now.mappings < before.mappings && tries < 3; tries++)
		now = holdings_now();
	assert_int_equal(now.mappings, before.mappings);
	assert_int_equal(now.pci_references, before.pci_references);
}
