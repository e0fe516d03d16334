// SPDX-License-Identifier: GPL-2.0
/* What the tables for AMD make of the CPUID of real parts. */
#include "unit.h"

#include "lib/layout.h"
#include "lib/request.h"
#include "lib/terms.h"
#include "platform/amd/models.h"

#define REFUSED (-1)

/* Family, model, EBX and ECX of leaf 0x80000022; then the tables, and what they must find. */
static const struct part {
	unsigned int family, model, ebx, ecx;
	const char *name;
	int fabric_counters, controllers;
} parts[] = {
	{ 0x17, 0x00, .name = "Zen 1", 4 }, { 0x17, 0x08, .name = "Zen 1", 4 },
	{ 0x17, 0x11, .name = "Zen 1", 4 }, { 0x17, 0x18, .name = "Zen 1", 4 },
	{ 0x17, 0x20, .name = "Zen 1", 4 }, { 0x17, 0x50, .name = "Zen 1", 4 },
	{ 0x17, 0x01, .name = "Zen 1 (Naples)", 4 },
	{ 0x17, 0x47, .name = "Zen 2", 4 }, { 0x17, 0x60, .name = "Zen 2", 4 },
	{ 0x17, 0x68, .name = "Zen 2", 4 }, { 0x17, 0x71, .name = "Zen 2", 4 },
	{ 0x17, 0x84, .name = "Zen 2", 4 }, { 0x17, 0x90, .name = "Zen 2", 4 },
	{ 0x17, 0x91, .name = "Zen 2", 4 }, { 0x17, 0xa0, .name = "Zen 2", 4 },
	{ 0x17, 0x31, .name = "Zen 2 (Rome)", 4 },
	{ 0x18, 0x00, .name = "Hygon", 4 }, { 0x18, 0x01, .name = "Hygon", 4 },
	{ 0x18, 0x02, .name = "Hygon", 4 }, { 0x18, 0x10, .name = "Hygon", 4 },
	{ 0x19, 0x21, .name = "Zen 3", 4 }, { 0x19, 0x44, .name = "Zen 3", 4 },
	{ 0x19, 0x50, .name = "Zen 3", 4 },
	{ 0x19, 0x01, .name = "Zen 3 (Milan)", 4 },

	{ 0x19, 0x11, 0x304106, 0xfff, "Zen 4 (Genoa)", 16, 12 },
	{ 0x19, 0x11, 0x044106, 0x8, "Zen 4 (Genoa)", 16, 1 },
	{ 0x19, 0xa0, 0x204106, 0xfff, "Zen 4 (Bergamo)", 16, REFUSED },
	/* Threadripper, whose masks have gaps */
	{ 0x19, 0x18, 0x104106, 0x249, "Zen 4", 16, 4 },
	{ 0x19, 0x18, 0x204106, 0x6db, "Zen 4", 16, 8 },
	{ 0x1a, 0x08, 0x204106, 0xb6d, "Zen 5", 16, 8 },
	/* Ryzen */
	{ 0x19, 0x61, 0x084106, 0x3, "Zen 4", 16, 2 },
	{ 0x19, 0x74, 0x081106, 0x3, "Zen 4", 4, 2 },
	{ 0x19, 0x75, 0x081106, 0x3, "Zen 4", 4, 2 },
	{ 0x19, 0x78, 0x101106, 0xf, "Zen 4", 4, 4 },
	{ 0x19, 0x7c, 0x101106, 0xf, "Zen 4", 4, 4 },
	{ 0x1a, 0x24, 0x102106, 0xf, "Zen 5", 8, 4 },
	{ 0x1a, 0x44, 0x084106, 0x3, "Zen 5", 16, 2 },
	{ 0x1a, 0x60, 0x104106, 0xf, "Zen 5", 16, 4 },
	{ 0x1a, 0x68, 0x104106, 0xf, "Zen 5", 16, 4 },
	{ 0x1a, 0x02, 0x304106, 0xfff, "Zen 5 (Turin)", 16, 12 },
	{ 0x1a, 0x11, 0x304106, 0xfff, "Zen 5 (Turin)", 16, 12 },
	/* Strix Halo and Venice, with 64 counters */
	{ 0x1a, 0x70, 0x402106, 0xffff, "Zen 5", 8, 16 },
	{ 0x1a, 0x50, 0x404106, 0xffff, "Zen 6", 16, 16 },
};

#define for_each_part(it) \
	for (const struct part *(it) = parts; (it) < parts + ARRAY_SIZE(parts); (it)++)

static const struct pmubox_family *family_of(const struct part *part)
{
	return pmubox_amd_family(part->family, part->model);
}

struct size {
	int boxes;
	unsigned int counters;
	struct pmubox_reason why;
};

static struct size size_of(const struct part *part, const char *name)
{
	const struct pmubox_unit *unit = family_of(part)->unlisted;
	unsigned int boxes = 0;
	struct size size = {};

	while (unit->type && strcmp(unit->type->name, name))
		unit++;
	if (!unit->type)
		return size;
	if (!unit->type->cpuid_leaf)
		return (struct size){ unit->type->num_boxes, unit->type->num_counters };
	size.boxes = pmubox_count_boxes(unit->type, (u64)part->ecx << 32 | part->ebx, &boxes,
					&size.counters, &size.why) ? REFUSED : (int)boxes;
	assert_true(size.counters <= unit->type->num_counters);
	return size;
}

static void each_part_gets_its_boxes_or_a_reason(void **state)
{
	for_each_part(part) {
		struct size umc;

		assert_string_equal(family_of(part)->name, part->name);
		assert_int_equal(size_of(part, "df").counters, part->fabric_counters);
		assert_int_equal(size_of(part, "l3").counters, 6);
		umc = size_of(part, "imc");
		assert_int_equal(umc.boxes, part->controllers);
		if (umc.boxes == REFUSED)
			assert_contains(umc.why.text, "32 counters for 12 boxes");
		else if (umc.boxes)
			assert_int_equal(umc.counters, 4);
	}
}

static void check_fit(const struct pmubox_type *type, const struct pmubox_named_event *event,
		      unsigned int counters)
{
	struct pmubox_encoding encoding;
	struct pmubox_reason why;
	u64 config[3];

	for (; event && event->name; event++) {
		assert_non_null(event->description);
		assert_int_equal(pmubox_encode_named(type, event, NULL, config, &why), 0);
		assert_int_equal(pmubox_encode(type, config, &encoding, &why), 0);
		assert_in_range(encoding.count, 1, counters);
	}
}

static void each_named_event_fits_on_the_counters(void **state)
{
	for_each_part(part) {
		const struct pmubox_unit *unit = family_of(part)->unlisted;

		for (; unit->type; unit++) {
			unsigned int counters = size_of(part, unit->type->name).counters;

			check_fit(unit->type, unit->type->events, counters);
			check_fit(unit->type, unit->type->socket_events, counters);
		}
	}
}

static void other_families_have_no_tables(void **state)
{
	assert_null(pmubox_amd_family(0x15, 0x02));
	assert_null(pmubox_amd_family(0x1b, 0x00));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_part_gets_its_boxes_or_a_reason),
		cmocka_unit_test(each_named_event_fits_on_the_counters),
		cmocka_unit_test(other_families_have_no_tables),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
