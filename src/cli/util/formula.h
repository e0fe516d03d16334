/* SPDX-License-Identifier: GPL-2.0 */
/* Arithmetic on named values: + - * /, brackets, min() and max(). */
#ifndef PMUBOX_CLI_UTIL_FORMULA_H
#define PMUBOX_CLI_UTIL_FORMULA_H

#include <stddef.h>

/* muparser quotes the text in a message, which must fit in 2048 bytes. */
#define FORMULA_MAX_LENGTH 1024
#define FORMULA_MAX_DEPTH 32
#define FORMULA_MAX_NAMES 64

#define WORD_LETTERS \
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

struct formula;

/*
 * NULL, with *@error set (to be freed), if @text is malformed, past a limit, or
 * uses a name that is not in @names. A name is a letter or _, then letters,
 * digits and _.
 */
struct formula *formula_parse(const char *text, const char *const *names,
			      size_t count, char **error);
/*
 * @values are in the order of the names. NAN if one that it uses is NAN, or if
 * the result is not finite, as after a division by 0.
 */
double formula_evaluate(const struct formula *formula, const double *values);
void formula_free(struct formula *formula);

#endif
