/* SPDX-License-Identifier: GPL-2.0 */
/* Intel's mapfile.csv, which names the files of each CPU. */
#ifndef PMUBOX_CLI_EVENTLIST_MAPFILE_H
#define PMUBOX_CLI_EVENTLIST_MAPFILE_H

#include <stddef.h>

#include "cli/kernel/cpu.h"

#define MAPFILE_MAX_MIB 1
#define MAPFILE_MAX_FILES 16

/* The uncore event files and the metric files of one CPU, each once. */
struct mapped_files {
	struct mapped_file {
		char *path;	/* below the map's directory */
		bool metrics;
	} files[MAPFILE_MAX_FILES];
	size_t count;
	bool listed;		/* if only with files of other kinds */
};

/* Returns NULL, or an error to be freed. */
char *parse_mapfile(const char *bytes, size_t size, const struct cpu_identity *cpu,
		    struct mapped_files *found);
void free_mapped_files(struct mapped_files *found);

#endif
