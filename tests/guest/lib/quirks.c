// SPDX-License-Identifier: GPL-2.0
#include "boxes.h"
#include "quirks.h"

#define ENABLE (1ULL << 22)
#define OVERFLOW_ENABLE (1ULL << 20)
#define RESERVED (1ULL << 21)
/* Every event from PLAIN_CODE on has the first, and every other the second. */
#define COMMON_BIT 0x10
#define LOWEST_BIT 0x01
/* Where box controls have their freeze, and global controls theirs. */
#define BOX_FREEZES 0x101
#define GLOBAL_SWITCHES (1ULL << 63 | 1ULL << 29 | 1)

static void nothing(const struct quirk *quirk, struct lab_box box)
{
}

static void behave(const struct quirk *quirk, struct lab_box box)
{
	lab_quirk(box, quirk->kind, quirk->value);
}

static void stick(const struct quirk *quirk, struct lab_box box)
{
	struct lab_box_info info;

	lab_stick(box, quirk->reg, quirk->kind, quirk->value);
	if (quirk->reg != LAB_CONTROL || !(quirk->value & ENABLE))
		return;
	/* AMD's memory controllers have theirs elsewhere. */
	for (unsigned int i = 0; lab_describe(box, i, &info); i++)
		if (info.enable_bit > ENABLE)
			lab_stick(box_of(&info), quirk->reg, quirk->kind,
				  (quirk->value & ~ENABLE) | info.enable_bit);
}

/* A bit that most units reserve may be a field of another's events. */
static void stick_unused(const struct quirk *quirk, struct lab_box box)
{
	struct lab_box_info info;

	stick(quirk, box);
	for (unsigned int i = 0; lab_describe(box, i, &info); i++)
		if (info.config_bits & quirk->value)
			lab_stick(box_of(&info), quirk->reg, quirk->kind,
				  quirk->value & ~info.config_bits);
}

static void fault(const struct quirk *quirk, struct lab_box box)
{
	struct lab_box_info info;

	for (unsigned int i = 0; lab_describe(box, i, &info); i++) {
		struct lab_box unit = LAB_BOX(info.unit, info.socket, LAB_ALL);
		/* A gap has boxes on both sides, and CHAs have none. */
		bool possible = quirk->kind != LAB_UNLISTED ||
				(info.type_id >= 0 && lab_count_boxes(unit) > 2 &&
				 strcmp(info.unit, "cha"));

		if (info.box == ODD_BOX && info.fault == LAB_HEALTHY && possible)
			lab_fault(box_of(&info), quirk->kind);
	}
}

static void freeze_box(const struct quirk *quirk, struct lab_box box)
{
	if (quirk->value)
		lab_quirk(box, LAB_WRITE_ONLY_FREEZE, 1);
	lab_freeze(box, true);
}

static void freeze_socket(const struct quirk *quirk, struct lab_box box)
{
	if (quirk->value)
		lab_quirk(LAB_BOX(NULL, box.socket, LAB_ALL),
			  LAB_WRITE_ONLY_FREEZE, 1);
	lab_freeze_socket(box.socket, true);
}

/* As the in-tree driver leaves a box in which it has counted nothing. */
static void hold_in_reset(const struct quirk *quirk, struct lab_box box)
{
	struct lab_box_info info;

	lab_quirk(box, LAB_STICKY_RESET, 1);
	for (unsigned int i = 0; lab_describe(box, i, &info); i++)
		if (info.type_id >= 0 && info.fault == LAB_HEALTHY)
			lab_poke(box_of(&info), LAB_BOX_CONTROL, 0, 0x300);
}

#define BEHAVES(how, number) \
	.apply = behave, .kind = LAB_##how, .value = (number), .harmless = true
#define STICKS(which, how, bits) \
	.apply = stick, .reg = LAB_##which, .kind = LAB_##how, .value = (bits)

const struct quirk quirks[] = {
	{ "none", nothing, .harmless = true },
	{ "inert boxes", fault, LAB_INERT, .harmless = true },
	{ "gaps in the table", fault, LAB_UNLISTED },
	{ "deaf counters", BEHAVES(DEAF_COUNTERS, 1), .hides = HIDES_ZEROING },
	{ "counters that are deaf while idle", BEHAVES(IDLE_DEAF_COUNTERS, 1) },
	{ "counter writes that fault", BEHAVES(FAULTING_COUNTER_WRITES, 1),
	  .hides = HIDES_ZEROING },
	{ "counters of 40 bits", BEHAVES(NARROW_COUNTERS, 40) },
	{ "a write-only freeze", BEHAVES(WRITE_ONLY_FREEZE, 1),
	  .hides = HIDES_FREEZE },
	{ "reset bits that stay", hold_in_reset, .harmless = true },

	{ "boxes frozen at boot", freeze_box, .harmless = true },
	{ "boxes left frozen unseen", freeze_box, .value = 1,
	  .hides = HIDES_FREEZE, .after_load = true, .harmless = true },
	{ "sockets frozen at boot", freeze_socket, .harmless = true },
	{ "sockets left frozen unseen", freeze_socket, .value = 1,
	  .hides = HIDES_FREEZE, .after_load = true, .harmless = true },

	{ "an event bit stuck at 0", STICKS(CONTROL, STUCK_AT_0, LOWEST_BIT) },
	{ "an event bit stuck at 1", STICKS(CONTROL, STUCK_AT_1, COMMON_BIT) },
	{ "the enable bit stuck at 1", STICKS(CONTROL, STUCK_AT_1, ENABLE) },
	{ "unused bits stuck at 1", stick_unused, LAB_STUCK_AT_1, .reg = LAB_CONTROL,
	  .value = OVERFLOW_ENABLE | RESERVED, .harmless = true },
	{ "bits that read as 0", STICKS(CONTROL, READS_AS_0, ENABLE | COMMON_BIT),
	  .harmless = true },
	{ "bits that read as 1", STICKS(CONTROL, READS_AS_1, ENABLE | LOWEST_BIT),
	  .harmless = true },
	{ "a fixed counter that reads as on",
	  STICKS(FIXED_CONTROL, READS_AS_1, ENABLE), .harmless = true },
	{ "a fixed counter that reads as off",
	  STICKS(FIXED_CONTROL, READS_AS_0, ENABLE), .harmless = true },
	{ "filters that read as 0", STICKS(FILTER, READS_AS_0, UINT32_MAX),
	  .harmless = true },
	{ "box controls that read as frozen",
	  STICKS(BOX_CONTROL, READS_AS_1, BOX_FREEZES), .hides = HIDES_FREEZE,
	  .harmless = true },
	{ "global controls that read as set",
	  STICKS(GLOBAL_CONTROL, READS_AS_1, GLOBAL_SWITCHES),
	  .hides = HIDES_FREEZE, .harmless = true },
};

const size_t num_quirks = ARRAY_SIZE(quirks);

void power_cycle(void)
{
	close_events();
	use_driver("none");
	lab_reset();
	lab_lose_registers();
	lab_clocks(false);
}

void load_with_clocks(const char *driver)
{
	lab_clocks(true);
	use_driver(driver);
	lab_clocks(false);
}

int end_quirks(void **state)
{
	power_cycle();
	load_with_clocks("pmubox");
	return guest_teardown(state);
}
