// SPDX-License-Identifier: GPL-2.0
/* Options and usage errors for every subcommand. */
#include <stdio.h>
#include <string.h>

#include "cli/util/options.h"
#include "cli/util/suggest.h"
#include "cli/util/text.h"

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

static __noreturn void unknown_option(const char *word, const struct option *options)
{
	const char **names = NULL;
	size_t count = 0;

	for (; options->name; options++)
		*APPEND(names, count) = xasprintf("--%s", options->name);
	APPEND(names, count);
	usage_error("unknown option '%s'%s", printable(word),
		    did_you_mean(checked(strndup(word, strcspn(word, "="))), names));
}

int next_option(int argc, char **argv, const char *letters,
		const struct option *options)
{
	bool ordered = *letters == '+';
	auto_char *spec = xasprintf("%s:h%s", ordered ? "+" : "", letters + ordered);
	struct option *all = NULL;
	size_t count = 0;
	int option;

	while (options && options->name)
		*APPEND(all, count) = *options++;
	*APPEND(all, count) = (struct option){ .name = "help", .val = 'h' };
	APPEND(all, count);

	option = getopt_long(argc, argv, spec, all, NULL);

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
		unknown_option(argv[optind - 1], all);
	}
	free(all);
	return option;
}

void expect_operands(int argc, char **argv, int least, int most)
{
	if (argc - optind < least)
		usage_error("an argument is missing");
	if (argc - optind > most)
		usage_error("unexpected argument '%s'", argv[optind + most]);
}
