// SPDX-License-Identifier: GPL-2.0
/* The one place where a user's file becomes JSON values. */
#include <string.h>

#include "cli/util/jsonfile.h"
#include "cli/util/split.h"
#include "cli/util/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void file_error(const char *path, const char *error)
{
	errx(EXIT_FAILURE, "%s: %s",
	     strcmp(path, "-") ? printable(path) : "standard input",
	     printable(error));
}

char *read_input(const char *path, unsigned int limit, size_t *size)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	size_t most = (size_t)limit << 20;
	char *bytes = checked(malloc(most + 1));

	if (!file)
		file_error(path, xasprintf("%m"));
	*size = fread(bytes, 1, most + 1, file);
	if (ferror(file))
		file_error(path, xasprintf("%m"));
	if (*size > most)
		file_error(path, xasprintf("is above the limit of %u MiB",
					   limit));
	if (file != stdin)
		fclose(file);
	return bytes;
}

static const char *remedy(const json_error_t *fault, const char *bytes,
			  size_t size)
{
	if (json_error_code(fault) == json_error_numeric_overflow)
		return "; put the number in quotes";
	if (json_error_code(fault) == json_error_invalid_utf8 ||
	    memchr(bytes, '\0', size))
		return "; save the file as UTF-8, uncompressed";
	return "";
}

size_t byte_order_mark(const char *bytes, size_t size)
{
	size_t mark = strlen(BYTE_ORDER_MARK);

	return size < mark || memcmp(bytes, BYTE_ORDER_MARK, mark) ? 0 : mark;
}

json_t *parse_json(const char *bytes, size_t size, char **error)
{
	size_t mark = byte_order_mark(bytes, size);
	json_error_t fault;
	json_t *root;

	root = json_loadb(bytes + mark, size - mark, JSON_REJECT_DUPLICATES,
			  &fault);
	if (!root)
		*error = xasprintf("line %d, column %d: %s%s", fault.line,
				   fault.column, fault.text,
				   remedy(&fault, bytes, size));
	return root;
}

json_t *read_json(const char *path, unsigned int limit)
{
	size_t size;
	auto_char *bytes = read_input(path, limit, &size);
	char *error = NULL;
	json_t *root = parse_json(bytes, size, &error);

	if (!root)
		file_error(path, error);
	return root;
}

bool is_listed(const char *word, const char *const *list)
{
	while (*list && strcmp(*list, word))
		list++;
	return *list;
}

bool is_blank(const json_t *value)
{
	static const char *const blanks[] = { "", "na", "null", NULL };
	const char *text = json_string_value(value);
	uint64_t number;

	if (text)
		return is_listed(text, blanks) || (parse_u64(text, &number) && !number);
	return json_is_null(value) || json_is_false(value) ||
	       (json_is_number(value) && !json_number_value(value));
}
