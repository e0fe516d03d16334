/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every subcommand uses: options, errors and memory. Errors go through
 * <err.h>. A command exits with EXIT_SUCCESS, EXIT_FAILURE or EXIT_USAGE.
 */
#ifndef PMUBOX_CLI_H
#define PMUBOX_CLI_H

#include <err.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define EXIT_USAGE 2

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define __printf(text, first) __attribute__((__format__(printf, text, first)))
#define __noreturn __attribute__((__noreturn__))

/* Grow a heap array by one element, and yield a pointer to it, zeroed. */
#define APPEND(array, count) \
	((typeof(array))append_element(&(array), &(count), sizeof(*(array))))

/* Such an array is NULL while it is empty, and C cannot add even 0 to NULL. */
#define for_each_element(element, array, count) \
	for (element = (array); element && element != (array) + (count); element++)

struct command {
	const char *name;
	const char *summary;	/* its line in `pmubox --help` */
	const char *help;	/* usage, options and examples */
	int (*run)(int argc, char **argv);	/* argv[0] is the name */
};

extern const struct command check_command;
extern const struct command claim_command;
extern const struct command claims_command;
extern const struct command doctor_command;
extern const struct command dump_command;
extern const struct command encode_command;
extern const struct command export_command;
extern const struct command help_command;
extern const struct command list_command;
extern const struct command load_command;
extern const struct command switch_command;
extern const struct command top_command;
extern const struct command unload_command;

/* Make @command the one whose help and name the functions below print. */
int run_command(const struct command *command, int argc, char **argv);

/*
 * getopt_long() that also answers -h and --help and refuses what it does not
 * know. @options may be NULL. Start @letters with "+" to stop at an operand.
 */
int next_option(int argc, char **argv, const char *letters,
		const struct option *options);
/* After the options: refuse fewer than @least or more than @most operands. */
void expect_operands(int argc, char **argv, int least, int most);
__noreturn __printf(1, 2) void usage_error(const char *format, ...);

/* A whole string as a decimal or 0x number, with no sign or spaces. */
bool parse_u64(const char *text, uint64_t *value);

/* These exit when memory runs out. */
void *checked(void *allocated);
void *xcalloc(size_t count, size_t size);
char *xstrdup(const char *text);
__printf(1, 2) char *xasprintf(const char *format, ...);
__printf(1, 0) char *xvasprintf(const char *format, va_list args);
void *append_element(void *array_pointer, size_t *count, size_t size);

#endif
