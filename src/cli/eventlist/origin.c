// SPDX-License-Identifier: GPL-2.0
/*
 * No file gives the model that it is for. Intel's have a product's name in
 * their header and a code name in their own. perf's lie in a directory with that
 * code name, and out of it only some of their units give them away.
 */
#include <fnmatch.h>
#include <string.h>

#include "cli/eventlist/origin.h"
#include "cli/kernel/cpu.h"
#include "cli/kernel/pmu.h"
#include "cli/util/jsonfile.h"
#include "cli/util/split.h"
#include "cli/util/text.h"

#define CLIENT " arb cbox "
#define RING " cbox ha qpi r2pcie r3qpi sbox "
#define MESH " cha iio m2m m2pcie m3upi upi "
#define TILES MESH "cxlcm cxldp hbm m2hbm mdf "
#define DIES " b2cmi b2cxl b2hot b2upi cha chacms cxlcm cxldp iio mdf upi "

/* Bit i of a set of products stands for row i. */
static const struct product {
	const char *code_name;
	const char *cpus;	/* patterns of FAMILY-MODEL-STEPPING */
	const char *titles;	/* patterns of a part of the header */
	const char *units;	/* those that only some products have */
} products[] = {
	{ "jaketown", "6-2D-?", "Sandy Bridge-EP", RING },
	{ "ivytown", "6-3E-?", "Ivy Bridge-EP", RING },
	{ "haswellx", "6-3F-?", "Haswell-E", RING },
	{ "broadwellx", "6-4F-?", "Xeon*E5 v4", RING },
	{ "broadwellde", "6-56-?", "Broadwell-DE", RING },
	{ "knightslanding", "6-57-?|6-85-?", "Xeon Phi", MESH "edc_eclk imc_dclk " },
	{ "skylakex", "6-55-[0-4]", "Xeon*Skylake", MESH },
	{ "cascadelakex", "6-55-[5-9A-F]", "Cascade Lake", MESH },
	{ "icelakex", "6-6[AC]-?", "Xeon*Ice Lake", MESH },
	{ "snowridgex", "6-86-?", "Snow*Ridge", MESH },
	{ "sapphirerapids", "6-8F-?", "Sapphire Rapids", TILES },
	{ "emeraldrapids", "6-CF-?", "Emerald Rapids|5th Generation Intel(R) Xeon", TILES },
	{ "graniterapids", "6-A[DE]-?", "Granite Rapids|Xeon(R) 6 Processor with P-", DIES },
	{ "sierraforest", "6-AF-?", "Sierra Forest|Xeon(R) 6 Processor with E-", DIES },
	{ "grandridge", "6-B6-?", "Grand Ridge", DIES },
	{ "clearwaterforest", "6-DD-?", "Clearwater Forest", DIES },

	{ "sandybridge", "6-2A-?", " 2nd Generation Intel(R) Core", CLIENT },
	{ "ivybridge", "6-3A-?", " 3rd Generation Intel(R) Core", CLIENT },
	{ "haswell", "6-3C-?|6-4[56]-?", " 4th Generation Intel(R) Core", CLIENT },
	{ "broadwell", "6-3D-?|6-47-?", " 5th Generation Intel(R) Core", CLIENT },
	{ "skylake", "6-[4589]E-?|6-A[56]-?", " 6th Generation Intel(R) Core", CLIENT },
	{ "icelake", "6-7[DE]-?|6-9D-?", "10th Generation Intel(R) Core", CLIENT },
	{ "tigerlake", "6-8[CD]-?", "11th Generation Intel(R) Core", CLIENT },
	{ "rocketlake", "6-A7-?", "11th Generation Intel(R) Core", CLIENT },
	{ "alderlake", "6-9[7A]-?|6-B[7AEF]-?", "12th *Generation Intel(R) Core", CLIENT },
	{ "alderlaken", "6-9[7A]-?|6-B[7AEF]-?", "", CLIENT },
	{ "meteorlake", "6-A[AC]-?|6-B5-?", "Meteor Lake", CLIENT },
	{ "arrowlake", "6-C[56]-?", "Arrow Lake", CLIENT },
	{ "lunarlake", "6-BD-?", "Lunar Lake", CLIENT },
	{ "pantherlake", "6-CC-?|6-[DE]5-?", "Panther Lake", CLIENT },
	{ "novalake", "18-[13]-?", "Nova Lake", CLIENT },
};

/* The second one's files have the first one's events, or nearly all, encoded alike. */
static const char *const subsets[][2] = {
	{ "skylakex", "cascadelakex" },
	{ "sapphirerapids", "emeraldrapids" },
	{ "sierraforest", "clearwaterforest" },
	{ "clearwaterforest", "sierraforest" },
	{ "grandridge", "sierraforest" },
	{ "grandridge", "clearwaterforest" },
	{ "rocketlake", "tigerlake" },
	{ "rocketlake", "alderlake" },
};

static bool matches(const char *patterns, const char *text, const char *around)
{
	auto_list each = split(patterns, "|");

	for (char **pattern = each; *pattern; pattern++) {
		auto_char *whole = xasprintf("%s%s%s", around, *pattern, around);

		if (!fnmatch(whole, text, FNM_CASEFOLD))
			return true;
	}
	return false;
}

static uint64_t products_of_cpu(const struct cpu_identity *cpu)
{
	auto_char *id = xasprintf("%u-%X-%X", cpu->family, cpu->model, cpu->stepping);
	uint64_t set = 0;

	for (size_t i = 0; cpu->intel && i < ARRAY_SIZE(products); i++)
		set |= (uint64_t)matches(products[i].cpus, id, "") << i;
	return set;
}

static uint64_t products_in_header(const json_t *root)
{
	auto_char *title = xasprintf("%.256s", text_of(json_object_get(root, "Header"), "Info"));
	uint64_t set = 0;

	for (size_t i = 0; i < ARRAY_SIZE(products); i++)
		set |= (uint64_t)matches(products[i].titles, title, "*") << i;
	return set;
}

/* CODENAME_uncore.json, or CODENAME/uncore-cache.json. */
static uint64_t products_in_path(const char *path)
{
	auto_char *whole = strcmp(path, "-") ? realpath(path, NULL) : NULL;
	uint64_t set = 0;

	for (size_t i = 0; whole && i < ARRAY_SIZE(products); i++) {
		auto_char *pattern = xasprintf("%s_uncore*", products[i].code_name);
		auto_char *perfs = xasprintf("/%s/uncore-", products[i].code_name);
		const char *found = strcasestr(whole, perfs), *name = strrchr(whole, '/');

		if (matches(pattern, name + 1, "") || (found && strchr(found + 1, '/') == name))
			set |= 1ULL << i;
	}
	return set;
}

/* The first unit that other products have and @ours lack, or NULL. */
static const char *foreign_unit(const struct intel_event *events, size_t count, uint64_t ours)
{
	for (size_t i = 0; ours && i < count; i++) {
		auto_char *word = xasprintf(" %s ", events[i].unit);
		uint64_t set = 0;

		for (size_t j = 0; j < ARRAY_SIZE(products); j++)
			set |= (uint64_t)!!strstr(products[j].units, word) << j;
		if (set && !(set & ours))
			return events[i].unit;
	}
	return NULL;
}

static const char *code_name(uint64_t set)
{
	return products[__builtin_ctzll(set)].code_name;
}

static bool suits(uint64_t theirs, uint64_t ours)
{
	for (size_t i = 0; theirs && ours && i < ARRAY_SIZE(subsets); i++)
		if (!strcmp(subsets[i][0], code_name(theirs)) &&
		    !strcmp(subsets[i][1], code_name(ours)))
			return true;
	return theirs & ours;
}

static bool has_uncore(void)
{
	struct pmu_list pmus = list_pmus();
	const struct pmu *pmu;
	bool found = false;

	for_each_pmu(pmu, &pmus)
		found |= pmu->kind == PMU_BOX;
	free_pmus(&pmus);
	return found;
}

static __noreturn void refuse_file(const char *path, const char *cause,
				   const struct cpu_identity *cpu, uint64_t ours, bool mapped)
{
	file_error(path, xasprintf("%s, but this CPU is %s (family %u, model %#x, stepping %u); %s",
				   cause, ours ? code_name(ours) : "another", cpu->family,
				   cpu->model, cpu->stepping,
				   mapped ? "restore Intel's file" :
				   "--perfmon DIR picks the right files"));
}

void check_origin(const char *path, const json_t *root, const struct intel_event *events,
		  size_t count, bool mapped)
{
	struct cpu_identity cpu = identify_cpu();
	uint64_t titled = products_in_header(root), named = products_in_path(path);
	/* Two products may share a title, and a file may be renamed. */
	uint64_t theirs = (titled & named) ?: titled ?: named;
	uint64_t ours = products_of_cpu(&cpu);
	auto_char *shown = NULL;
	const char *unit;

	/* Intel's map may know newer models than we do. */
	if (suits(theirs, ours) || (mapped && !(theirs && ours)))
		return;
	/* With a header that names no product, it is newer than we are, or a user's own. */
	if ((!theirs && !json_is_array(root)) || !has_uncore())
		return;

	if (theirs)
		refuse_file(path, xasprintf("is for %s", code_name(theirs)), &cpu, ours, mapped);
	unit = foreign_unit(events, count, ours);
	if (unit)
		refuse_file(path, xasprintf("is for a CPU that has the unit %s", unit), &cpu, ours,
			    mapped);
	shown = printable(strcmp(path, "-") ? path : "standard input");
	warnx("nothing says which CPU %s is for; another CPU's events give wrong counts", shown);
}
