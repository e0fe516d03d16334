// SPDX-License-Identifier: GPL-2.0
/*
 * Reads and writes a known amount of memory.  The lab has no caches, so passes
 * over a small buffer will do, and page faults then add next to nothing.
 */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MIB (1 << 20)
#define WORDS (MIB / sizeof(uint64_t))

static volatile uint64_t buffer[WORDS];

static void read_mib(void)
{
#pragma GCC unroll 16
	for (size_t i = 0; i < WORDS; i++)
		(void)buffer[i];
}

static void write_mib(void)
{
#pragma GCC unroll 16
	for (size_t i = 0; i < WORDS; i++)
		buffer[i] = i;
}

static unsigned long parse_mib(const char *word)
{
	char *end;
	unsigned long mib = strtoul(word, &end, 10);

	if (*word < '0' || *word > '9' || *end)
		errx(2, "'%s' is not a number of MiB", word);
	return mib;
}

int main(int argc, char **argv)
{
	unsigned long reads, writes;

	if (argc != 3)
		errx(2, "usage: traffic READ_MIB WRITE_MIB");
	reads = parse_mib(argv[1]);
	writes = parse_mib(argv[2]);

	for (unsigned long i = 0; i < writes; i++)
		write_mib();
	for (unsigned long i = 0; i < reads; i++)
		read_mib();
	printf("read %lu MiB and wrote %lu MiB\n", reads, writes);
	return 0;
}
