// SPDX-License-Identifier: GPL-2.0
/* The options of the core PMU. */
#include <ctype.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core_pmu.h"

struct core_options core_boot_options = {
	.version = CORE_UNSET,
	.hybrid = CORE_UNSET,
	.leaf_1a = CORE_UNSET,
	.mask_count = CORE_UNSET,
	.perfctr_core = 1,
	.perfmon_v2 = 1,
	.amd_counters = CORE_UNSET,
};

/* Takes a hexadecimal word from @text, and the character @end after it. */
static bool take_word(const char **text, uint32_t *word, char end)
{
	char *rest;
	uint64_t value = strtoull(*text, &rest, 16);

	if (!isxdigit((unsigned char)**text) || value > UINT32_MAX ||
	    *rest != end)
		return false;
	*word = value;
	*text = rest + !!end;
	return true;
}

static bool parse_leaf_a(struct core_options *options, const char *text)
{
	struct core_cpuid *leaf = &options->leaf_a;

	options->has_leaf_a = true;
	return take_word(&text, &leaf->eax, ':') &&
	       take_word(&text, &leaf->ebx, ':') &&
	       take_word(&text, &leaf->ecx, ':') &&
	       take_word(&text, &leaf->edx, '\0');
}

static bool parse_leaf_23(struct core_options *options, const char *text)
{
	options->mask_count = 0;
	if (!strcmp(text, "-"))
		return true;
	while (options->mask_count < CORE_ROLES) {
		struct core_masks *masks = &options->masks[options->mask_count++];
		char end = strchr(text, '/') ? '/' : '\0';

		if (!take_word(&text, &masks->general, '-') ||
		    !take_word(&text, &masks->fixed, end))
			return false;
		if (!end)
			return true;
	}
	return false;
}

static bool parse_subleaf_0(struct core_options *options, const char *text)
{
	options->has_subleaf_0 = true;
	return take_word(&text, &options->subleaf_0.eax, ':') &&
	       take_word(&text, &options->subleaf_0.ebx, '\0');
}

static bool parse_subleaf_3(struct core_options *options, const char *text)
{
	options->has_subleaf_3 = true;
	return take_word(&text, &options->subleaf_3, '\0');
}

static bool parse_big_counters(struct core_options *options, const char *text)
{
	struct core_masks *masks = &options->big_counters;

	return take_word(&text, &masks->general, '-') &&
	       take_word(&text, &masks->fixed, '\0') && masks->general;
}

static bool parse_kinds(struct core_options *options, const char *text)
{
	size_t length = strlen(text);

	snprintf(options->kinds, sizeof(options->kinds), "%s", text);
	return length && length < sizeof(options->kinds) &&
	       strspn(text, CORE_ROLE_LETTERS) == length;
}

static bool parse_aliases(struct core_options *options, const char *text)
{
	static const char *const names[] = {
		[CORE_ALIAS_ALL] = "all",
		[CORE_ALIAS_LEAF_A] = "leaf-a",
		[CORE_ALIAS_NONE] = "none",
	};

	for (size_t i = 0; i < CORE_COUNT_OF(names); i++) {
		if (!strcmp(text, names[i])) {
			options->aliases = i;
			return true;
		}
	}
	return false;
}

#define DIGIT(member, allowed) \
	.offset = offsetof(struct core_options, member), .digits = allowed
#define FLAG(member) "choose 0 or 1", DIGIT(member, "01")

static const struct known_option {
	const char *name;
	const char *usage;
	/* It is one of @digits, for the int at @offset, or else has a @parse. */
	size_t offset;
	const char *digits;
	bool (*parse)(struct core_options *options, const char *text);
	/* Linux has no feature bit for it, so it may change after the boot. */
	bool live;
} known_options[] = {
	{ "core-pmu", FLAG(pmu) },
	{ "pmu-version", "choose 2 to 6, or 0 for none", DIGIT(version, "023456") },
	{ "no-full-width", FLAG(no_full_width) },
	{ "hybrid", FLAG(hybrid) },
	{ "leaf-1a", FLAG(leaf_1a) },
	{ "tsx-force-abort", FLAG(tsx_force_abort) },
	{ "core-kinds", "give 1 to 32 of the letters P, E and L",
	  .parse = parse_kinds },
	{ "leaf-a", "write EAX:EBX:ECX:EDX in hexadecimal",
	  .parse = parse_leaf_a, .live = true },
	{ "leaf-23", "write up to three EAX-EBX with slashes between, or -",
	  .parse = parse_leaf_23, .live = true },
	{ "leaf-23-0", "write EAX:EBX in hexadecimal",
	  .parse = parse_subleaf_0, .live = true },
	{ "leaf-23-3", "write EAX in hexadecimal",
	  .parse = parse_subleaf_3, .live = true },
	{ "big-counters", "write the masks GENERAL-FIXED in hexadecimal",
	  .parse = parse_big_counters, .live = true },
	{ "own-leaf-a", FLAG(own_leaf_a), .live = true },
	{ "legacy-aliases", "choose all, leaf-a or none",
	  .parse = parse_aliases, .live = true },
	{ "perfctr-core", FLAG(perfctr_core) },
	{ "perfmon-v2", FLAG(perfmon_v2) },
	{ "core-counters", "choose 1 to 6", DIGIT(amd_counters, "123456"),
	  .live = true },
	{ "status-needs-int", FLAG(status_needs_int), .live = true },
	{ "narrow-merge", FLAG(narrow_merge), .live = true },
	{ "loose-merge", FLAG(loose_merge), .live = true },
	{ "no-carry", FLAG(no_carry), .live = true },
	{ "ignore-host-guest", FLAG(ignore_host_guest), .live = true },
};

static const struct known_option *find_option(const char *text)
{
	size_t length = strcspn(text, "=");

	for (size_t i = 0; i < CORE_COUNT_OF(known_options); i++)
		if (strlen(known_options[i].name) == length &&
		    !strncmp(known_options[i].name, text, length))
			return &known_options[i];
	return NULL;
}

static bool apply(const struct known_option *option,
		  struct core_options *options, const char *text)
{
	const char *equals = strchr(text, '=');
	const char *value = equals ? equals + 1 : "1";
	int digit = *value - '0';

	if (option->parse)
		return option->parse(options, value);
	memcpy((char *)options + option->offset, &digit, sizeof(digit));
	return strlen(value) == 1 && strchr(option->digits, *value);
}

bool core_option(const char *text)
{
	const struct known_option *option = find_option(text);

	if (option && !apply(option, &core_boot_options, text)) {
		fprintf(stderr, "lab-model: %s: %s\n", text, option->usage);
		exit(EXIT_FAILURE);
	}
	return option;
}

const char *core_change_options(struct core_options *options, char *list)
{
	const char *text;

	while ((text = strtok_r(list, ",", &list))) {
		const struct known_option *option = find_option(text);

		if (!option)
			return "the core PMU has no such option";
		if (!option->live)
			return "that option is fixed at boot";
		if (!apply(option, options, text))
			return option->usage;
	}
	return NULL;
}
