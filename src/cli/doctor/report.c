// SPDX-License-Identifier: GPL-2.0
/* The doctor's findings, as text and as a report to attach to a bug. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "cli/doctor/report.h"
#include "cli/kernel/sysfs.h"
#include "cli/util/split.h"
#include "cli/util/text.h"
#include "lib/version.h"

#define REPORT_FORMAT 1
#define TABLE_DIR "/sys/kernel/debug/pmubox_discovery"

static const char *const level_names[] = {
	[LEVEL_OK] = "ok",
	[LEVEL_NOTE] = "note",
	[LEVEL_UNTESTED] = "untested",
	[LEVEL_WARNING] = "warning",
	[LEVEL_PROBLEM] = "PROBLEM",
};

void print_findings(const struct exam *exam)
{
	for (size_t i = 0; i < exam->num_findings; i++) {
		const struct finding *finding = &exam->findings[i];
		auto_char *text = printable(finding->text);

		printf("%-8s  %-12s %s\n", level_names[finding->level],
		       finding->check, text);
		if (finding->remedy)
			printf("%-22s fix: %s\n", "", finding->remedy);
	}
}

/* The driver's log puts users' words, such as tags, in double quotes. */
static json_t *without_quoted(const char *text)
{
	const char *first = strchr(text, '"'), *last = strrchr(text, '"');

	if (!first)
		return json_text(text);
	return json_take_text(xasprintf("%.*s\"...\"%s", (int)(first - text), text,
					last > first ? last + 1 : ""));
}

static json_t *json_findings(const struct exam *exam)
{
	json_t *list = json_array();

	for (size_t i = 0; i < exam->num_findings; i++) {
		const struct finding *finding = &exam->findings[i];
		const char *level = finding->level == LEVEL_PROBLEM ?
				    "problem" : level_names[finding->level];

		json_array_append_new(list,
				      json_pack("{s:s,s:s,s:o,s:s?}",
						"check", finding->check,
						"level", level,
						"text", without_quoted(finding->text),
						"remedy", finding->remedy));
	}
	return list;
}

static json_t *json_pmus(const struct exam *exam)
{
	json_t *list = json_array();
	const struct pmu *pmu;
	const int *cpus;

	for_each_pmu(pmu, &exam->pmus)
		json_array_append_new(list, json_pack("{s:o,s:I}",
						      "name", json_text(pmu->name),
						      "dies", (json_int_t)pmu_cpus(pmu, &cpus)));
	return list;
}

/* Strings, since many readers of JSON keep only 53 bits of a number. */
static json_t *json_table(const char *name)
{
	auto_char *path = xasprintf(TABLE_DIR "/%s", name);
	FILE *file = fopen(path, "re");
	json_t *words = json_array();
	uint64_t word;

	while (file && fread(&word, sizeof(word), 1, file))
		json_array_append_new(words, json_sprintf("0x%" PRIx64, word));
	if (!file || ferror(file))
		warn("the report lacks %s", path);
	if (file)
		fclose(file);
	return words;
}

static json_t *json_tables(const struct exam *exam)
{
	auto_list names = sysfs_list(TABLE_DIR);
	json_t *tables = json_object();

	if (!*names && find_object(exam->units, "listed", "1"))
		warnx("the report lacks the discovery tables, which need root and debugfs");
	for (char **name = names; *name; name++)
		json_object_set_new(tables, *name, json_table(*name));
	return tables;
}

/* The numbers alone: a local suffix may name a company or a machine. */
static json_t *json_kernel(void)
{
	struct utsname system;

	uname(&system);
	return json_stringn(system.release,
			    strspn(system.release, "0123456789."));
}

void print_json_report(const struct exam *exam)
{
	json_t *cpu = json_pack("{s:i,s:i,s:s?,s:b,s:I}",
				"family", exam->cpu.family,
				"model", exam->cpu.model,
				"name", *exam->cpu.name ? exam->cpu.name : NULL,
				"hypervisor", exam->cpu.hypervisor,
				"dies", (json_int_t)exam->topology.count);

	print_json(json_pack("{s:i,s:s,s:o,s:o,s:o,s:o,s:O,s:o}",
			     "format", REPORT_FORMAT,
			     "version", PMUBOX_VERSION,
			     "kernel", json_kernel(),
			     "cpu", cpu,
			     "findings", json_findings(exam),
			     "pmus", json_pmus(exam),
			     "clocks", exam->clocks,
			     "discovery_tables", json_tables(exam)));
}
