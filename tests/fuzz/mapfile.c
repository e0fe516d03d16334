// SPDX-License-Identifier: GPL-2.0
/* Intel's map: no row leads out of its directory. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "cli/eventlist/mapfile.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct cpu_identity cpu = {
		.intel = true, .family = 6, .model = 0x55, .stepping = 4
	};
	struct mapped_files found = {};

	free(parse_mapfile((const char *)data, size, &cpu, &found));
	assert(found.listed || !found.count);
	for (size_t i = 0; i < found.count; i++)
		assert(!strstr(found.files[i].path, "/../") && *found.files[i].path != '/');
	free_mapped_files(&found);
	return 0;
}
