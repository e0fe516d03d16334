// SPDX-License-Identifier: GPL-2.0
/* Event files: nothing in one can add to the string for perf. */
#include <assert.h>
#include <string.h>

#include "cli/eventlist/intel.h"
#include "cli/util/jsonfile.h"
#include "fuzz.h"

static void check_string(const struct intel_event *event, bool socket)
{
	static const struct pmu_list no_pmus;
	char *pmu = intel_pmu_name(event, &no_pmus, socket);
	char *string = intel_string(event, pmu);

	assert(!strpbrk(string, " \t\n\"'$`;{}:"));
	assert(strchr(strchr(string, '/') + 1, '/')[1] == '\0');
	free(string);
	free(pmu);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct intel_events list = {};
	char *error = NULL;
	json_auto_t *root = parse_json((const char *)data, size, &error);

	if (root)
		error = add_intel_events(root, &list);
	for (size_t i = 0; !error && i < list.count; i++)
		if (list.events[i].terms)
			check_string(&list.events[i], i & 1);
	free(error);
	free_intel_events(&list);
	return 0;
}
