/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A description is a type with its boxes. The schema names each of its fields,
 * once, for sysfs, for configfs and for the JSON files of the pmubox command.
 */
#ifndef PMUBOX_SCHEMA_H
#define PMUBOX_SCHEMA_H

#include "lib/port.h"

/* Bytes in the text of a description. */
#define PMUBOX_MAX_TEXT		(4 << 20)
/* Boxes of one description, on all dies together. */
#define PMUBOX_MAX_PLACES	8192
/* As in a discovery table, whose ids are sparse. */
#define PMUBOX_MAX_ID		0xffff

#define PMUBOX_NO_BAR		U8_MAX
#define PMUBOX_NO_NODE		U32_MAX

/* @count boxes, @step apart. The other members are as in pmubox_place. */
struct pmubox_box_row {
	u32 die;
	u32 id;
	u32 count;
	const char *pci;	/* such as "0000:7e:0c.0" */
	u8 bar;			/* of @pci, which @base then counts from */
	u64 base;
	u64 step;
	bool unreachable;
	bool partial;
	u32 node;
	const char *root_bus;
	const char *die_file;
	const char *filter_pci;
};

struct pmubox_description {
	struct pmubox_type type;
	/* Those of @type, as a list like any other. */
	const struct pmubox_shared_reg *shared_regs;
	const struct pmubox_box_row *boxes;
};

enum pmubox_value_kind {
	PMUBOX_VALUE_DECIMAL,
	PMUBOX_VALUE_HEX,	/* differs from decimal only when printed */
	PMUBOX_VALUE_FLAG,
	PMUBOX_VALUE_TEXT,
	PMUBOX_VALUE_NAME,	/* text that a JSON file may have in any case */
	PMUBOX_VALUE_ACCESS,
	PMUBOX_VALUE_SCOPE,
	PMUBOX_VALUE_BITS,	/* the word and mask of a pmubox_format */
	PMUBOX_VALUE_OFFSETS,	/* a u32 for each box */
	PMUBOX_VALUE_ROWS,
};

struct pmubox_record;

struct pmubox_member {
	const char *name;
	enum pmubox_value_kind kind;
	u16 offset;
	u16 size;
	/* The most characters or rows; for a number, 0 means all that fit. */
	u32 limit;
	/* The value of a number that is not given. */
	u32 initial;
	bool required;
	/* The row in which this member is 0 ends the list. */
	bool key;
	const struct pmubox_record *rows;
};

/* A structure: the description itself, or a row of one of its lists. */
struct pmubox_record {
	const struct pmubox_member *members;	/* ends with no name */
	size_t size;
};

extern const struct pmubox_record pmubox_description_record;

const struct pmubox_member *
pmubox_find_member(const struct pmubox_record *record, const char *name);
/* The value of a member that is a number or a flag. */
u64 pmubox_number_of(const struct pmubox_member *member, const void *row);
/* The value of a member that is text, an access method or a list. */
const void *pmubox_pointer_of(const struct pmubox_member *member,
			      const void *row);
/* Whether the member has the value that it gets when it is not given. */
bool pmubox_is_initial(const struct pmubox_member *member, const void *row);
/* Whether @row, which may be NULL, is past the last row of its list. */
bool pmubox_ends_list(const struct pmubox_record *record, const void *row);

#endif
