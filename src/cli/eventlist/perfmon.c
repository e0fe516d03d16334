// SPDX-License-Identifier: GPL-2.0
/* Reads the files that Intel's map gives for this CPU. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/eventlist/mapfile.h"
#include "cli/eventlist/origin.h"
#include "cli/eventlist/perfmon.h"
#include "cli/util/jsonfile.h"
#include "cli/util/suggest.h"
#include "cli/util/text.h"

#define CHECKOUT "--perfmon needs the top of a checkout of https://github.com/intel/perfmon"

static bool is_missing(const char *path)
{
	struct stat status;

	return stat(path, &status) && errno == ENOENT;
}

static void require_files(const char *map, const struct mapped_files *found,
			  const struct cpu_identity *cpu, bool metrics)
{
	for (size_t i = 0; i < found->count; i++)
		if (found->files[i].metrics == metrics)
			return;
	if (!cpu->intel)
		file_error(map, "lists only Intel's CPUs, and this is not one");
	file_error(map, xasprintf("%s this CPU, GenuineIntel-%u-%X with stepping %X",
				  !found->listed ? "does not list" :
				  metrics ? "has no metrics for" : "has no uncore events for",
				  cpu->family, cpu->model, cpu->stepping));
}

static void read_map(const char *dir, bool with_metrics, struct mapped_files *found)
{
	auto_char *map = xasprintf("%s/mapfile.csv", dir);
	struct cpu_identity cpu = identify_cpu();
	auto_char *bytes = NULL;
	struct stat status;
	char *error;
	size_t size;

	if (stat(dir, &status))
		file_error(dir, xasprintf("%m; " CHECKOUT));
	if (!S_ISDIR(status.st_mode))
		file_error(dir, "is not a directory; " CHECKOUT);
	if (is_missing(map))
		file_error(dir, "has no mapfile.csv; " CHECKOUT);
	bytes = read_input(map, MAPFILE_MAX_MIB, &size);
	error = parse_mapfile(bytes, size, &cpu, found);
	if (error)
		file_error(map, error);
	require_files(map, found, &cpu, false);
	if (with_metrics)
		require_files(map, found, &cpu, true);
}

static void read_metric_file(const char *path, struct perfmon *perfmon)
{
	json_auto_t *root = read_json(path, INTEL_FILE_MAX_MIB);
	char *error = add_intel_metrics(root, &perfmon->events, &perfmon->metrics);

	if (error)
		file_error(path, error);
	check_origin(path, root, NULL, 0, true);
}

static void read_files(const char *dir, const struct mapped_files *found, bool metrics,
		       struct perfmon *perfmon)
{
	for (size_t i = 0; i < found->count; i++) {
		auto_char *path = xasprintf("%s/%s", dir, found->files[i].path);

		if (found->files[i].metrics != metrics)
			continue;
		if (is_missing(path))
			file_error(path, "is missing, though mapfile.csv lists it for this CPU");
		if (metrics)
			read_metric_file(path, perfmon);
		else
			read_mapped_file(path, &perfmon->events);
	}
}

void read_perfmon(const char *dir, struct perfmon *perfmon, bool with_metrics)
{
	struct mapped_files found = {};

	*perfmon = (struct perfmon){};
	read_map(dir, with_metrics, &found);
	read_files(dir, &found, false, perfmon);
	if (with_metrics)
		read_files(dir, &found, true, perfmon);
	free_mapped_files(&found);
}

void free_perfmon(struct perfmon *perfmon)
{
	free_intel_metrics(&perfmon->metrics);
	free_intel_events(&perfmon->events);
}

static __noreturn void no_such_metric(const struct intel_metrics *list, const char *name)
{
	const char **names = xcalloc(list->count + 1, sizeof(*names)), **end = names;
	const struct intel_metric *metric;
	const char *hint;

	for_each_element(metric, list->metrics, list->count)
		if (!metric->refusal)
			*end++ = metric->name;
	hint = did_you_mean(name, names);
	errx(EXIT_FAILURE, "there is no metric '%s'%s", printable(name),
	     *hint ? hint : "; 'pmubox list --perfmon DIR --metrics' shows the names");
}

const struct intel_metric *find_intel_metric(struct perfmon *perfmon, const char *name)
{
	const struct intel_metric *metric, *found = NULL;

	for_each_element(metric, perfmon->metrics.metrics, perfmon->metrics.count) {
		if (strcasecmp(metric->name, name))
			continue;
		if (found)
			errx(EXIT_FAILURE, "the files have two metrics named '%s'",
			     printable(name));
		found = metric;
	}
	if (!found)
		no_such_metric(&perfmon->metrics, name);
	if (found->refusal)
		errx(EXIT_FAILURE, "%s %s", printable(found->name), printable(found->refusal));
	return found;
}
