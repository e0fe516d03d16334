/* SPDX-License-Identifier: GPL-2.0 */
/* Reading users' JSON files. An error is a string for the caller to free. */
#ifndef PMUBOX_CLI_UTIL_JSONFILE_H
#define PMUBOX_CLI_UTIL_JSONFILE_H

#include <jansson.h>
#include <stdio.h>

#include "cli/util/alloc.h"

/* Reads @path, or standard input for "-". Exits if it is above @limit MiB. */
char *read_input(const char *path, unsigned int limit, size_t *size);
json_t *parse_json(const char *bytes, size_t size, char **error);
/* Both of these. Exits on an error. */
json_t *read_json(const char *path, unsigned int limit);
/* The length of the mark that some editors put first, or 0. */
size_t byte_order_mark(const char *bytes, size_t size);

/* Whether @word is in @list, which ends with NULL. */
bool is_listed(const char *word, const char *const *list);
/* Whether @value is one of the ways to leave a field unused, such as "0x00". */
bool is_blank(const json_t *value);

/* Exits with @error, which may quote the file, after the file's name. */
__noreturn void file_error(const char *path, const char *error);

#endif
