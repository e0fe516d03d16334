// SPDX-License-Identifier: GPL-2.0
/*
 * The fields of a description. Their names and meanings are those of released
 * files: add to them, but never rename or remove one.
 */
#include "lib/schema.h"
#include "lib/terms.h"

#define MAX_DESCRIPTION	2000
#define MAX_EVENTS	4096
#define MAX_RULES	256

/* The last argument is the path to the member within the structure. */
#define NAMED(text, what, tag, ...)					\
	.name = (text), .kind = PMUBOX_VALUE_##what,			\
	.offset = offsetof(struct pmubox_##tag, __VA_ARGS__),		\
	.size = sizeof_field(struct pmubox_##tag, __VA_ARGS__)
#define MEMBER(tag, field, what) NAMED(#field, what, tag, field)
#define TYPE(field, what) NAMED(#field, what, description, type.field)

#define RECORD(tag, table) \
	{ .members = (table), .size = sizeof(struct pmubox_##tag) }

#define KEY		.required = true, .key = true
#define ROOM(field)	(sizeof_field(struct pmubox_place, field) - 1)

static const struct pmubox_member box_members[] = {
	{ MEMBER(box_row, die, DECIMAL), .required = true },
	{ MEMBER(box_row, id, DECIMAL), .required = true, .limit = PMUBOX_MAX_ID },
	{ MEMBER(box_row, count, DECIMAL), .key = true, .initial = 1,
	  .limit = PMUBOX_MAX_BOXES },
	{ MEMBER(box_row, pci, TEXT), .limit = 16 },
	{ MEMBER(box_row, bar, DECIMAL), .initial = PMUBOX_NO_BAR, .limit = 5 },
	{ MEMBER(box_row, base, HEX), .required = true },
	{ MEMBER(box_row, step, HEX) },
	{ MEMBER(box_row, unreachable, FLAG) },
	{ MEMBER(box_row, partial, FLAG) },
	{ MEMBER(box_row, node, DECIMAL), .initial = PMUBOX_NO_NODE,
	  .limit = 1023 },
	{ MEMBER(box_row, root_bus, TEXT), .limit = ROOM(root_bus) },
	{ MEMBER(box_row, die_file, TEXT), .limit = ROOM(die_file) },
	{ MEMBER(box_row, filter_pci, TEXT), .limit = 16 },
	{}
};

static const struct pmubox_member constraint_members[] = {
	{ MEMBER(constraint, mask, HEX), .initial = 0xff },
	{ MEMBER(constraint, first, HEX), .required = true },
	{ MEMBER(constraint, last, HEX) },
	{ MEMBER(constraint, counters, HEX), KEY },
	{}
};

static const struct pmubox_member default_members[] = {
	{ MEMBER(default, unless, HEX), .required = true },
	{ MEMBER(default, clear, HEX) },
	{ MEMBER(default, set, HEX), KEY },
	{ MEMBER(default, if_config1, HEX) },
	{}
};

static const struct pmubox_member addend_members[] = {
	{ MEMBER(addend, sum, DECIMAL), KEY },
	{ MEMBER(addend, config, HEX), .required = true },
	{}
};

static const struct pmubox_member shared_reg_members[] = {
	{ MEMBER(shared_reg, offset, HEX), .required = true },
	{ MEMBER(shared_reg, shift, DECIMAL) },
	{ MEMBER(shared_reg, bits, DECIMAL), KEY },
	{ MEMBER(shared_reg, config2, FLAG) },
	{}
};

static const struct pmubox_member filter_members[] = {
	{ MEMBER(filter, mask, HEX), .required = true },
	{ MEMBER(filter, match, HEX), .required = true },
	{ MEMBER(filter, fields, HEX), KEY },
	{}
};

static const struct pmubox_member free_running_members[] = {
	{ MEMBER(free_running, config, HEX), .required = true },
	{ MEMBER(free_running, config_step, HEX) },
	{ MEMBER(free_running, count, DECIMAL), KEY },
	{ MEMBER(free_running, bits, DECIMAL), .required = true },
	{ MEMBER(free_running, offset, HEX), .required = true },
	{ MEMBER(free_running, step, HEX) },
	{ MEMBER(free_running, box_step, HEX) },
	{ MEMBER(free_running, box_offsets, OFFSETS) },
	{}
};

static const struct pmubox_member format_members[] = {
	{ MEMBER(format, name, NAME), KEY, .limit = PMUBOX_MAX_NAME },
	{ NAMED("bits", BITS, format, mask), .required = true },
	{}
};

static const struct pmubox_member umask_members[] = {
	{ MEMBER(umask, name, NAME), KEY, .limit = 64 },
	{ MEMBER(umask, code, HEX), .required = true },
	{ MEMBER(umask, description, TEXT), .limit = MAX_DESCRIPTION },
	{}
};

static const struct pmubox_record umask = RECORD(umask, umask_members);

static const struct pmubox_member event_members[] = {
	{ MEMBER(named_event, name, NAME), KEY, .limit = PMUBOX_MAX_NAME },
	{ MEMBER(named_event, terms, NAME), .required = true,
	  .limit = PMUBOX_MAX_TERMS },
	{ MEMBER(named_event, scale, TEXT), .limit = 31 },
	{ MEMBER(named_event, unit, TEXT), .limit = 31 },
	{ MEMBER(named_event, description, TEXT), .limit = MAX_DESCRIPTION },
	{ MEMBER(named_event, flags, HEX) },
	{ MEMBER(named_event, umasks, ROWS), .rows = &umask, .limit = 1024 },
	{}
};

static const struct pmubox_record box = RECORD(box_row, box_members);
static const struct pmubox_record constraint =
	RECORD(constraint, constraint_members);
static const struct pmubox_record default_rule = RECORD(default, default_members);
static const struct pmubox_record addend = RECORD(addend, addend_members);
static const struct pmubox_record shared_reg =
	RECORD(shared_reg, shared_reg_members);
static const struct pmubox_record filter = RECORD(filter, filter_members);
static const struct pmubox_record free_running =
	RECORD(free_running, free_running_members);
static const struct pmubox_record format = RECORD(format, format_members);
static const struct pmubox_record event = RECORD(named_event, event_members);

static const struct pmubox_member description_members[] = {
	{ TYPE(name, NAME), .required = true, .limit = PMUBOX_MAX_NAME },
	{ TYPE(socket_name, NAME), .limit = PMUBOX_MAX_NAME },
	{ TYPE(alias, NAME), .limit = PMUBOX_MAX_NAME },
	{ NAMED("access", ACCESS, description, type.ops), .required = true },
	{ TYPE(scope, SCOPE) },

	{ TYPE(num_boxes, DECIMAL), .limit = PMUBOX_MAX_BOXES },
	{ TYPE(msr_offset, HEX) },
	{ TYPE(msr_offsets, OFFSETS) },
	{ TYPE(cpuid_leaf, HEX) },
	{ TYPE(cpuid_counters, HEX) },
	{ TYPE(cpuid_boxes, HEX) },
	{ TYPE(window, HEX) },

	{ TYPE(num_counters, DECIMAL) },
	{ TYPE(perf_ctr_bits, DECIMAL) },
	{ TYPE(perf_ctr, HEX) },
	{ TYPE(event_ctl, HEX) },
	{ TYPE(ctr_step, DECIMAL) },
	{ TYPE(ctl_step, DECIMAL) },
	{ TYPE(pair_ctr_ctl, FLAG) },
	{ TYPE(read_only_counters, FLAG) },
	{ TYPE(saturates, FLAG) },
	{ TYPE(write_twice, FLAG) },
	{ TYPE(event_mask, HEX) },
	{ TYPE(ignored_config, HEX) },
	{ TYPE(ignored_config1, HEX) },
	{ TYPE(enable, HEX) },

	{ TYPE(fixed_ctr_bits, DECIMAL) },
	{ TYPE(fixed_ctr, HEX) },
	{ TYPE(fixed_ctl, HEX) },
	{ TYPE(fixed_enable, HEX) },
	{ TYPE(single_fixed, FLAG) },

	{ TYPE(box_ctl, HEX) },
	{ TYPE(box_freeze, HEX) },
	{ TYPE(box_reset, HEX) },
	{ TYPE(box_always, HEX) },
	{ TYPE(global_ctl, HEX) },
	{ TYPE(global_enable, HEX) },

	{ TYPE(selector_bits, DECIMAL) },
	{ TYPE(enable_reg, HEX) },
	{ TYPE(counter_field, HEX) },
	{ TYPE(two_schedulers, FLAG) },
	{ TYPE(plain_ff, FLAG) },
	{ TYPE(sum_field, HEX) },
	{ TYPE(addends, ROWS), .rows = &addend, .limit = MAX_RULES },
	{ TYPE(defaults, ROWS), .rows = &default_rule, .limit = MAX_RULES },

	{ TYPE(max_rate, DECIMAL) },
	{ TYPE(unconstrained, HEX) },
	{ TYPE(constraints, ROWS), .rows = &constraint, .limit = MAX_RULES },
	{ MEMBER(description, shared_regs, ROWS), .rows = &shared_reg,
	  .limit = PMUBOX_MAX_SHARED_REGS },
	{ TYPE(filter_elsewhere, FLAG) },
	{ TYPE(filters, ROWS), .rows = &filter, .limit = MAX_RULES },
	{ TYPE(free_running, ROWS), .rows = &free_running,
	  .limit = PMUBOX_MAX_COUNTERS },

	{ TYPE(formats, ROWS), .rows = &format, .limit = 64 },
	{ TYPE(events, ROWS), .rows = &event, .limit = MAX_EVENTS },
	{ TYPE(socket_events, ROWS), .rows = &event, .limit = MAX_EVENTS },
	{ MEMBER(description, boxes, ROWS), .rows = &box,
	  .limit = PMUBOX_MAX_PLACES },
	{}
};

/* The parser keeps the members that it has seen in a u64. */
static_assert(ARRAY_SIZE(description_members) <= 64, "too many members");

const struct pmubox_record pmubox_description_record =
	RECORD(description, description_members);
EXPORT_SYMBOL_GPL(pmubox_description_record);

const struct pmubox_member *
pmubox_find_member(const struct pmubox_record *record, const char *name)
{
	const struct pmubox_member *member;

	for (member = record->members; member->name; member++)
		if (!strcmp(member->name, name))
			return member;
	return NULL;
}
EXPORT_SYMBOL_GPL(pmubox_find_member);

u64 pmubox_number_of(const struct pmubox_member *member, const void *row)
{
	u64 value = 0;

	/* x86 is little-endian. */
	memcpy(&value, (const char *)row + member->offset, member->size);
	return value;
}

const void *pmubox_pointer_of(const struct pmubox_member *member,
			      const void *row)
{
	const void *pointer;

	memcpy(&pointer, (const char *)row + member->offset, sizeof(pointer));
	return pointer;
}

bool pmubox_is_initial(const struct pmubox_member *member, const void *row)
{
	if (member->kind == PMUBOX_VALUE_ROWS)
		return pmubox_ends_list(member->rows,
					pmubox_pointer_of(member, row));
	return pmubox_number_of(member, row) == member->initial;
}

bool pmubox_ends_list(const struct pmubox_record *record, const void *row)
{
	const struct pmubox_member *member = record->members;

	while (!member->key)
		member++;
	return !row || !pmubox_number_of(member, row);
}
