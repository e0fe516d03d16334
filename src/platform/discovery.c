// SPDX-License-Identifier: GPL-2.0
/*
 * Parses PerfMon discovery tables.  Firmware writes them and has been wrong
 * before, and we write to the registers that they name, so trust no field.
 */
#include <linux/bitfield.h>
#include <linux/kernel.h>
#include <linux/pci_regs.h>
#include <linux/sort.h>
#include <linux/string.h>

#include <pmubox/type.h>

#include "platform/discovery.h"

#define ENTRY_ACCESS	GENMASK_ULL(63, 62)	/* word 0 of both kinds */
#define GLOBAL_STRIDE	GENMASK_ULL(15, 8)
#define GLOBAL_SLOTS	GENMASK_ULL(25, 16)
#define UNIT_COUNTERS	GENMASK_ULL(7, 0)
#define UNIT_CTL	GENMASK_ULL(15, 8)
#define UNIT_BITS	GENMASK_ULL(23, 16)
#define UNIT_CTR	GENMASK_ULL(31, 24)
#define UNIT_TYPE	GENMASK_ULL(15, 0)	/* word 2 */
#define UNIT_ID		GENMASK_ULL(31, 16)

/* Every MSR that steers the CPU itself lies outside this range. */
#define FIRST_UNCORE_MSR	0x2000
#define LAST_UNCORE_MSR		0xffff

static bool entry_in_use(const u64 *entry)
{
	return entry[0] && entry[1] && entry[0] != U64_MAX &&
	       entry[1] != U64_MAX && entry[2] != U64_MAX;
}

/* False if the @count words at @words are not the start of a table. */
bool pmubox_parse_global(const u64 *words, size_t count,
			 struct pmubox_global_entry *global)
{
	if (count < PMUBOX_ENTRY_WORDS || !entry_in_use(words))
		return false;

	global->access = FIELD_GET(ENTRY_ACCESS, words[0]);
	global->stride = FIELD_GET(GLOBAL_STRIDE, words[0]);
	global->slots = FIELD_GET(GLOBAL_SLOTS, words[0]);
	global->address = words[1];
	return global->stride >= PMUBOX_ENTRY_WORDS;
}

size_t pmubox_table_words(const struct pmubox_global_entry *global)
{
	return (size_t)global->slots * global->stride + PMUBOX_ENTRY_WORDS;
}

/* Why no control register can be at @address, or NULL. */
const char *pmubox_address_fault(u8 access, u64 address)
{
	switch (access) {
	case PMUBOX_LISTED_MSR:
		if (address < FIRST_UNCORE_MSR || address > LAST_UNCORE_MSR)
			return "its MSR is not one of the uncore's";
		return NULL;
	case PMUBOX_LISTED_PCI:
		if (address > U32_MAX)
			return "its PCI address has more than 32 bits";
		if ((address & PMUBOX_PCI_OFFSET) < PCI_STD_HEADER_SIZEOF)
			return "it lies in a PCI function's header";
		fallthrough;
	case PMUBOX_LISTED_MMIO:
		return address % 4 ? "its address is not aligned" : NULL;
	default:
		return "its access method is unknown";
	}
}

static const char *geometry_fault(const struct pmubox_geometry *geometry)
{
	if (!geometry->counters || geometry->counters > PMUBOX_MAX_COUNTERS)
		return "its number of counters is absurd";
	if (!geometry->bits || geometry->bits > 64)
		return "its counter width is absurd";
	if (!geometry->ctl || !geometry->ctr)
		return "a control or counter lies on its box control";
	if (geometry->access != PMUBOX_LISTED_MSR &&
	    (geometry->ctl % 4 || geometry->ctr % 4))
		return "its registers are not aligned";
	return NULL;
}

static void parse_unit(const u64 *entry, u32 die,
		       struct pmubox_unit_entry *unit)
{
	u8 access = FIELD_GET(ENTRY_ACCESS, entry[0]);

	*unit = (struct pmubox_unit_entry) {
		.address = entry[1],
		.die = die,
		.type = FIELD_GET(UNIT_TYPE, entry[2]),
		.id = FIELD_GET(UNIT_ID, entry[2]),
		.geometry = {
			.access = access,
			.counters = FIELD_GET(UNIT_COUNTERS, entry[0]),
			.bits = FIELD_GET(UNIT_BITS, entry[0]),
			.ctl = FIELD_GET(UNIT_CTL, entry[0]),
			.ctr = FIELD_GET(UNIT_CTR, entry[0]),
		},
	};
	/* Firmware does not always set bit 31, which is no part of it. */
	if (access == PMUBOX_LISTED_PCI)
		unit->address &= ~BIT_ULL(31);

	unit->fault = pmubox_address_fault(access, unit->address);
	if (!unit->fault)
		unit->fault = geometry_fault(&unit->geometry);
}

/**
 * pmubox_parse_units() - list the boxes of a table
 * @words: the table
 * @count: its words; entries that do not fit in them are left out
 * @die: the die that it describes
 * @units: has room for &pmubox_global_entry.slots entries
 *
 * Return: the number of slots in use, faulty ones included.
 */
size_t pmubox_parse_units(const u64 *words, size_t count, u32 die,
			  struct pmubox_unit_entry *units)
{
	struct pmubox_global_entry global;
	size_t at, found = 0;

	if (!pmubox_parse_global(words, count, &global))
		return 0;

	count = min(count, pmubox_table_words(&global));
	for (at = global.stride; at + PMUBOX_ENTRY_WORDS <= count;
	     at += global.stride) {
		if (entry_in_use(words + at))
			parse_unit(words + at, die, &units[found++]);
	}
	return found;
}

static u64 box_key(const struct pmubox_unit_entry *unit)
{
	return (u64)unit->type << 48 | (u64)unit->id << 32 | unit->die;
}

static int compare_units(const void *left, const void *right)
{
	const struct pmubox_unit_entry *a = left, *b = right;

	if (box_key(a) != box_key(b))
		return box_key(a) < box_key(b) ? -1 : 1;
	if (!a->fault != !b->fault)
		return a->fault ? 1 : -1;
	return (a->address > b->address) - (a->address < b->address);
}

/* By type, id and die.  Of two entries for one box, a sound one comes first. */
void pmubox_sort_units(struct pmubox_unit_entry *units, size_t count)
{
	sort(units, count, sizeof(*units), compare_units, NULL);
}

static bool has_geometry(const struct pmubox_unit_entry *unit,
			 const struct pmubox_geometry *geometry)
{
	return !memcmp(&unit->geometry, geometry, sizeof(*geometry));
}

/* A majority vote, so that one bad entry cannot spoil its whole type. */
static void elect_geometry(const struct pmubox_unit_entry *units, size_t count,
			   struct pmubox_geometry *geometry)
{
	size_t i, lead = 0;

	memset(geometry, 0, sizeof(*geometry));
	for (i = 0; i < count; i++) {
		if (units[i].fault || units[i].repeat)
			continue;
		if (!lead)
			*geometry = units[i].geometry;
		lead += has_geometry(&units[i], geometry) ? 1 : -1;
	}
}

static bool address_taken(const struct pmubox_unit_entry *units, size_t index)
{
	const struct pmubox_unit_entry *unit = &units[index], *other;
	bool per_die = unit->geometry.access == PMUBOX_LISTED_MSR;

	for (other = units; other < unit; other++) {
		if (!other->fault && !other->repeat &&
		    other->address == unit->address &&
		    (!per_die || other->die == unit->die))
			return true;
	}
	return false;
}

/**
 * pmubox_screen_type() - check the entries of one type against each other
 * @units: sorted entries, of which those of the first one's type are checked
 * @count: how many there are, at least one
 * @geometry: set to that of the sound boxes, or to zeros if there is none
 *
 * Return: the number of entries of that type.
 */
size_t pmubox_screen_type(struct pmubox_unit_entry *units, size_t count,
			  struct pmubox_geometry *geometry)
{
	size_t i, end;

	for (end = 1; end < count && units[end].type == units->type; end++)
		units[end].repeat = box_key(&units[end]) ==
				    box_key(&units[end - 1]);

	elect_geometry(units, end, geometry);
	for (i = 0; i < end; i++) {
		if (units[i].fault || units[i].repeat)
			continue;
		if (!has_geometry(&units[i], geometry))
			units[i].fault = "it is unlike the rest of its type";
		else if (address_taken(units, i))
			units[i].fault = "another box has its address";
	}
	return end;
}
