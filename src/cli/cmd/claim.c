// SPDX-License-Identifier: GPL-2.0
/* pmubox claim: holds counters for as long as a command runs. */
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "cli/cmd/claim.h"
#include "cli/kernel/claim.h"
#include "cli/kernel/pmu.h"
#include "cli/kernel/sysfs.h"
#include "cli/util/child.h"
#include "cli/util/split.h"
#include "cli/util/text.h"

static const struct option options[] = {
	{ "cpus", required_argument, NULL, 'C' },
	{ "tag", required_argument, NULL, 't' },
	{}
};

struct target {
	char *name;
	uint64_t counters;
};

struct claimant {
	int fd;
	const struct claim_cpus *cpus;
	const char *tag;
};

static void parse_cpus(const char *text, struct claim_cpus *cpus)
{
	auto_int *numbers = NULL;
	size_t count, i;

	if (!parse_ranges(text, &numbers, &count) || !count)
		usage_error("'%s' is not a list of CPUs, such as 0-3,8", text);
	for (i = 0; i < count; i++) {
		if (numbers[i] >= CLAIM_MAX_CPUS)
			usage_error("there is no CPU %d", numbers[i]);
		CPU_SET_S(numbers[i], sizeof(*cpus), cpus->set);
	}
}

static struct target parse_target(char *operand)
{
	struct target target = { .name = strsep(&operand, ":") };
	auto_int *numbers = NULL;
	size_t count, i;

	if (!*target.name)
		usage_error("a PMU's name is empty");
	if (!operand)
		return target;
	if (!parse_ranges(operand, &numbers, &count) || !count)
		usage_error("'%s' is not a list of counters, such as 0-1,3",
			    operand);
	for (i = 0; i < count; i++) {
		if (numbers[i] >= 64)
			usage_error("no PMU has a counter %d", numbers[i]);
		target.counters |= 1ULL << numbers[i];
	}
	return target;
}

/* The command's name, made fit to be a tag. */
static char *default_tag(const char *command)
{
	char *tag = printable(basename(command));
	size_t end = PMUBOX_TAG_SIZE - 1;

	if (strlen(tag) > end) {
		/* Cut between two UTF-8 characters. */
		while (end && (tag[end] & 0xc0) == 0x80)
			end--;
		tag[end] = '\0';
	}
	return tag;
}

/* False if the PMU's counters run free, and @optional allows for that. */
static bool take(const struct claimant *claimant, const char *pmu,
		 uint64_t counters, bool optional)
{
	char reason[PMUBOX_REASON_SIZE];
	int error;

	error = claim_on_cpus(claimant->fd, pmu, claimant->cpus, counters,
			      claimant->tag, reason);
	if (error && !(optional && error == -EOPNOTSUPP))
		errx(EXIT_FAILURE, "%s: %s", printable(pmu), printable(reason));
	return !error;
}

/* As for perf, "uncore_cha" stands for uncore_cha_0, uncore_cha_1 and so on. */
static bool stands_for(const char *pattern, const char *name)
{
	auto_char *numbered = xasprintf("%s_+([0-9])", pattern);

	return !fnmatch(pattern, name, 0) || !fnmatch(numbered, name, FNM_EXTMATCH);
}

static void take_matches(const struct claimant *claimant,
			 const struct target *target, const struct pmu_list *pmus)
{
	bool matched = false, taken = false;
	const struct pmu *pmu;

	for_each_pmu(pmu, pmus) {
		const char *in_perf = basename(pmu->dir);
		bool exact = !strcmp(target->name, pmu->name) || !strcmp(target->name, in_perf);

		if (!(stands_for(target->name, pmu->name) || stands_for(target->name, in_perf)) ||
		    !is_ours(pmu))
			continue;
		matched = true;
		/* The driver would log each of these as a refusal. */
		if (exact || !strstr(pmu->name, "_free_running"))
			taken |= take(claimant, pmu->name, target->counters, !exact);
	}
	if (!taken)
		errx(EXIT_FAILURE, "%s: %s", printable(target->name),
		     matched ? "free-running counters need no claim" :
			       "pmubox has no such PMU in " PMU_DIR);
}

static int run_claim(int argc, char **argv)
{
	struct claimant claimant = {};
	struct target *targets = NULL;
	struct claim_cpus cpus = {};
	int option, dashes = 1;
	struct child child;
	struct pmu_list pmus;
	auto_char *tag = NULL;
	size_t count = 0;

	while (dashes < argc && strcmp(argv[dashes], "--"))
		dashes++;
	while ((option = next_option(dashes, argv, "C:t:", options)) != -1) {
		if (option == 'C') {
			parse_cpus(optarg, &cpus);
			claimant.cpus = &cpus;
		} else if (*optarg && strlen(optarg) < PMUBOX_TAG_SIZE) {
			claimant.tag = optarg;
		} else {
			usage_error("a tag has 1 to %d bytes",
				    PMUBOX_TAG_SIZE - 1);
		}
	}
	if (optind == dashes)
		usage_error("name a PMU to claim");
	if (dashes + 1 >= argc)
		usage_error("give the command to run after --");
	for (; optind < dashes; optind++)
		*APPEND(targets, count) = parse_target(argv[optind]);
	if (!claimant.tag) {
		tag = default_tag(argv[dashes + 1]);
		claimant.tag = *tag ? tag : NULL;
	}

	claimant.fd = claim_open();
	pmus = list_pmus();
	for (size_t i = 0; i < count; i++)
		take_matches(&claimant, &targets[i], &pmus);
	free_pmus(&pmus);
	free(targets);

	/* We outlive the command, so that the claims do. */
	prepare_child(&child);
	start_child(&child, argv + dashes + 1);
	while (!await_child(&child, INFINITY))
		;
	return child.status;
}

const struct command claim_command = {
	.name = "claim",
	.summary = "hold counters for a tool that programs them itself",
	.help =
	"Usage: pmubox claim [OPTION]... PMU[:COUNTERS]... -- COMMAND [ARGUMENT]...\n"
	"\n"
	"Run COMMAND while perf events and other claims stay off the counters. It\n"
	"runs only if all are granted, and its exit status is passed on.\n"
	"\n"
	"PMU is a name, a name without its box number, or a quoted pattern.\n"
	"COUNTERS is a list such as 0-1,3; without it, the claim takes them all.\n"
	"\n"
	"Options:\n"
	"  -C, --cpus LIST  only on these CPUs, or their dies (default: all)\n"
	"  -t, --tag TEXT   the claim's name (default: that of COMMAND)\n"
	"\n"
	"Examples:\n"
	"  pmubox claim uncore_imc -- ./my-tool\n"
	"  pmubox claim -C 0 uncore_cha_0:0-1 -- ./my-tool\n",
	.run = run_claim,
};
