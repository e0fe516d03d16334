// SPDX-License-Identifier: GPL-2.0
/* labctl: the control port, for shell scripts and for people. */
#include <argz.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lab.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define EXIT_USAGE 2
#define CHOOSE(word, names) choose(word, names, COUNT_OF(names))

static const char *const registers[] = LAB_REGISTER_NAMES;
static const char *const faults[] = LAB_FAULT_NAMES;
static const char *const accesses[] = { "msr", "mmio", "pci" };
static const char *const meters[] = {
	[LAB_READS] = "reads",
	[LAB_WRITES] = "writes",
	[LAB_STRAY_WRITES] = "stray-writes",
	[LAB_COMPLAINTS] = "complaints",
};

static const char *const cpu_meters[] = {
	[LAB_KERNEL_INSTRUCTIONS] = "kernel-instructions",
	[LAB_USER_INSTRUCTIONS] = "user-instructions",
	[LAB_INTERRUPTS] = "interrupts",
	[LAB_TIMER_INTERRUPTS] = "timer-interrupts",
	[LAB_CALL_INTERRUPTS] = "call-interrupts",
	[LAB_NMIS] = "nmis",
};

static const char *const facts[LAB_FACT_KINDS] = {
	[LAB_UNCORE_HZ] = "uncore-hz",
	[LAB_MEMORY_PEAK] = "memory-peak",
	[LAB_UPI_PEAK] = "upi-peak",
	[LAB_UPI_TRANSMIT_UTILISATION] = "upi-transmit-utilisation",
	[LAB_UPI_RECEIVE_UTILISATION] = "upi-receive-utilisation",
};

static unsigned int choose(const char *word, const char *const *names,
			   size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!strcmp(word, names[i]))
			return i;

	fprintf(stderr, "labctl: \"%s\" is none of:", word);
	for (size_t i = 0; i < count; i++)
		fprintf(stderr, " %s", names[i]);
	fputc('\n', stderr);
	exit(EXIT_USAGE);
}

/* A word that was left out is 0. */
static uint64_t number(const char *word)
{
	uint64_t value;
	char *end;

	if (!word)
		return 0;
	errno = 0;
	value = strtoull(word, &end, 0);
	if (errno || end == word || *end || *word == '-')
		errx(EXIT_USAGE, "\"%s\" must be decimal or 0x hexadecimal",
		     word);
	return value;
}

static int place(const char *word)
{
	return !word || !strcmp(word, "all") ? LAB_ALL : (int)number(word);
}

static struct lab_box box(char *word)
{
	const char *unit = strsep(&word, ":");
	int socket = place(strsep(&word, ":"));

	return LAB_BOX(unit && strcmp(unit, "all") ? unit : NULL, socket,
		       place(word));
}

static struct lab_event event(char *word)
{
	uint64_t config = number(strsep(&word, ":"));

	return LAB_FILTERED(config, number(word));
}

static void do_boxes(char **arg)
{
	struct lab_box which = box(arg[0]);
	struct lab_box_info info;

	for (unsigned int i = 0; lab_describe(which, i, &info); i++)
		printf("%s:%d:%d %s %u%s x %u bits %s\n", info.unit,
		       info.socket, info.box, accesses[info.access],
		       info.counters, info.fixed ? "+1" : "", info.width,
		       faults[info.fault]);
}

static void do_inject(char **arg)
{
	lab_inject_at(box(arg[0]), event(arg[1]), number(arg[2]),
		      number(arg[3]));
}

static void do_steady(char **arg)
{
	lab_inject_steady(box(arg[0]), event(arg[1]), number(arg[2]));
}

static void do_stop(char **arg)
{
	lab_stop(box(arg[0]), event(arg[1]));
}

static void do_injected(char **arg)
{
	printf("%" PRIu64 "\n", lab_injected(box(arg[0]), event(arg[1])));
}

static void do_workload(char **arg)
{
	int socket = place(strsep(&arg[0], ":"));
	size_t length;
	char *keys;

	if (argz_create(arg + 1, &keys, &length))
		errx(EXIT_FAILURE, "out of memory");
	argz_stringify(keys, length, ' ');
	lab_workload(socket, place(arg[0]), keys ?: "");
	free(keys);
}

static void do_facts(char **arg)
{
	int socket = number(strsep(&arg[0], ":"));

	for (unsigned int fact = 0; fact < LAB_FACT_KINDS; fact++) {
		uint64_t value = lab_fact(socket, place(arg[0]), fact);

		if (value == LAB_NO_FACT)
			continue;
		if (fact < LAB_UPI_TRANSMIT_UTILISATION)
			printf("%s %" PRIu64 "\n", facts[fact], value);
		else
			printf("%s %g\n", facts[fact],
			       (double)value / LAB_WHOLE);
	}
}

static void do_carry(char **arg)
{
	lab_carry_mid_read(box(arg[0]), event(arg[1]), 1);
}

static void do_peek(char **arg)
{
	printf("0x%" PRIx64 "\n",
	       lab_peek(box(arg[0]), CHOOSE(arg[1], registers),
			number(arg[2])));
}

static void do_poke(char **arg)
{
	lab_poke(box(arg[0]), CHOOSE(arg[1], registers), number(arg[2]),
		 number(arg[3]));
}

static void do_address(char **arg)
{
	printf("0x%" PRIx64 "\n",
	       lab_address(box(arg[0]), CHOOSE(arg[1], registers),
			   number(arg[2])));
}

static void do_find(char **arg)
{
	printf("%d\n", lab_find_counter(box(arg[0]), number(arg[1])));
}

static void do_freeze(char **arg)
{
	lab_freeze(box(arg[0]), true);
}

static void do_thaw(char **arg)
{
	lab_freeze(box(arg[0]), false);
}

static void do_freeze_socket(char **arg)
{
	lab_freeze_socket(place(arg[0]), true);
}

static void do_thaw_socket(char **arg)
{
	lab_freeze_socket(place(arg[0]), false);
}

static void do_reset_box(char **arg)
{
	lab_reset_box(box(arg[0]));
}

static void do_fault(char **arg)
{
	lab_fault(box(arg[0]), CHOOSE(arg[1], faults));
}

static void do_bad_reads(char **arg)
{
	lab_bad_reads(box(arg[0]), CHOOSE(arg[1], registers), number(arg[2]));
}

static void do_option(char **arg)
{
	lab_option(arg[0]);
}

static void do_table(char **arg)
{
	int socket = number(arg[0]);
	unsigned int table = number(arg[1]), word = number(arg[2]);

	if (arg[3])
		lab_table_write(socket, table, word, number(arg[3]));
	else
		printf("0x%" PRIx64 "\n", lab_table_read(socket, table, word));
}

static void do_meter(char **arg)
{
	printf("%" PRIu64 "\n", lab_meter(box(arg[1]), CHOOSE(arg[0], meters)));
}

static void do_cpu_meter(char **arg)
{
	printf("%" PRIu64 "\n",
	       lab_cpu_meter(CHOOSE(arg[0], cpu_meters), place(arg[1])));
}

static void print_complaint(void)
{
	puts(lab_last_complaint());
}

static const struct command {
	const char *name;
	const char *usage;
	int min_args;
	int max_args;
	void (*run)(char **arg);
	void (*run_plain)(void);
} commands[] = {
	{ "boxes", "[BOX]", 0, 1, do_boxes, NULL },
	{ "inject", "BOX EVENT AMOUNT [RATE]", 3, 4, do_inject, NULL },
	{ "steady", "BOX EVENT RATE", 3, 3, do_steady, NULL },
	{ "stop", "BOX EVENT", 2, 2, do_stop, NULL },
	{ "wait", "", 0, 0, NULL, lab_wait },
	{ "injected", "BOX EVENT", 2, 2, do_injected, NULL },
	{ "workload", "SOCKET[:NODE] [KEY=VALUE...]", 1, INT_MAX, do_workload,
	  NULL },
	{ "facts", "SOCKET[:NODE]", 1, 1, do_facts, NULL },
	{ "peek", "BOX REGISTER [INDEX]", 2, 3, do_peek, NULL },
	{ "poke", "BOX REGISTER INDEX VALUE", 4, 4, do_poke, NULL },
	{ "address", "BOX REGISTER [INDEX]", 2, 3, do_address, NULL },
	{ "find", "BOX CONFIG", 2, 2, do_find, NULL },
	{ "freeze", "BOX", 1, 1, do_freeze, NULL },
	{ "thaw", "BOX", 1, 1, do_thaw, NULL },
	{ "freeze-socket", "SOCKET", 1, 1, do_freeze_socket, NULL },
	{ "thaw-socket", "SOCKET", 1, 1, do_thaw_socket, NULL },
	{ "reset-box", "BOX", 1, 1, do_reset_box, NULL },
	{ "fault", "BOX FAULT", 2, 2, do_fault, NULL },
	{ "bad-reads", "BOX REGISTER COUNT", 3, 3, do_bad_reads, NULL },
	{ "carry", "BOX EVENT", 2, 2, do_carry, NULL },
	{ "lose-registers", "", 0, 0, NULL, lab_lose_registers },
	{ "option", "NAME[=VALUE]", 1, 1, do_option, NULL },
	{ "table", "SOCKET TABLE WORD [VALUE]", 3, 4, do_table, NULL },
	{ "meter", "METER [BOX]", 1, 2, do_meter, NULL },
	{ "cpu-meter", "METER [CPU]", 1, 2, do_cpu_meter, NULL },
	{ "last-complaint", "", 0, 0, NULL, print_complaint },
	{ "reset", "", 0, 0, NULL, lab_reset },
};

static void usage(FILE *stream)
{
	fputs("Usage:\n", stream);
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		fprintf(stream, "  labctl %s %s\n", commands[i].name,
			commands[i].usage);
	fputs("\nBOX is UNIT[:SOCKET[:NUMBER]]; a part may be \"all\".\n"
	      "EVENT is CONFIG[:FILTER].  RATE is in events per second.\n"
	      "KEY is read, write, hbm-read, hbm-write, cxl-read, cxl-write,\n"
	      "pmem-read, pmem-write, upi-transmit, upi-receive, pcie-read or\n"
	      "pcie-write, in bytes per second; or port, lookups, miss-ratio,\n"
	      "remote, local-ns, remote-ns or duty.\n"
	      "Example: labctl inject imc:0:3 0xcf05 1000\n",
	      stream);
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "--help")) {
		usage(stdout);
		return EXIT_SUCCESS;
	}

	for (size_t i = 0; argc >= 2 && i < COUNT_OF(commands); i++) {
		const struct command *command = &commands[i];

		if (strcmp(argv[1], command->name))
			continue;
		if (argc - 2 < command->min_args ||
		    argc - 2 > command->max_args)
			errx(EXIT_USAGE, "usage: labctl %s %s", command->name,
			     command->usage);
		if (command->run)
			command->run(argv + 2);
		else
			command->run_plain();
		return EXIT_SUCCESS;
	}
	usage(stderr);
	return EXIT_USAGE;
}
