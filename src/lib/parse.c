// SPDX-License-Identifier: GPL-2.0
/* Turns text into a description, as the schema directs. */
#include "lib/ops.h"
#include "lib/parse.h"
#include "lib/scope.h"
#include "lib/terms.h"

/* A list that a description owns. */
struct block {
	struct block *next;
	u64 data[];
};

/* The description's strings point into @text. */
struct parsed {
	struct pmubox_description description;
	struct block *blocks;
	char text[];
};

/* num_boxes may come after a list that must have that many entries. */
struct offsets {
	u32 values[PMUBOX_MAX_BOXES];
	unsigned int count;
};

struct parser {
	struct parsed *parsed;
	struct pmubox_reason *why;
	char *rest;
	unsigned int line;
	bool skip_unknown;
	/* The two parts of the current line. @key is NULL after the last. */
	char *key;
	char *value;
};

static const struct pmubox_ops *const access_methods[] = {
	&pmubox_msr_ops, &pmubox_pci_ops, &pmubox_mmio_ops,
};

int pmubox_reject_in(struct pmubox_reason *why, const char *fmt, ...)
{
	struct pmubox_reason cause = *why;
	va_list args;
	size_t used;

	va_start(args, fmt);
	vsnprintf(why->text, sizeof(why->text), fmt, args);
	va_end(args);
	used = strlen(why->text);
	strscpy(why->text + used, cause.text, sizeof(why->text) - used);
	return -EINVAL;
}

static void *allocate(struct parser *parser, size_t size)
{
	struct block *block = kvzalloc(sizeof(*block) + size, GFP_KERNEL);

	if (!block)
		return NULL;
	block->next = parser->parsed->blocks;
	parser->parsed->blocks = block;
	return block->data;
}

static void set_number(const struct pmubox_member *member, void *row, u64 value)
{
	memcpy((char *)row + member->offset, &value, member->size);
}

static void set_pointer(const struct pmubox_member *member, void *row,
			const void *pointer)
{
	memcpy((char *)row + member->offset, &pointer, sizeof(pointer));
}

/* Not strim(), to which the last byte of a UTF-8 letter can be a space. */
static char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && strchr(" \t\r", text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, " \t");
}

static void next_line(struct parser *parser)
{
	char *line;

	parser->key = NULL;
	while ((line = strsep(&parser->rest, "\n"))) {
		parser->line++;
		line = trim(line);
		if (*line && *line != '#') {
			parser->key = strsep(&line, " \t");
			parser->value = line ? trim(line) :
					parser->key + strlen(parser->key);
			return;
		}
	}
}

static int read_number(struct parser *parser, const char *text, u64 most,
		       u64 *value)
{
	if (!pmubox_parse_number(text, value))
		return invalid(parser->why,
			       "\"%.40s\" is not a decimal or 0x number of up to 64 bits",
			       text);
	if (*value > most)
		return invalid(parser->why,
			       "%.40s is above the limit of %llu", text,
			       most);
	return 0;
}

static int parse_number(struct parser *parser,
			const struct pmubox_member *member, void *row)
{
	u64 value, most = U64_MAX >> (64 - 8 * member->size);

	if (member->kind == PMUBOX_VALUE_FLAG)
		most = 1;
	if (read_number(parser, parser->value, member->limit ?: most, &value))
		return -EINVAL;
	if (member->key && !value)
		return invalid(parser->why, "must not be 0");
	set_number(member, row, value);
	return 0;
}

static int parse_text(struct parser *parser, const struct pmubox_member *member,
		      void *row)
{
	const char *text = parser->value;
	size_t i;

	for (i = 0; text[i]; i++)
		if ((u8)text[i] < ' ' || text[i] == 0x7f)
			return invalid(parser->why,
				       "has a control character");
	if (i > member->limit)
		return invalid(parser->why,
			       "has %zu bytes, above the limit of %u", i,
			       member->limit);
	if (!i && member->required)
		return invalid(parser->why, "is empty");
	set_pointer(member, row, i ? text : NULL);
	return 0;
}

static int parse_access(struct parser *parser,
			const struct pmubox_member *member, void *row)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(access_methods); i++) {
		if (!strcasecmp(parser->value, access_methods[i]->name)) {
			set_pointer(member, row, access_methods[i]);
			return 0;
		}
	}
	return invalid(parser->why, "\"%.40s\" is not msr, pci or mmio",
		       parser->value);
}

static int parse_scope(struct parser *parser, const struct pmubox_member *member,
		       void *row)
{
	unsigned int scope;

	for (scope = 0; scope < PMUBOX_NUM_SCOPES; scope++) {
		if (!strcasecmp(parser->value, pmubox_scope_name(scope))) {
			set_number(member, row, scope);
			return 0;
		}
	}
	return invalid(parser->why, "\"%.40s\" is not die, package, node, l3 or fabric",
		       parser->value);
}

static int parse_bits(struct parser *parser, struct pmubox_format *format)
{
	static const char *const words[] = { "config", "config1", "config2" };
	char *ranges = parser->value, *range;
	int word = match_string(words, ARRAY_SIZE(words),
				trim(strsep(&ranges, ":")));

	if (word < 0 || !ranges)
		return invalid(parser->why,
			       "must start with config:, config1: or config2:");
	format->word = word;

	while ((range = strsep(&ranges, ","))) {
		char *first = trim(strsep(&range, "-"));
		u64 low, high;

		if (read_number(parser, first, 63, &low) ||
		    read_number(parser, range ? trim(range) : first, 63, &high))
			return -EINVAL;
		if (low > high)
			return invalid(parser->why,
				       "put the low bit first: %llu-%llu",
				       high, low);
		format->mask |= GENMASK_ULL(high, low);
	}
	return 0;
}

static int parse_offsets(struct parser *parser,
			 const struct pmubox_member *member, void *row)
{
	struct offsets *offsets = allocate(parser, sizeof(*offsets));
	char *word;
	u64 value;

	if (!offsets)
		return -ENOMEM;
	while ((word = strsep(&parser->value, " \t"))) {
		if (!*word)
			continue;
		if (offsets->count == PMUBOX_MAX_BOXES)
			return invalid(parser->why,
				       "has more than the limit of %u entries",
				       PMUBOX_MAX_BOXES);
		if (read_number(parser, word, U32_MAX, &value))
			return -EINVAL;
		offsets->values[offsets->count++] = value;
	}
	set_pointer(member, row, offsets->count ? offsets->values : NULL);
	return 0;
}

static int parse_value(struct parser *parser,
		       const struct pmubox_member *member, void *row)
{
	switch (member->kind) {
	case PMUBOX_VALUE_TEXT:
	case PMUBOX_VALUE_NAME:
		return parse_text(parser, member, row);
	case PMUBOX_VALUE_ACCESS:
		return parse_access(parser, member, row);
	case PMUBOX_VALUE_SCOPE:
		return parse_scope(parser, member, row);
	case PMUBOX_VALUE_BITS:
		return parse_bits(parser, row);
	case PMUBOX_VALUE_OFFSETS:
		return parse_offsets(parser, member, row);
	default:
		return parse_number(parser, member, row);
	}
}

static int parse_row(struct parser *parser, const struct pmubox_record *record,
		     void *row);

/* From the line with its opening brace to the one after its closing brace. */
static int parse_braces(struct parser *parser,
			const struct pmubox_record *record, void *row)
{
	int error;

	if (strcmp(parser->value, "{"))
		return invalid(parser->why, "{: is missing");
	next_line(parser);
	error = parse_row(parser, record, row);
	if (error)
		return error;
	if (!parser->key)
		return invalid(parser->why, "}: is missing");
	next_line(parser);
	return 0;
}

/* The rows of a list follow one another. */
static int parse_list(struct parser *parser, const struct pmubox_member *member,
		      void *owner)
{
	size_t size = member->rows->size;
	unsigned int count, room = 0;
	char *rows = NULL;
	int error;

	for (count = 0; parser->key && !strcmp(parser->key, member->name);
	     count++) {
		if (count == member->limit)
			return invalid(parser->why,
				       "%s: has more than the limit of %u entries",
				       member->name, member->limit);
		/* The last row stays zero, to end the list. */
		if (count + 1 >= room) {
			char *old = rows;

			room = 2 * count + 4;
			rows = allocate(parser, room * size);
			if (!rows)
				return -ENOMEM;
			if (old)
				memcpy(rows, old, count * size);
		}
		error = parse_braces(parser, member->rows, rows + count * size);
		if (error == -EINVAL)
			pmubox_reject_in(parser->why, "%s[%u].", member->name,
					 count);
		if (error)
			return error;
	}
	set_pointer(member, owner, rows);
	return 0;
}

static int parse_member(struct parser *parser,
			const struct pmubox_member *member, void *row)
{
	int error;

	if (member->kind == PMUBOX_VALUE_ROWS)
		return parse_list(parser, member, row);
	error = parse_value(parser, member, row);
	if (error == -EINVAL)
		pmubox_reject_in(parser->why, "%s: ", member->name);
	if (!error)
		next_line(parser);
	return error;
}

static bool at_closing_brace(const struct parser *parser)
{
	return !strcmp(parser->key, "}") && !*parser->value;
}

/* One line, or a row with all the rows in it. */
static int skip_member(struct parser *parser)
{
	unsigned int depth = 0;

	do {
		if (!parser->key)
			return invalid(parser->why, "}: is missing");
		depth += !strcmp(parser->value, "{");
		depth -= at_closing_brace(parser);
		next_line(parser);
	} while (depth);
	return 0;
}

/*
 * Stops at a closing brace or at the end. The schema bounds the recursion:
 * description, event, unit mask.
 */
static int parse_row(struct parser *parser, const struct pmubox_record *record,
		     void *row)
{
	const struct pmubox_member *member;
	u64 seen = 0;
	int error;

	while (parser->key && !at_closing_brace(parser)) {
		member = pmubox_find_member(record, parser->key);
		if (!member && parser->skip_unknown) {
			if (skip_member(parser))
				return -EINVAL;
			continue;
		}
		if (!member)
			return invalid(parser->why,
				       "%.40s: there is no such field",
				       parser->key);
		if (seen & BIT_ULL(member - record->members))
			return invalid(parser->why, "%s: is given twice",
				       member->name);
		seen |= BIT_ULL(member - record->members);
		error = parse_member(parser, member, row);
		if (error)
			return error;
	}

	for (member = record->members; member->name; member++) {
		if (seen & BIT_ULL(member - record->members))
			continue;
		if (member->required)
			return invalid(parser->why, "%s: is missing",
				       member->name);
		set_number(member, row, member->initial);
	}
	return 0;
}

static int check_offsets(const u32 *values, const char *name,
			 unsigned int num_boxes, struct pmubox_reason *why)
{
	const struct offsets *offsets = (const struct offsets *)values;

	if (!offsets || offsets->count == num_boxes)
		return 0;
	return invalid(why, "%s: has %u entries, but num_boxes is %u",
		       name, offsets->count, num_boxes);
}

/* What depends on more than one field. */
static int finish(struct pmubox_description *description,
		  struct pmubox_reason *why)
{
	const struct pmubox_shared_reg *shared = description->shared_regs;
	const struct pmubox_box_row *box = description->boxes;
	struct pmubox_type *type = &description->type;
	const struct pmubox_free_running *row = type->free_running;
	struct pmubox_constraint *rule;
	unsigned int i, num_boxes = 1;

	for (i = 0; shared && shared[i].bits; i++)
		type->shared_regs[i] = shared[i];

	/* The rules are in one of our blocks, and not really const. */
	rule = (struct pmubox_constraint *)type->constraints;
	for (; rule && rule->counters; rule++)
		rule->last = rule->last ?: rule->first;

	for (; box && box->count; box++)
		num_boxes = max(num_boxes, box->id + box->count);
	type->num_boxes = type->num_boxes ?:
			  min_t(u32, num_boxes, PMUBOX_MAX_BOXES);

	for (i = 0; row && row[i].count; i++)
		if (check_offsets(row[i].box_offsets, "box_offsets",
				  type->num_boxes, why))
			return pmubox_reject_in(why, "free_running[%u].", i);
	return check_offsets(type->msr_offsets, "msr_offsets", type->num_boxes,
			     why);
}

static int parse_all(struct parser *parser)
{
	struct pmubox_description *description = &parser->parsed->description;
	int error;

	next_line(parser);
	error = parse_row(parser, &pmubox_description_record, description);
	if (error)
		return error;
	if (parser->key)
		return invalid(parser->why, "}: no row is open");
	parser->line = 0;
	return finish(description, parser->why);
}

static int parse(const char *text, size_t size, bool skip_unknown,
		 struct pmubox_description **result, unsigned int *line,
		 struct pmubox_reason *why)
{
	struct parser parser = { .why = why, .skip_unknown = skip_unknown };
	int error = -ENOMEM;

	*result = NULL;
	*line = 0;
	if (size > PMUBOX_MAX_TEXT)
		return invalid(why,
			       "the description is above the limit of %d MiB",
			       PMUBOX_MAX_TEXT >> 20);
	if (memchr(text, '\0', size))
		return invalid(why, "the description has a zero byte");

	parser.parsed = kvzalloc(sizeof(*parser.parsed) + size + 1, GFP_KERNEL);
	if (parser.parsed) {
		parser.rest = memcpy(parser.parsed->text, text, size);
		error = parse_all(&parser);
		if (error)
			pmubox_free_description(&parser.parsed->description);
		else
			*result = &parser.parsed->description;
	}
	if (error == -ENOMEM)
		error = pmubox_because(why, error, "out of memory");
	*line = parser.line;
	return error;
}

int pmubox_parse_description(const char *text, size_t size,
			     struct pmubox_description **result,
			     unsigned int *line, struct pmubox_reason *why)
{
	return parse(text, size, false, result, line, why);
}

int pmubox_parse_known_fields(const char *text, size_t size,
			      struct pmubox_description **result,
			      unsigned int *line, struct pmubox_reason *why)
{
	return parse(text, size, true, result, line, why);
}

void pmubox_free_description(struct pmubox_description *description)
{
	struct parsed *parsed;

	if (!description)
		return;
	parsed = container_of(description, struct parsed, description);
	while (parsed->blocks) {
		struct block *block = parsed->blocks;

		parsed->blocks = block->next;
		kvfree(block);
	}
	kvfree(parsed);
}
