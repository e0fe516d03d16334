// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu.h"
#include "profile.h"

#define SYMBOLS_MAX 400000
#define DRIVER_BLOCKS_MAX 20000

struct symbol {
	uint64_t address;
	uint64_t instructions;
	char *name; /* a module's has a tab and "[module]" after it */
};

static struct symbol symbols[SYMBOLS_MAX];
static size_t symbol_count;

/* Of the trace's first blocks_seen blocks, the numbers of the driver's. */
static unsigned int driver_blocks[DRIVER_BLOCKS_MAX];
static unsigned int driver_block_count, blocks_seen;

static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

void profile_read_symbols(void)
{
	FILE *file = fopen("/proc/kallsyms", "r");
	char line[1024], *rest;

	if (!file)
		err(EXIT_FAILURE, "/proc/kallsyms");
	while (symbol_count)
		free(symbols[--symbol_count].name);
	while (fgets(line, sizeof(line), file)) {
		uint64_t address = strtoull(line, &rest, 16);

		if (rest[1] != 't' && rest[1] != 'T')
			continue;
		if (symbol_count == SYMBOLS_MAX)
			errx(EXIT_FAILURE, "the kernel has too many symbols");
		symbols[symbol_count].address = address;
		symbols[symbol_count++].name =
			strndup(rest + 3, strcspn(rest + 3, "\n"));
	}
	fclose(file);
	qsort(symbols, symbol_count, sizeof(*symbols), by_address);
}

static struct symbol *symbol_at(uint64_t address)
{
	size_t low = 0, high = symbol_count;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (symbols[middle].address <= address)
			low = middle;
		else
			high = middle;
	}
	return &symbols[low];
}

void profile_start(void)
{
	driver_block_count = 0;
	blocks_seen = 0;
	lab_trace(true);
}

static void find_driver_blocks(void)
{
	uint64_t address;

	for (; (address = lab_trace_block(blocks_seen).address); blocks_seen++) {
		const char *name = symbol_at(address)->name;

		if (!strstr(name, "[pmubox]") && !strstr(name, "[intel_uncore]"))
			continue;
		if (driver_block_count == DRIVER_BLOCKS_MAX)
			errx(EXIT_FAILURE, "the driver has too many blocks");
		driver_blocks[driver_block_count++] = blocks_seen;
	}
}

uint64_t profile_in_driver(void)
{
	uint64_t sum = 0;
	unsigned int i;

	find_driver_blocks();
	for (i = 0; i < driver_block_count; i++)
		sum += lab_trace_block(driver_blocks[i]).instructions;
	return sum;
}

void profile_print(const char *label)
{
	struct lab_stretch block;
	struct symbol *symbol;
	unsigned int nth;

	for (nth = 0; (block = lab_trace_block(nth)).address; nth++)
		symbol_at(block.address)->instructions += block.instructions;

	for (symbol = symbols; symbol < symbols + symbol_count; symbol++) {
		if (symbol->instructions)
			printf("profile\t%s\t%" PRIu64 "\t%s\n", label,
			       symbol->instructions, symbol->name);
		symbol->instructions = 0;
	}
}
