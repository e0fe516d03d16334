// SPDX-License-Identifier: GPL-2.0
/* Finds the name that a mistyped word was meant to be. */
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "cli/util/alloc.h"
#include "cli/util/suggest.h"
#include "cli/util/text.h"

#define MAX_WORD 128
#define MAX_EDITS 4
#define MIN_PART 3

static bool same(char one, char other)
{
	return tolower((unsigned char)one) == tolower((unsigned char)other);
}

/* The letters to add, drop, change or swap; or any number above @most. */
static size_t count_edits(const char *word, const char *name, size_t most)
{
	size_t rows[3][MAX_WORD + 1], length = strlen(word), i;

	for (size_t j = 0; j <= length; j++)
		rows[0][j] = j;
	for (i = 1; name[i - 1]; i++) {
		size_t *row = rows[i % 3], *last = rows[(i + 2) % 3], *older = rows[(i + 1) % 3];
		size_t least = i;

		row[0] = i;
		for (size_t j = 1; j <= length; j++) {
			size_t changed = last[j - 1] + !same(name[i - 1], word[j - 1]);

			row[j] = MIN(changed, MIN(last[j], row[j - 1]) + 1);
			if (i > 1 && j > 1 && same(name[i - 1], word[j - 2]) &&
			    same(name[i - 2], word[j - 1]))
				row[j] = MIN(row[j], older[j - 2] + 1);
			least = MIN(least, row[j]);
		}
		if (least > most)
			return least;
	}
	return rows[(i - 1) % 3][length];
}

/* The one with the fewest edits, or else the shortest that holds @word. */
static const char *nearest(const char *word, const char *const *names)
{
	size_t length = strlen(word), fewest = MIN((length + 1) / 3, MAX_EDITS) + 1;
	const char *edited = NULL, *whole = NULL;

	for (; *names; names++) {
		size_t edits = count_edits(word, *names, fewest);

		if (edits < fewest) {
			fewest = edits;
			edited = *names;
		}
		if (length >= MIN_PART && strcasestr(*names, word) &&
		    (!whole || strlen(*names) < strlen(whole)))
			whole = *names;
	}
	return edited ?: whole;
}

char *did_you_mean(const char *word, const char *const *names)
{
	const char *name = strlen(word) <= MAX_WORD ? nearest(word, names) : NULL;
	auto_char *shown = name ? printable(name) : NULL;

	return shown ? xasprintf("; did you mean '%s'?", shown) : xstrdup("");
}
