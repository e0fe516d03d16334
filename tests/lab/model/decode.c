// SPDX-License-Identifier: GPL-2.0
/*
 * From an MSR number or an address to a register, with the faults and meters
 * that stand between the guest and a box.
 */
#include <inttypes.h>

#include "hardware.h"

#define MAP_BITS 17
#define MAP_SIZE (1U << MAP_BITS)

enum target {
	FREE,
	REGISTER,
	CONSTANT,
	TOLERATED
};

/* One MSR of one die, or one dword of memory or configuration space. */
static struct entry {
	uint64_t key;
	enum target target;
	struct reg *reg;
	const uint64_t *constant;
} map[MAP_SIZE];
static unsigned int map_used;

static struct {
	uint32_t first;
	uint32_t last;
} claimed[4 * MAX_DIES];
static unsigned int claimed_count;

static struct model_window windows[4 * MAX_DIES];
static unsigned int window_count;

static const char *const space_names[] = {
	[LAB_MSR] = "MSR",
	[LAB_MMIO] = "memory",
	[LAB_PCI] = "configuration space",
};

uint64_t stray_writes, stray_addresses[STRAYS_KEPT];

void note_stray_write(uint64_t address)
{
	stray_addresses[stray_writes++ % STRAYS_KEPT] = address;
}

static uint64_t make_key(enum lab_access space, unsigned int die,
			 uint64_t address)
{
	if (space == LAB_MSR)
		return (uint64_t)die << 32 | address;
	return (uint64_t)space << 62 | (address & ~3ULL);
}

/* The entry for @key, or the free one where it would go. */
static struct entry *look_up(uint64_t key)
{
	unsigned int i = key * 0x9e3779b97f4a7c15ULL >> (64 - MAP_BITS);

	while (map[i].target != FREE && map[i].key != key)
		i = (i + 1) % MAP_SIZE;
	return &map[i];
}

static struct entry *insert(enum lab_access space, unsigned int die,
			    uint64_t address, enum target target)
{
	uint64_t key = make_key(space, die, address);
	struct entry *entry = look_up(key);

	if (entry->target != FREE)
		fatal("two registers at %s %#" PRIx64, space_names[space],
		      address);
	if (++map_used > MAP_SIZE / 2)
		fatal("too many registers");
	entry->key = key;
	entry->target = target;
	return entry;
}

void map_register(struct reg *reg)
{
	enum lab_access space = reg->box->unit->access;
	unsigned int die = reg->box->die;

	insert(space, die, reg->address, REGISTER)->reg = reg;
	if (space != LAB_MSR && reg->bytes == 8)
		insert(space, die, reg->address + 4, REGISTER)->reg = reg;
}

void add_live_msr(unsigned int die, uint32_t msr, const uint64_t *value)
{
	insert(LAB_MSR, die, msr, CONSTANT)->constant = value;
}

void add_constant_msr(unsigned int die, uint32_t msr, uint64_t value)
{
	uint64_t *copy = allocate(sizeof(*copy));

	*copy = value;
	add_live_msr(die, msr, copy);
}

void tolerate_write(enum lab_access space, uint64_t address)
{
	insert(space, 0, address, TOLERATED);
}

static bool is_claimed(uint32_t msr)
{
	for (unsigned int i = 0; i < claimed_count; i++)
		if (msr >= claimed[i].first && msr <= claimed[i].last)
			return true;
	return false;
}

void claim_msrs(uint32_t first, uint32_t last)
{
	if (is_claimed(first) && is_claimed(last))
		return;
	if (claimed_count == COUNT_OF(claimed))
		fatal("too many MSR ranges");
	claimed[claimed_count].first = first;
	claimed[claimed_count++].last = last;
}

void add_window(uint64_t base, uint64_t size)
{
	if (window_count == COUNT_OF(windows))
		fatal("too many memory windows");
	windows[window_count++] = (struct model_window){ base, size };
}

const struct model_window *model_window(unsigned int index)
{
	return index < window_count ? &windows[index] : NULL;
}

static uint64_t guest_read(struct reg *reg)
{
	struct box *box = reg->box;

	box->reads++;
	if (box->fault == LAB_DEAD)
		return ~0ULL;
	if (box->fault == LAB_INERT)
		return 0;
	if (box->bad_reads[reg->kind]) {
		box->bad_reads[reg->kind]--;
		return ~0ULL;
	}
	return quirky_read(reg, reg_read(reg));
}

/* Writes the bits of @mask and keeps the others. */
static void guest_write(struct reg *reg, uint64_t value, uint64_t mask)
{
	reg->box->writes++;
	if (!box_answers(reg->box))
		return;

	if (~mask)
		value |= reg_read(reg) & ~mask;
	reg_check(reg, value);
	if (!write_is_ignored(reg))
		reg_write(reg, quirky_write(reg, value));
}

enum model_msr_result read_msr_register(struct reg *reg, uint64_t *value)
{
	if (reg->box->fault == LAB_FAULTING)
		return MODEL_MSR_FAULT;
	*value = guest_read(reg);
	return MODEL_MSR_DONE;
}

static enum model_msr_result write_msr_register(struct reg *reg, uint64_t value)
{
	if (reg->box->fault == LAB_FAULTING || write_is_refused(reg, value))
		return MODEL_MSR_FAULT;
	guest_write(reg, value, ~0ULL);
	return write_faults(reg) ? MODEL_MSR_FAULT : MODEL_MSR_DONE;
}

enum model_msr_result model_msr_read(unsigned int cpu, uint32_t msr,
				     uint64_t *value)
{
	unsigned int die = die_of(cpu);
	const struct entry *entry = look_up(make_key(LAB_MSR, die, msr));
	struct reg *reg = entry->reg ?: zen_register(cpu, msr);

	if (reg)
		return read_msr_register(reg, value);
	if (entry->target == CONSTANT) {
		*value = *entry->constant;
		return MODEL_MSR_DONE;
	}
	if (!is_claimed(msr))
		return MODEL_MSR_UNCLAIMED;

	if (!zen_must_probe(cpu, msr))
		model_complain("die %u: read of MSR %#x, which does not exist",
			       die, msr);
	return MODEL_MSR_FAULT;
}

enum model_msr_result model_msr_write(unsigned int cpu, uint32_t msr,
				      uint64_t value)
{
	unsigned int die = die_of(cpu);
	const struct entry *entry = look_up(make_key(LAB_MSR, die, msr));
	struct reg *reg = entry->reg ?: zen_register(cpu, msr);

	if (reg)
		return write_msr_register(reg, value);
	if (entry->target == FREE && !is_claimed(msr))
		return MODEL_MSR_UNCLAIMED;

	note_stray_write(msr);
	model_complain("die %u: %#" PRIx64 " written to MSR %#x, which %s", die,
		       value, msr,
		       entry->target == CONSTANT ? "is read-only" :
						   "does not exist");
	return MODEL_MSR_FAULT;
}

static bool is_inside(const struct reg *reg, uint64_t address,
		      unsigned int size)
{
	return address + size <= reg->address + reg->bytes;
}

bool decode_read(enum lab_access space, uint64_t address, unsigned int size,
		 uint64_t *value)
{
	struct reg *reg = look_up(make_key(space, 0, address))->reg;

	if (!reg || !is_inside(reg, address, size))
		return false;

	*value = guest_read(reg) >> 8 * (address - reg->address) &
		 BITS(8 * size - 1, 0);
	if (size < reg->bytes && is_counter(reg))
		traffic_half_read(reg);
	return true;
}

void decode_write(enum lab_access space, uint64_t address, unsigned int size,
		  uint64_t value)
{
	const struct entry *entry = look_up(make_key(space, 0, address));
	struct reg *reg = entry->reg;

	if (reg && size >= 4 && !(address % 4) &&
	    is_inside(reg, address, size)) {
		unsigned int shift = 8 * (address - reg->address);
		uint64_t mask = BITS(8 * size - 1, 0) << shift;

		guest_write(reg, value << shift & mask, mask);
		return;
	}

	note_stray_write(address);
	if (entry->target != TOLERATED)
		model_complain("%#" PRIx64 " written to %s at %#" PRIx64
			       ", where no %u-byte register is",
			       value, space_names[space], address, size);
}

uint64_t model_mmio_read(uint64_t address, unsigned int size)
{
	const struct table *table;
	uint64_t value;

	if (decode_read(LAB_MMIO, address, size, &value))
		return value;

	table = table_at(address);
	if (table)
		return table_read(table, address - table->address, size);

	model_complain("read of memory at %#" PRIx64
		       ", where no %u-byte register is",
		       address, size);
	return BITS(8 * size - 1, 0);
}

void model_mmio_write(uint64_t address, unsigned int size, uint64_t value)
{
	decode_write(LAB_MMIO, address, size, value);
}
