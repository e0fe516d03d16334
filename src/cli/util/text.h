/* SPDX-License-Identifier: GPL-2.0 */
/* Writing out text that came from elsewhere, such as tags and process names. */
#ifndef PMUBOX_CLI_UTIL_TEXT_H
#define PMUBOX_CLI_UTIL_TEXT_H

#include <jansson.h>
#include <stdio.h>

/* A copy for a terminal or one line: what does not print becomes \xNN. */
char *printable(const char *text);
/* A JSON string. Text that is not UTF-8 goes through printable() first. */
json_t *json_text(const char *text);
/* The same, and frees @text. */
json_t *json_take_text(char *text);
/* The string at @key, or "" if @object has none. */
const char *text_of(const json_t *object, const char *key);
/* The first object of @array in which @key has @value, or NULL. */
const json_t *find_object(const json_t *array, const char *key, const char *value);
/* The numbers of the bits that are set, as an array. */
json_t *bit_numbers(const void *bitmap, size_t size);
/* An array of rising numbers as "0-3,8", to be freed. */
char *ranges_text(const json_t *numbers);
/* Print @value on standard output, indented, and release it. */
void print_json(json_t *value);
/* A whole number, or null for what is negative or NAN, which both mean unknown. */
json_t *json_known(double number);
/* One line for an interval that ended at @time. It releases @records. */
void print_json_sample(FILE *out, double time, double seconds, const char *key, json_t *records);
/* A quoted field that a spreadsheet will not take for a formula. */
void print_csv_text(FILE *out, const char *text);

#endif
