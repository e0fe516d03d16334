// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "choice.h"

static bool has_word(const char *variable, const char *word)
{
	const char *rest = getenv(variable);

	if (!rest)
		errx(EXIT_FAILURE, "%s is not set", variable);
	while (*rest) {
		size_t length = strcspn(rest, " ");

		if (length == strlen(word) && !strncmp(rest, word, length))
			return true;
		rest += length + (rest[length] == ' ');
	}
	return false;
}

bool work_chosen(const char *name)
{
	return has_word("WORKS", name);
}

bool pmus_chosen(const char *name)
{
	return has_word("PMUS", name);
}
