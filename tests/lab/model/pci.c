// SPDX-License-Identifier: GPL-2.0
/* PCI functions: their read-only configuration space and discovery BARs. */
#include <inttypes.h>
#include <string.h>

#include "hardware.h"

#define CONFIG_BYTES 4096
#define DVSEC 0x100
#define DVSEC_ID 0x23
#define DVSEC_BYTES 0x10
#define TELEMETRY_BAR_BYTES 0x10000
/* Chosen: an id that no driver looks for. */
#define FILLER_ID 0x0998

enum dvsec_entry {
	PERFMON = 1,
	TELEMETRY,
	WATCHER,
	CRASH_LOG
};

static struct function {
	struct model_function pci;
	const struct table *tables[MODEL_BARS];
	uint8_t config[CONFIG_BYTES];
} functions[96 * MAX_DIES];
static unsigned int function_count;

static uint64_t address_of(const struct function *function)
{
	return PCI(function->pci.bus, 0, 0) | function->pci.devfn << 12;
}

static struct function *find_function(uint64_t address)
{
	for (unsigned int i = 0; i < function_count; i++)
		if (address_of(&functions[i]) == (address & ~0xfffULL))
			return &functions[i];
	return NULL;
}

static struct function *function_at(uint64_t address)
{
	struct function *function = find_function(address);

	if (!function)
		fatal("no PCI function at %#" PRIx64, address);
	return function;
}

void add_function(uint64_t address, uint16_t device_id)
{
	if (find_function(address))
		fatal("two PCI functions at %#" PRIx64, address);
	if (function_count == COUNT_OF(functions))
		fatal("too many PCI functions");

	functions[function_count++].pci = (struct model_function){
		.bus = address >> 20,
		.devfn = address >> 12,
		.device_id = device_id,
	};
}

void make_conventional(uint64_t function)
{
	function_at(function)->pci.conventional = true;
}

void set_config_byte(uint64_t address, uint8_t value)
{
	function_at(address)->config[address % CONFIG_BYTES] = value;
}

void set_config(uint64_t address, uint32_t value)
{
	for (unsigned int i = 0; i < 4; i++)
		set_config_byte(address + i, value >> 8 * i);
}

/* @place is an offset with the number of a BAR in its low three bits. */
static void add_dvsec(uint64_t function, unsigned int nth, bool last,
		      enum dvsec_entry entry, uint32_t place)
{
	uint32_t offset = DVSEC + nth * DVSEC_BYTES;
	uint32_t next = last ? 0 : offset + DVSEC_BYTES;

	set_config(function + offset, DVSEC_ID | 1 << 16 | next << 20);
	set_config(function + offset + 4,
		   MODEL_PCI_VENDOR | 1 << 16 | DVSEC_BYTES << 20);
	set_config(function + offset + 8, entry | 1 << 16 | 4 << 24);
	set_config(function + offset + 12, place);
}

static void fill_bar(uint64_t address, unsigned int bar, struct table *table)
{
	struct function *function = function_at(address);

	function->tables[bar] = table;
	function->pci.bar_sizes[bar] = table ? sizeof(table->words) :
					       TELEMETRY_BAR_BYTES;
}

void attach_table(uint64_t function, struct table *table)
{
	fill_bar(function, 0, table);
	add_dvsec(function, 0, true, PERFMON, 0);
}

/* Chosen: the order of the DVSECs, and which BAR has the table. */
void attach_telemetry(uint64_t function, struct table *table)
{
	static const enum dvsec_entry order[] = { TELEMETRY, WATCHER, PERFMON,
						  CRASH_LOG };
	unsigned int bar = option_number("table-bar", 1, 1);
	unsigned int count = table ? COUNT_OF(order) : 2;

	fill_bar(function, bar, table);
	fill_bar(function, !bar, NULL);
	for (unsigned int i = 0; i < count; i++)
		add_dvsec(function, i, i == count - 1, order[i],
			  order[i] == PERFMON ? bar : 0x1000 * (i + 1) | !bar);
}

static void hide_function(uint64_t address)
{
	struct function *function = find_function(address);

	if (!function)
		return;
	function_count--;
	memmove(function, function + 1,
		(functions + function_count - function) * sizeof(*function));
	for_each_box(box)
		if (box->unit->access == LAB_PCI &&
		    box->base - address < CONFIG_BYTES)
			box->hidden = true;
}

/* A bus scan finds no function of a device that lacks function 0. */
void pci_finish(void)
{
	for (unsigned int i = 0; i < function_count; i++) {
		uint64_t first = address_of(&functions[i]) & ~PCI(0, 0, 7);

		if (!find_function(first))
			add_function(first, FILLER_ID);
	}

	for_each_box(box) {
		uint64_t address = box->base & ~(CONFIG_BYTES - 1ULL);
		unsigned int count = address & PCI(0, 0, 7) ? 1 : 8;

		if (!option_names_box("hidden", box))
			continue;
		if (box->unit->access != LAB_PCI)
			fatal("%s is no PCI function, so it cannot be hidden",
			      box->unit->name);
		for (unsigned int i = 0; i < count; i++)
			hide_function(address + PCI(0, 0, i));
	}
}

const struct model_function *model_function(unsigned int index)
{
	return index < function_count ? &functions[index].pci : NULL;
}

/* Tools dump whole functions, so a read of nothing is no complaint. */
uint32_t model_config_read(unsigned int index, unsigned int offset,
			   unsigned int size)
{
	const struct function *function = &functions[index];
	uint64_t value = 0;

	if (decode_read(LAB_PCI, address_of(function) + offset, size, &value))
		return value;
	for (unsigned int i = 0; i < size && offset + i < CONFIG_BYTES; i++)
		value |= (uint64_t)function->config[offset + i] << 8 * i;
	return value;
}

void model_config_write(unsigned int index, unsigned int offset,
			unsigned int size, uint32_t value)
{
	decode_write(LAB_PCI, address_of(&functions[index]) + offset, size,
		     value);
}

/* No telemetry is modelled: its BAR reads 0. */
uint64_t model_bar_read(unsigned int index, unsigned int bar, uint64_t offset,
			unsigned int size)
{
	const struct table *table = functions[index].tables[bar];

	return table ? table_read(table, offset, size) : 0;
}

void model_bar_write(unsigned int index, unsigned int bar, uint64_t offset,
		     unsigned int size, uint64_t value)
{
	const struct table *table = functions[index].tables[bar];

	note_stray_write(offset);
	model_complain("bus %#x: %#" PRIx64
		       " written to %u bytes of %s at %#" PRIx64,
		       functions[index].pci.bus, value, size,
		       table ? "a discovery table" : "telemetry", offset);
}
