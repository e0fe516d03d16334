// SPDX-License-Identifier: GPL-2.0
/* The options that follow a machine's name. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hardware.h"

struct settings settings = { .clocks = 1, .idle_clocks = 1 };

static struct option {
	const char *text;
	bool used;
} options[64];
static unsigned int option_count;

/* These shape the emulator's command line, in machines/common.bash. */
static const char *const host_options[] = {
	"sockets",    "dies",  "cores",	   "threads", "snc",	"numa-off",
	"hypervisor", "model", "stepping", "small",   "family",
};

static const struct {
	const char *name;
	uint64_t *value;
	uint64_t max;
} setting_names[] = {
	{ "clocks", &settings.clocks, 1 },
	{ "idle-clocks", &settings.idle_clocks, 1 },
	{ "no-invert", &settings.no_invert, 1 },
	{ "package-c7", &settings.package_c7, 1 },
	{ "traffic", &settings.traffic, 1 },
	{ "lenient", &settings.lenient, 1 },
	{ "bad-upi", &settings.bad_upi, 1 },
	{ "inert-decoys", &settings.inert_decoys, 1 },
	{ "cha-count", &settings.cha_count, UINT32_MAX },
	{ "width", &settings.width, 64 },
	{ "shallow-idle", &settings.shallow_idle, 1 },
	{ "fixed-hclk", &settings.fixed_hclk, 1 },
	{ "other-gear", &settings.other_gear, 1 },
	{ "fast-links", &settings.fast_links, 1 },
	{ "wide-hbm", &settings.wide_hbm, 1 },
	{ "cxl-port-events", &settings.cxl_port_events, 1 },
	{ "inbound-reads", &settings.inbound_reads, 1 },
	{ "block-clusters", &settings.block_clusters, 1 },
	{ "whole-lines", &settings.whole_lines, 1 },
	{ "write-twice", &settings.write_twice, 1 },
	{ "write-only-boxes", &settings.write_only_boxes, 1 },
	{ "cpuid-bits", &settings.cpuid_bits, 0x3f },
	{ "cpuid-eax", &settings.cpuid_eax, UINT32_MAX },
	{ "cpuid-ebx", &settings.cpuid_ebx, UINT32_MAX },
	{ "cpuid-ecx", &settings.cpuid_ecx, UINT16_MAX },
	{ "first-umc-mask", &settings.first_umc_mask, UINT16_MAX },
	{ "umcs", &settings.umcs, 16 },
	{ "umc-stride", &settings.umc_stride, 16 },
	{ "umc-counters", &settings.umc_counters, 16 },
	{ "fabric-gaps", &settings.fabric_gaps, 1 },
};

static const char *const fault_names[LAB_FAULT_KINDS] = LAB_FAULT_NAMES;
static const char *const quirk_names[LAB_QUIRK_KINDS] = LAB_QUIRK_NAMES;
static const char *const stuck_names[LAB_STUCK_KINDS] = LAB_STUCK_NAMES;
static const char *const register_names[LAB_REGISTER_KINDS] =
	LAB_REGISTER_NAMES;

/* The text after "name=", "1" for a bare name, or NULL for another option. */
static const char *value_of(const char *text, const char *name)
{
	size_t length = strlen(name);

	if (strncmp(text, name, length))
		return NULL;
	if (text[length] == '=')
		return text + length + 1;
	return text[length] ? NULL : "1";
}

static bool parse_number(const char *text, uint64_t max, uint64_t *number)
{
	char *end;
	uint64_t value;

	errno = 0;
	value = strtoull(text, &end, 0);
	if (errno || end == text || *end || *text == '-' || value > max)
		return false;
	*number = value;
	return true;
}

const char *options_parse(const char *spec)
{
	char *rest = allocate(strlen(spec) + 1);
	const char *name;

	memcpy(rest, spec, strlen(spec));
	name = strsep(&rest, ",");
	while (rest) {
		const char *text = strsep(&rest, ",");

		if (option_count == COUNT_OF(options))
			fatal("more than %zu options", COUNT_OF(options));
		if (*text)
			options[option_count++].text = text;
	}
	return name;
}

unsigned int option_number(const char *name, unsigned int fallback,
			   unsigned int max)
{
	uint64_t number = fallback;

	for (unsigned int i = 0; i < option_count; i++) {
		const char *value = value_of(options[i].text, name);

		if (!value)
			continue;
		if (!parse_number(value, max, &number))
			fatal("%s takes a number up to %u, not \"%s\"", name,
			      max, value);
		options[i].used = true;
	}
	return number;
}

const char *option_text(const char *name)
{
	const char *text = NULL;

	for (unsigned int i = 0; i < option_count; i++) {
		if (!value_of(options[i].text, name))
			continue;
		text = value_of(options[i].text, name);
		options[i].used = true;
	}
	return text;
}

bool option_flag(const char *name)
{
	return option_number(name, 0, 1);
}

unsigned int option_boxes(const char *name, unsigned int fallback,
			  unsigned int if_small, unsigned int max)
{
	if (option_flag("small") && if_small < fallback)
		fallback = if_small;
	return option_number(name, fallback, max);
}

unsigned int option_chas(unsigned int die, unsigned int fallback,
			 unsigned int max)
{
	unsigned int chas = option_boxes("chas", fallback, 4, max);

	return die ? chas : option_number("first-chas", chas, max);
}

static bool parse_place(const char *text, int *number)
{
	uint64_t value;

	*number = LAB_ALL;
	if (!strcmp(text, "all"))
		return true;
	if (!parse_number(text, UINT16_MAX, &value))
		return false;
	*number = value;
	return true;
}

/* Returns what follows the box, or NULL if @text starts with none. */
static const char *parse_box(const char *text, char *unit, int *die, int *id)
{
	char socket[8], number[8];
	int end;

	if (sscanf(text, "%31[^:]:%7[^:]:%7[^:]%n", unit, socket, number,
		   &end) != 3 ||
	    (text[end] && text[end] != ':') || !parse_place(socket, die) ||
	    !parse_place(number, id))
		return NULL;
	if (!strcmp(unit, "all"))
		unit[0] = '\0';
	return text + end;
}

bool option_names_box(const char *name, const struct box *box)
{
	bool named = false;

	for (unsigned int i = 0; i < option_count; i++) {
		const char *value = value_of(options[i].text, name), *rest;
		char unit[LAB_NAME_MAX];
		int die, id;

		if (!value)
			continue;
		rest = parse_box(value, unit, &die, &id);
		if (!rest || *rest)
			fatal("%s takes UNIT:SOCKET:BOX, not \"%s\"", name,
			      value);
		if (box_matches(box, unit, die, id)) {
			options[i].used = true;
			named = true;
		}
	}
	return named;
}

/* These apply option @which of their kind to a box.  @rest follows its name. */

static const char *apply_fault(struct box *box, unsigned int which,
			       const char *rest)
{
	return *rest ? "a fault takes a box and nothing else" :
		       set_fault(box, which);
}

static const char *apply_quirk(struct box *box, unsigned int which,
			       const char *rest)
{
	uint64_t value = 1;

	if (*rest && !parse_number(rest + 1, UINT64_MAX, &value))
		return "a quirk takes BOX or BOX:NUMBER";
	return set_quirk(box, which, value);
}

static const char *apply_stuck(struct box *box, unsigned int which,
			       const char *rest)
{
	char name[LAB_NAME_MAX];
	uint64_t bits;
	int end = 0;

	if (sscanf(rest, ":%31[^:]:%n", name, &end) != 1 || !end ||
	    !parse_number(rest + end, UINT64_MAX, &bits))
		return "stuck bits are written BOX:REGISTER:BITS";

	for (unsigned int kind = 0; kind < LAB_REGISTER_KINDS; kind++)
		if (!strcmp(name, register_names[kind]))
			return set_stuck(box, kind, which, bits);
	return "no such register";
}

static const struct box_options {
	const char *const *names;
	unsigned int count;
	const char *(*apply)(struct box *box, unsigned int which,
			     const char *rest);
} box_options[] = {
	{ fault_names, LAB_FAULT_KINDS, apply_fault },
	{ quirk_names, LAB_QUIRK_KINDS, apply_quirk },
	{ stuck_names, LAB_STUCK_KINDS, apply_stuck },
};

static const char *apply_to_boxes(const struct box_options *kind,
				  unsigned int which, const char *text)
{
	const char *error = "the machine has no such box";
	char unit[LAB_NAME_MAX];
	int die, id;
	const char *rest = parse_box(text, unit, &die, &id);

	if (!rest)
		return "a box is written UNIT:SOCKET:BOX";

	for_each_box(box) {
		if (box->hidden || !box_matches(box, unit, die, id))
			continue;
		error = kind->apply(box, which, rest);
		if (error)
			break;
	}
	return error;
}

const char *set_option(const char *text)
{
	const char *value;

	for (size_t i = 0; i < COUNT_OF(setting_names); i++) {
		value = value_of(text, setting_names[i].name);
		if (!value)
			continue;
		if (!parse_number(value, setting_names[i].max,
				  setting_names[i].value))
			return "the value is out of range";
		zen_follow_cpuid();
		return NULL;
	}
	for (size_t i = 0; i < COUNT_OF(box_options); i++) {
		const struct box_options *kind = &box_options[i];

		for (unsigned int which = 0; which < kind->count; which++) {
			value = value_of(text, kind->names[which]);
			if (value)
				return apply_to_boxes(kind, which, value);
		}
	}
	value = value_of(text, "frozen-sockets");
	if (value) {
		uint64_t frozen;

		if (!parse_number(value, 1, &frozen))
			return "the value is out of range";
		set_frozen_sockets(frozen);
		return NULL;
	}
	return "no such option here";
}

void options_finish(void)
{
	for (size_t i = 0; i < COUNT_OF(host_options); i++)
		option_number(host_options[i], 0, UINT16_MAX);

	for (unsigned int i = 0; i < option_count; i++) {
		const char *error;

		if (options[i].used)
			continue;
		error = set_option(options[i].text);
		if (error)
			fatal("option \"%s\": %s", options[i].text, error);
	}
}
