// SPDX-License-Identifier: GPL-2.0
/* A later driver may add keys, and nothing here depends on their order. */
#include <stdio.h>
#include <string.h>

#include "cli/kernel/inventory.h"
#include "cli/kernel/sysfs.h"
#include "cli/util/split.h"
#include "cli/util/text.h"

static json_t *parse_line(const char *line)
{
	json_t *object = checked(json_object());
	auto_list words = split(line, " ");

	for (char **word = words; *word; word++) {
		char *value = *word, *key = strsep(&value, "=");

		json_object_set_new(object, key, json_string(value ?: ""));
	}
	return object;
}

static char **read_lines(const char *file)
{
	auto_char *text = sysfs_read(MODULE_DIR "/%s", file);

	return split(text, "\n");
}

json_t *read_inventory(const char *file)
{
	json_t *array = checked(json_array());
	auto_list lines = read_lines(file);

	for (char **line = lines; *line; line++)
		json_array_append_new(array, parse_line(*line));
	return array;
}

int first_cpu(const json_t *domain)
{
	return *text_of(domain, "cpus") ? atoi(text_of(domain, "cpus")) : -1;
}

bool is_doubtful(const json_t *unit)
{
	return !strcmp(text_of(unit, "state"), "doubtful");
}

bool is_refused(const json_t *unit)
{
	return is_doubtful(unit) || !strcmp(text_of(unit, "state"), "broken");
}

/* The line of a domain, or with a @pmu, of its box there. */
static const json_t *find_in_domain(const json_t *lines, const char *pmu,
				    const char *scope, const char *domain)
{
	const json_t *line;
	size_t i;

	json_array_foreach(lines, i, line)
		if ((!pmu || !strcmp(text_of(line, "pmu"), pmu)) &&
		    !strcmp(text_of(line, "scope"), scope) &&
		    !strcmp(text_of(line, "domain"), domain))
			return line;
	return NULL;
}

struct dead_boxes read_dead_boxes(void)
{
	auto_list lines = read_lines("dead_boxes");
	json_auto_t *domains = *lines ? read_inventory("domains") : NULL;
	json_auto_t *boxes = *lines ? read_inventory("boxes") : NULL;
	struct dead_boxes list = {};

	for (char **line = lines; *line; line++) {
		char pmu[64] = "", scope[16] = "", domain[16] = "";
		const json_t *box;

		if (sscanf(*line, "%63s %15s %15[0-9]", pmu, scope, domain) != 3)
			continue;
		box = find_in_domain(boxes, pmu, scope, domain);
		*APPEND(list.boxes, list.count) = (struct dead_box){
			.pmu = name_pmu(pmu, PMU_BOX),
			.cpu = first_cpu(find_in_domain(domains, NULL, scope, domain)),
			.disabled = !strcmp(text_of(box, "state"), "disabled"),
			.line = xstrdup(*line),
		};
	}
	return list;
}

void free_dead_boxes(struct dead_boxes *list)
{
	struct dead_box *box;

	for_each_dead_box(box, list) {
		free_pmu(&box->pmu);
		free(box->line);
	}
	free(list->boxes);
}
