// SPDX-License-Identifier: GPL-2.0
#include "boxes.h"

struct lab_box box_of(const struct lab_box_info *info)
{
	return LAB_BOX(info->unit, info->socket, info->box);
}

bool box_is_first(const struct lab_box_info *info)
{
	struct lab_box unit = LAB_BOX(info->unit, LAB_ALL, LAB_ALL);
	struct lab_box_info first;

	for (unsigned int i = 0; lab_describe(unit, i, &first); i++)
		if (first.fault == LAB_HEALTHY)
			return first.socket == info->socket &&
			       first.box == info->box;
	return false;
}

static bool unit_has_another_id(const struct lab_box_info *info)
{
	struct lab_box unit = LAB_BOX(info->unit, LAB_ALL, LAB_ALL);
	struct lab_box_info other;

	for (unsigned int i = 0; lab_describe(unit, i, &other); i++)
		if (other.box != info->box)
			return true;
	return false;
}

/* A type with one box has no number in its PMU's name. */
static const char *pmu_of_type(const struct lab_box_info *info,
			       const char *type)
{
	const char *pmu = text("uncore_%s", type);

	if (unit_has_another_id(info) || !pmu_exists(pmu))
		pmu = text("uncore_%s_%d", type, info->box);
	return pmu_exists(pmu) ? pmu : NULL;
}

const char *named_pmu(const struct lab_box_info *info)
{
	return pmu_of_type(info, info->unit);
}

const char *any_pmu(const struct lab_box_info *info)
{
	const char *pmu = named_pmu(info);

	if (pmu || info->type_id < 0)
		return pmu;
	return pmu_of_type(info, text("type_%d", info->type_id));
}

bool is_left_out_of_driver(const struct lab_box_info *info)
{
	static const char *const units[][2] = {
		{ "dmr", "iio_free_running" }, { "dmr", "mse" }, { "dmr", "sb2ucie" },
		{ "lnl", "sncu" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (machine_is(units[i][0]) && !strcmp(info->unit, units[i][1]))
			return true;
	return false;
}

unsigned int counters_in_driver(const struct lab_box_info *info)
{
	/* The other two are at another step, and no published event may use them. */
	return machine_is("snbep") && !strcmp(info->unit, "irp") ? 2 : info->counters;
}

void move_to_box(const struct lab_box_info *info, const char *pmu)
{
	cpu_pin(pmu_cpu(pmu, info->socket));
}

int open_raw(const char *pmu, int socket, struct lab_event event)
{
	return event_try(socket, -1,
			 "%s/config=%#" PRIx64 ",config1=%#" PRIx64 "/", pmu,
			 event.config, event.filter);
}

void list_fields(const char *pmu, glob_t *fields)
{
	const char *pattern = text(PMU_DIR "/%s/format/*", pmu);

	assert_int_equal(glob(pattern, 0, NULL, fields), 0);
}

/* The terms that make an event obey a filter field. */
static const char *filter_terms(const char *pmu, const char *field)
{
	static const char band[] = "filter_band";

	if (strstr(pmu, "ubox") && strstr(field, "filter_"))
		return "event=0x41";
	if (!strncmp(field, "match", strlen("match")))
		return "event=0x38";
	if (!strncmp(field, band, strlen(band)))
		return text("event=%d", 0x0b + atoi(field + strlen(band)));
	if (!strcmp(field, "filter_tid"))
		return text("event=%d,tid_en=1", PLAIN_CODE);
	if (!strcmp(field, "filter_state"))
		return "event=0x34,umask=0x03";
	if (!strcmp(field, "filter_link"))
		return machine_is("hsx") ? "event=0x35,umask=0x01" : "event=0x31,umask=0x10";
	if (!strncmp(field, "filter_", strlen("filter_")))
		return strstr(pmu, "cbox") ? "event=0x35,umask=0x41" : "event=0x35";
	return text("event=%d", PLAIN_CODE);
}

struct lab_event event_with_field(const char *pmu, const char *field)
{
	struct perf_event_attr attr =
		event_attr("%s/%s/", pmu, filter_terms(pmu, field));
	const char *format = file_read(PMU_DIR "/%s/format/%s", pmu, field);
	struct lab_event event = LAB_FILTERED(attr.config, attr.config1);
	uint64_t *word = &event.config;
	char *next = strchr(format, ':');

	/* Event code 0xff is the fixed counter, and a lab_event has no config2. */
	if (!strcmp(field, "event") || strstr(format, "config2"))
		return event;
	if (strstr(format, "config1"))
		word = &event.filter;

	while (*next) {
		unsigned long bit = strtoul(next + 1, &next, 10);
		unsigned long last =
			*next == '-' ? strtoul(next + 1, &next, 10) : bit;

		while (bit <= last)
			*word |= 1ULL << bit++;
	}
	return event;
}
