/* SPDX-License-Identifier: GPL-2.0 */
/* The options -e FILE and -P DIR, which list and encode share. */
#ifndef PMUBOX_CLI_EVENTLIST_FILES_H
#define PMUBOX_CLI_EVENTLIST_FILES_H

#include "cli/eventlist/perfmon.h"

struct file_options {
	const char *dir;
	const char **paths;
	size_t count;
};

/* Ignores any other @option. */
void note_file_option(struct file_options *options, int option, const char *value);
/* Reads what they name, and is done with them. False if they name nothing. */
bool read_file_options(struct file_options *options, struct perfmon *files, bool with_metrics);

#endif
