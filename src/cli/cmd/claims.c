// SPDX-License-Identifier: GPL-2.0
/* pmubox claims: who holds which counters. */
#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/cmd/claims.h"
#include "cli/kernel/claim.h"
#include "cli/util/text.h"

#define ROW "%-20s %-9s %-9s %-7s %-16s %s\n"

static const struct option options[] = {
	{ "json", no_argument, NULL, 'j' },
	{}
};

struct listed_claim {
	struct pmubox_claim_info info;
	struct claim_cpus cpus;
};

static bool next_claim(int fd, struct listed_claim *claim)
{
	claim->info.size = sizeof(claim->info);
	claim->info.cpus = (uintptr_t)&claim->cpus;
	claim->info.cpus_size = sizeof(claim->cpus);
	if (!ioctl(fd, PMUBOX_IOC_NEXT_CLAIM, &claim->info))
		return true;
	if (errno != ENOENT)
		err(EXIT_FAILURE, "cannot list the claims");
	return false;
}

static json_t *claim_json(const struct listed_claim *claim)
{
	const struct pmubox_claim_info *info = &claim->info;

	return json_pack("{s:o, s:o, s:o, s:b, s:o, s:o, s:o}",
			 "pmu", json_text(info->pmu),
			 "counters", bit_numbers(&info->counters, sizeof(info->counters)),
			 "cpus", bit_numbers(&claim->cpus, sizeof(claim->cpus)),
			 "module", info->flags & PMUBOX_CLAIM_BY_MODULE,
			 "pid", info->pid ? json_integer(info->pid) : json_null(),
			 "owner", json_text(info->owner),
			 "tag", json_text(info->tag));
}

static void print_claim(const struct pmubox_claim_info *info, const json_t *claim)
{
	auto_char *counters = ranges_text(json_object_get(claim, "counters"));
	auto_char *cpus = ranges_text(json_object_get(claim, "cpus"));
	auto_char *owner = printable(info->owner), *tag = printable(info->tag);
	auto_char *pid = xasprintf("%d", info->pid);

	printf(ROW, info->pmu, counters,
	       info->flags & PMUBOX_CLAIM_ALL_CPUS ? "all" : cpus,
	       info->flags & PMUBOX_CLAIM_BY_MODULE ? "module" : pid, owner, tag);
}

static int run_claims(int argc, char **argv)
{
	struct listed_claim claim = {};
	json_auto_t *all = json_array();
	bool json = false;
	int fd;

	while (next_option(argc, argv, "j", options) != -1)
		json = true;
	expect_operands(argc, argv, 0, 0);

	fd = claim_open();
	if (!json)
		printf(ROW, "PMU", "COUNTERS", "CPUS", "PID", "OWNER", "TAG");
	for (size_t i = 0; next_claim(fd, &claim); i++) {
		json_array_append_new(all, checked(claim_json(&claim)));
		if (!json)
			print_claim(&claim.info, json_array_get(all, i));
	}
	if (json)
		print_json(json_incref(all));
	close(fd);
	return EXIT_SUCCESS;
}

const struct command claims_command = {
	.name = "claims",
	.summary = "list who has claimed which counters",
	.help =
	"Usage: pmubox claims [OPTION]...\n"
	"\n"
	"List the claims of processes and modules, oldest first.\n"
	"\n"
	"Options:\n"
	"  -j, --json  print an array of objects\n"
	"\n"
	"Examples:\n"
	"  pmubox claims\n"
	"  pmubox claims --json | jq -r '.[].tag'\n",
	.run = run_claims,
};
