// SPDX-License-Identifier: GPL-2.0
/* Keeps foreign text from acting as control codes or breaking a format. */
#include <math.h>
#include <string.h>
#include <wctype.h>

#include "cli/util/alloc.h"
#include "cli/util/text.h"

char *printable(const char *text)
{
	size_t left = strlen(text);
	char *copy = xcalloc(left + 1, sizeof("\\xNN")), *end = copy;

	while (left) {
		wchar_t character;
		int length = mbtowc(&character, text, left);

		if (length > 0 && iswprint(character)) {
			end = mempcpy(end, text, length);
		} else {
			end += sprintf(end, "\\x%02x", (unsigned char)*text);
			length = 1;
		}
		text += length;
		left -= length;
	}
	return copy;
}

json_t *json_text(const char *text)
{
	json_t *value = json_string(text);

	if (!value) {
		auto_char *escaped = printable(text);

		value = json_string(escaped);
	}
	/* A locale with a legacy character set prints more than UTF-8. */
	return value ? value : json_string("?");
}

json_t *json_take_text(char *text)
{
	json_t *value = json_text(text);

	free(text);
	return value;
}

const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

const json_t *find_object(const json_t *array, const char *key, const char *value)
{
	const json_t *object;
	size_t i;

	json_array_foreach(array, i, object)
		if (!strcmp(text_of(object, key), value))
			return object;
	return NULL;
}

json_t *bit_numbers(const void *bitmap, size_t size)
{
	json_t *numbers = checked(json_array());

	for (size_t bit = 0; bit < size * 8; bit++)
		if (((const uint8_t *)bitmap)[bit / 8] >> bit % 8 & 1)
			json_array_append_new(numbers, json_integer(bit));
	return numbers;
}

char *ranges_text(const json_t *numbers)
{
	char *text = xstrdup("");

	for (size_t i = 0; i < json_array_size(numbers); i++) {
		long long first = json_integer_value(json_array_get(numbers, i)), last = first;

		append_text(&text, "%s%lld", i ? "," : "", first);
		for (; json_integer_value(json_array_get(numbers, i + 1)) == last + 1; i++)
			last++;
		if (last > first)
			append_text(&text, "-%lld", last);
	}
	return text;
}

void print_json(json_t *value)
{
	json_dumpf(checked(value), stdout, JSON_INDENT(2));
	putchar('\n');
	json_decref(value);
}

json_t *json_known(double number)
{
	return number >= 0 && number < 0x1p63 ? json_integer(llround(number)) : json_null();
}

void print_json_sample(FILE *out, double time, double seconds, const char *key, json_t *records)
{
	json_auto_t *sample = checked(json_pack("{s:f,s:f,s:o}", "time", time, "seconds",
						round(seconds * 1e6) / 1e6, key, records));

	/* Thirteen digits give the time of day in milliseconds. */
	json_dumpf(sample, out, JSON_COMPACT | JSON_REAL_PRECISION(13));
	fputc('\n', out);
}

void print_csv_text(FILE *out, const char *text)
{
	auto_char *safe = printable(text);

	fputs(*safe && strchr("=+-@", *safe) ? "\"'" : "\"", out);
	for (const char *c = safe; *c; c++) {
		if (*c == '"')
			fputc('"', out);
		fputc(*c, out);
	}
	fputc('"', out);
}
