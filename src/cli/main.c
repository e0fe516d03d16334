// SPDX-License-Identifier: GPL-2.0
/* The pmubox command: finds the subcommand and runs it. */
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cmd/claim.h"
#include "cli/cmd/claims.h"
#include "cli/cmd/doctor.h"
#include "cli/cmd/encode.h"
#include "cli/cmd/export.h"
#include "cli/cmd/list.h"
#include "cli/cmd/stat.h"
#include "cli/cmd/switch.h"
#include "cli/cmd/top.h"
#include "cli/cmd/types.h"
#include "cli/util/suggest.h"
#include "cli/util/text.h"
#include "lib/version.h"

/* It is here, and not in cmd/, since it needs the list. */
static const struct command help_command;

/* In the order of --help. */
static const struct command *const commands[] = {
	&stat_command,
	&top_command,
	&doctor_command,
	&export_command,
	&list_command,
	&encode_command,
	&claim_command,
	&claims_command,
	&check_command,
	&load_command,
	&unload_command,
	&dump_command,
	&switch_command,
	&help_command,
};

static void print_help(FILE *out)
{
	fputs("Usage: pmubox COMMAND [ARGUMENT...]\n"
	      "       pmubox --help | --version\n"
	      "\n"
	      "Watch, check and share the uncore counters of Intel CPUs.\n"
	      "\n"
	      "Commands:\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-8s %s\n", commands[i]->name,
			commands[i]->summary);
	fputs("\n"
	      "Examples:\n"
	      "  pmubox stat -- ./job   see whether a program waits for memory\n"
	      "  pmubox top             watch bandwidth and latency\n"
	      "  pmubox doctor --test   check that every counter counts\n"
	      "  pmubox help export     show the options of one command\n"
	      "\n"
	      "Exit status: 0 for success, 1 for failure, 2 for wrong usage.\n",
	      out);
}

static const struct command *find_command(const char *name)
{
	static const char *const options[] = { "--help", "--version", NULL };
	const char *names[ARRAY_SIZE(commands) + 1] = {};

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(commands[i]->name, name))
			return commands[i];
		names[i] = commands[i]->name;
	}
	usage_error("unknown %s '%s'%s", *name == '-' ? "option" : "command", printable(name),
		    did_you_mean(name, *name == '-' ? options : names));
}

static int run_help(int argc, char **argv)
{
	next_option(argc, argv, "", NULL);
	expect_operands(argc, argv, 0, 1);
	if (optind < argc)
		fputs(find_command(argv[optind])->help, stdout);
	else
		print_help(stdout);
	return EXIT_SUCCESS;
}

static const struct command help_command = {
	.name = "help",
	.summary = "show the options of a command",
	.help = "Usage: pmubox help [COMMAND]\n"
		"\n"
		"Show the options of COMMAND, or list the commands.\n"
		"\n"
		"Examples:\n"
		"  pmubox help top\n",
	.run = run_help,
};

/* A report that a full disk cut short must not pass as whole. */
static void check_output(void)
{
	if (fflush(stdout) || ferror(stdout)) {
		warn("cannot write the output");
		_exit(EXIT_FAILURE);
	}
}

int main(int argc, char **argv)
{
	/* Numbers are read and written with a point in every locale. */
	setlocale(LC_CTYPE, "");
	atexit(check_output);

	if (argc < 2) {
		print_help(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		return run_command(&help_command, argc - 1, argv + 1);
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		puts("pmubox " PMUBOX_VERSION);
		return EXIT_SUCCESS;
	}
	return run_command(find_command(argv[1]), argc - 1, argv + 1);
}
