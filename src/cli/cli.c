// SPDX-License-Identifier: GPL-2.0
/* Options, errors and memory for every subcommand. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"

static const struct command *running;

int run_command(const struct command *command, int argc, char **argv)
{
	running = command;
	optind = 0;
	return command->run(argc, argv);
}

void usage_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vwarnx(format, args);
	va_end(args);
	fprintf(stderr, "Try 'pmubox %s%s--help'.\n",
		running ? running->name : "", running ? " " : "");
	exit(EXIT_USAGE);
}

int next_option(int argc, char **argv, const char *letters,
		const struct option *options)
{
	bool ordered = *letters == '+';
	char *spec = xasprintf("%s:h%s", ordered ? "+" : "", letters + ordered);
	struct option *all = NULL;
	size_t count = 0;
	int option;

	while (options && options->name)
		*APPEND(all, count) = *options++;
	*APPEND(all, count) = (struct option){ .name = "help", .val = 'h' };
	APPEND(all, count);

	option = getopt_long(argc, argv, spec, all, NULL);
	free(all);
	free(spec);

	switch (option) {
	case 'h':
		fputs(running->help, stdout);
		exit(EXIT_SUCCESS);
	case ':':
		usage_error("option '%s' needs a value", argv[optind - 1]);
	case '?':
		if (optopt && strncmp(argv[optind - 1], "--", 2))
			usage_error("unknown option '-%c'", optopt);
		if (optopt)
			usage_error("option '%s' takes no value",
				    argv[optind - 1]);
		usage_error("unknown option '%s'", argv[optind - 1]);
	}
	return option;
}

void expect_operands(int argc, char **argv, int least, int most)
{
	if (argc - optind < least)
		usage_error("an argument is missing");
	if (argc - optind > most)
		usage_error("unexpected argument '%s'", argv[optind + most]);
}

bool parse_u64(const char *text, uint64_t *value)
{
	bool hex = !strncasecmp(text, "0x", 2);
	char *end;

	if (!isdigit((unsigned char)*text))
		return false;
	errno = 0;
	*value = strtoull(text, &end, hex ? 16 : 10);
	return !errno && !*end;
}

void *checked(void *allocated)
{
	if (!allocated)
		errx(EXIT_FAILURE, "out of memory");
	return allocated;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	return checked(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return text;
}

void *append_element(void *array_pointer, size_t *count, size_t size)
{
	char *array;

	memcpy(&array, array_pointer, sizeof(array));
	array = checked(reallocarray(array, *count + 1, size));
	memcpy(array_pointer, &array, sizeof(array));
	return memset(array + (*count)++ * size, 0, size);
}
