/* SPDX-License-Identifier: GPL-2.0 */
/* The built-in metrics, as formulas over the named events of the socket PMUs. */
#ifndef PMUBOX_CLI_MEASURE_BUILTIN_H
#define PMUBOX_CLI_MEASURE_BUILTIN_H

#include "cli/measure/topic.h"

#define UNIT_BANDWIDTH "B/s"
#define UNIT_RATIO "ratio"
#define UNIT_NS "ns"
#define UNIT_CYCLES "cycles"
#define UNIT_HZ "Hz"
#define UNIT_BYTES "B"
#define UNIT_COUNT "count"

struct builtin {
	const char *name;
	const char *title;	/* of a row */
	const char *heading;	/* of a column, among those of its topic */
	const char *unit;
	enum topic topic;
	/* The first whose events the machine has is used. */
	const char *formulas[2];
	const char *if_undefined;	/* what a division by 0 means */
	bool rare;			/* people need see it only if it is not 0 */
	/* Its topic has it only in place of these earlier ones, which then give this reason. */
	const char *instead_of[2];
	const char *as_reason;
};

/* The last has no name. */
extern const struct builtin builtins[];
extern const struct builtin *const sleep_share;

/* What a formula gets for an event. Each is a rate a second. */
enum reading_kind {
	READ_SUM,
	READ_PER_BOX,
	READ_CLOCK,	/* for each box, and for each second that the socket was awake */
	READ_AT_START,	/* once, while we keep the socket awake */
};

struct variable {
	const char *event;
	enum reading_kind kind;
	bool busiest;	/* of the boxes, in place of their sum */
};

/* The names in a formula, each once, in a list for free_list(). */
char **formula_variables(const char *formula);
struct variable find_variable(const char *name);

#endif
