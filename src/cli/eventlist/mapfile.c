// SPDX-License-Identifier: GPL-2.0
/* Picks a CPU's rows of the map. No cell of it holds a separator or a quote. */
#include <stdio.h>
#include <string.h>

#include "cli/eventlist/mapfile.h"
#include "cli/util/formula.h"
#include "cli/util/jsonfile.h"

#define SEPARATORS ",;\t"
#define PADDING " \""
#define MAX_CELLS 32

enum column { CPU, FILE_NAME, KIND, NUM_COLUMNS };

static const char *const titles[NUM_COLUMNS] = { "Family-model", "Filename", "EventType" };

struct row {
	const char *cells[MAX_CELLS];
	size_t count;
};

static struct row split_row(char *line)
{
	struct row row = {};

	while (line && row.count < MAX_CELLS) {
		char *cell = strsep(&line, SEPARATORS), *end = strchr(cell, '\0');

		while (end > cell && strchr(PADDING, end[-1]))
			*--end = '\0';
		row.cells[row.count++] = cell + strspn(cell, PADDING);
	}
	return row;
}

/* The functions that return char * give NULL, or an error to be freed. */

static char *find_columns(const struct row *row, size_t *places)
{
	for (size_t i = 0; i < NUM_COLUMNS; i++) {
		size_t found = 0;

		for (size_t j = 0; j < row->count; j++) {
			if (!strcasecmp(row->cells[j], titles[i])) {
				places[i] = j;
				found++;
			}
		}
		if (found != 1)
			return xasprintf("must name the column %s once", titles[i]);
	}
	return NULL;
}

/* GenuineIntel-6-8F, or with steppings GenuineIntel-6-55-[01234]. */
static char *match_cpu(const char *text, const struct cpu_identity *cpu, bool *ours)
{
	static const char vendor[] = "GenuineIntel-";
	char family[4], model[3], steppings[17] = "0123456789ABCDEF", stepping[2];
	int end = 0, more = 0;

	if (!strncasecmp(text, vendor, strlen(vendor))) {
		const char *rest = text + strlen(vendor);

		if (sscanf(rest, "%3[0-9]-%2[0-9A-Fa-f]%n", family, model, &end) == 2 &&
		    sscanf(rest + end, "-[%16[0-9A-Fa-f]]%n", steppings, &more) != 1)
			sscanf(rest + end, "-%1[0-9A-Fa-f]%n", steppings, &more);
		if (rest[end + more])
			end = 0;
	}
	if (!end)
		return xasprintf("\"%.40s\" is not a CPU such as GenuineIntel-6-55-[01234]", text);
	snprintf(stepping, sizeof(stepping), "%X", cpu->stepping & 0xf);
	*ours = cpu->intel && strtoul(family, NULL, 10) == cpu->family &&
		strtoul(model, NULL, 16) == cpu->model && strcasestr(steppings, stepping);
	return NULL;
}

static char *add_file(struct mapped_files *found, const char *path, bool metrics)
{
	path += strspn(path, "/");
	if (!strncmp(path, "../", 3) || strstr(path, "/../"))
		return xasprintf("\"%.80s\" leads out of the directory", path);
	for (size_t i = 0; i < found->count; i++)
		if (!strcmp(found->files[i].path, path))
			return NULL;
	if (found->count == MAPFILE_MAX_FILES)
		return xasprintf("this CPU has more than the limit of %d files", MAPFILE_MAX_FILES);
	found->files[found->count++] = (struct mapped_file){ xstrdup(path), metrics };
	return NULL;
}

static char *read_row(const struct row *row, const size_t *places,
		      const struct cpu_identity *cpu, struct mapped_files *found)
{
	const char *cells[NUM_COLUMNS];
	bool ours = false, metrics;
	char *error;

	for (size_t i = 0; i < NUM_COLUMNS; i++) {
		cells[i] = row->cells[places[i]];
		if (!cells[i] || !*cells[i])
			return xasprintf("has no %s", titles[i]);
	}
	if (!strpbrk(cells[FILE_NAME], "/."))
		return xasprintf("\"%.40s\" is no file; if this is perf's map, use --events",
				 cells[FILE_NAME]);
	error = match_cpu(cells[CPU], cpu, &ours);
	if (error || !ours)
		return error;

	found->listed = true;
	metrics = !strcasecmp(cells[KIND], "metrics");
	if (metrics || !strncasecmp(cells[KIND], "uncore", strlen("uncore")))
		return add_file(found, cells[FILE_NAME], metrics);
	/* Intel adds kinds now and then, but a damaged one must not hide a file. */
	if (cells[KIND][strspn(cells[KIND], WORD_LETTERS " -")] ||
	    strstr(cells[FILE_NAME], "_uncore"))
		return xasprintf("has the unknown EventType \"%.40s\"", cells[KIND]);
	return NULL;
}

char *parse_mapfile(const char *bytes, size_t size, const struct cpu_identity *cpu,
		    struct mapped_files *found)
{
	size_t mark = byte_order_mark(bytes, size), places[NUM_COLUMNS], number = 0;
	auto_char *text = checked(strndup(bytes + mark, size - mark));
	bool have_columns = false;

	if (memchr(bytes, '\0', size))
		return xstrdup("is not text; save the file as UTF-8, uncompressed");
	for (char *rest = text, *line; (line = rest);) {
		auto_char *cause = NULL;
		struct row row;

		rest = strpbrk(line, "\r\n");
		if (rest) {
			size_t ending = strncmp(rest, "\r\n", 2) ? 1 : 2;

			*rest = '\0';
			rest += ending;
		}
		number++;
		if (!line[strspn(line, SEPARATORS PADDING)] || *line == '#')
			continue;
		row = split_row(line);
		cause = have_columns ? read_row(&row, places, cpu, found) :
				       find_columns(&row, places);
		if (cause)
			return xasprintf("line %zu: %s", number, cause);
		have_columns = true;
	}
	return have_columns ? NULL : xstrdup("is empty");
}

void free_mapped_files(struct mapped_files *found)
{
	while (found->count)
		free(found->files[--found->count].path);
}
