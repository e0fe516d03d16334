/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CLI_UTIL_SUGGEST_H
#define PMUBOX_CLI_UTIL_SUGGEST_H

/* "; did you mean 'x'?" or "", to be freed. @names ends with NULL. */
char *did_you_mean(const char *word, const char *const *names);

#endif
