// SPDX-License-Identifier: GPL-2.0
/*
 * A program with a known profile. Each round is exactly 100,000 instructions,
 * of which major() has 75% and minor() 25%.
 *
 * Usage: periodic ROUNDS
 */
#include <stdio.h>
#include <stdlib.h>

/* All assembly, so that no compiler changes the length. */
#define EXACT __attribute__((__naked__, __noipa__, __used__))
/* Frames are there for call graphs. */
#define FRAMED(body) "push %rbp; mov %rsp, %rbp;" body "; pop %rbp; ret"

static EXACT void major(void)
{
	asm(FRAMED("mov $37497, %eax; 1: dec %eax; jnz 1b"));
}

static EXACT void minor(void)
{
	asm(FRAMED("mov $12496, %eax; 1: dec %eax; jnz 1b"));
}

static EXACT void run(long rounds)
{
	asm(FRAMED("1: call major; call minor; dec %rdi; jnz 1b"));
}

int main(int argc, char **argv)
{
	char *end = NULL;
	long rounds = argc == 2 ? strtol(argv[1], &end, 10) : 0;

	if (rounds < 1 || *end) {
		fputs("Usage: periodic ROUNDS\n", stderr);
		return 2;
	}
	run(rounds);
	return 0;
}
