// SPDX-License-Identifier: GPL-2.0
/* Files are read after all options, so that wrong usage is reported first. */
#include "cli/eventlist/files.h"
#include "cli/util/options.h"

void note_file_option(struct file_options *options, int option, const char *value)
{
	if (option == 'P' && options->dir)
		usage_error("--perfmon may be given only once");
	if (option == 'P')
		options->dir = value;
	if (option == 'e')
		*APPEND(options->paths, options->count) = value;
}

bool read_file_options(struct file_options *options, struct perfmon *files, bool with_metrics)
{
	if (options->dir)
		read_perfmon(options->dir, files, with_metrics);
	for (size_t i = 0; i < options->count; i++)
		read_intel_file(options->paths[i], &files->events);
	free(options->paths);
	return options->dir || options->count;
}
