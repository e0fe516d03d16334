// SPDX-License-Identifier: GPL-2.0
/*
 * muparser does the arithmetic. It knows more than we promise, such as
 * assignment, and some of that means another thing in Intel's formulas, which
 * are Python. So it gets only text whose every word has been checked.
 */
#include <ctype.h>
#include <fenv.h>
#include <math.h>
#include <muParserDLL.h>
#include <string.h>

#include "cli/util/alloc.h"
#include "cli/util/formula.h"

#define SPACES " \t\r\n"
#define FAULTS (FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW)

struct formula {
	muParserHandle_t parser;
	double *values;		/* where the parser reads them */
	size_t count;
	bool used[FORMULA_MAX_NAMES];
};

/* The functions that return char * give NULL, or an error to be freed. */

static char *parser_error(const struct formula *formula)
{
	if (!mupError(formula->parser))
		return NULL;
	return xasprintf("is malformed: %.100s", mupGetErrorMsg(formula->parser));
}

static char *use_name(struct formula *formula, const char *word, const char *const *names)
{
	size_t found = 0;

	for (size_t i = 0; i < formula->count; i++) {
		if (strcmp(word, names[i]))
			continue;
		if (found++)
			return xasprintf("uses '%.40s', which has two meanings", word);
		formula->used[i] = true;
		mupDefineVar(formula->parser, word, &formula->values[i]);
	}
	if (!found)
		return xasprintf("uses the unknown name '%.40s'", word);
	return parser_error(formula);
}

/* Moves *@text past the word. */
static char *check_word(struct formula *formula, char **text, const char *const *names)
{
	size_t length = strspn(*text, WORD_LETTERS), gap = strspn(*text + length, SPACES);
	auto_char *word = checked(strndup(*text, length));
	char *start = *text;

	*text += length + gap;
	if (!strcmp(word, "if") || !strcmp(word, "else"))
		return xstrdup("has a condition, 'x if c else y', which is not supported");
	if (**text != '(')
		return use_name(formula, word, names);
	if (strcmp(word, "min") && strcmp(word, "max"))
		return xasprintf("calls '%.40s', but the only functions are min and max", word);

	/* muparser allows no space before a function's bracket. */
	memset(start, ' ', gap);
	memcpy(start + gap, word, length);
	return NULL;
}

static char *check_text(struct formula *formula, char *text, const char *const *names)
{
	char *error = NULL;
	int depth = 0;

	while (*text && !error) {
		unsigned char first = *text;

		if (isdigit(first) || first == '.') {
			/* With an exponent's letter, which is no name. */
			text += strspn(text, WORD_LETTERS ".");
		} else if (strchr(WORD_LETTERS, first)) {
			error = check_word(formula, &text, names);
		} else if (strchr("+-*/()," SPACES, first)) {
			depth += (first == '(') - (first == ')');
			if (depth > FORMULA_MAX_DEPTH)
				error = xasprintf("has brackets deeper than the limit of %d",
						  FORMULA_MAX_DEPTH);
			text++;
		} else {
			error = xasprintf("has '%c', but the only operators are + - * /", first);
		}
	}
	return error;
}

static char *compile(struct formula *formula, const char *text, const char *const *names)
{
	auto_char *copy = xstrdup(text);
	char *error = check_text(formula, copy, names);
	int results = 0;

	if (error)
		return error;
	mupSetExpr(formula->parser, copy);
	/* It parses only when it first evaluates. */
	mupEvalMulti(formula->parser, &results);
	error = parser_error(formula);
	if (!error && results != 1)
		return xstrdup("has a comma outside min() and max()");
	return error;
}

struct formula *formula_parse(const char *text, const char *const *names,
			      size_t count, char **error)
{
	struct formula *formula;

	if (strlen(text) > FORMULA_MAX_LENGTH) {
		*error = xasprintf("is longer than the limit of %d bytes", FORMULA_MAX_LENGTH);
		return NULL;
	}
	if (count > FORMULA_MAX_NAMES) {
		*error = xasprintf("has more than the limit of %d names", FORMULA_MAX_NAMES);
		return NULL;
	}

	formula = xcalloc(1, sizeof(*formula));
	formula->parser = checked(mupCreate(muBASETYPE_FLOAT));
	formula->values = xcalloc(count, sizeof(*formula->values));
	formula->count = count;
	mupClearConst(formula->parser);
	*error = compile(formula, text, names);
	if (!*error)
		return formula;
	formula_free(formula);
	return NULL;
}

double formula_evaluate(const struct formula *formula, const double *values)
{
	double result;

	for (size_t i = 0; i < formula->count; i++) {
		if (formula->used[i] && !isfinite(values[i]))
			return NAN;
		formula->values[i] = values[i];
	}
	/* The result alone would hide a fault: 1 / (1 / 0) is 0. */
	feclearexcept(FAULTS);
	result = mupEval(formula->parser);
	return fetestexcept(FAULTS) || !isfinite(result) ? NAN : result;
}

void formula_free(struct formula *formula)
{
	if (!formula)
		return;
	mupRelease(formula->parser);
	free(formula->values);
	free(formula);
}
