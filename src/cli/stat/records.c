// SPDX-License-Identifier: GPL-2.0
/* pmubox stat as CSV and JSON: a record for each gauge. */
#include "cli/kernel/pci.h"
#include "cli/measure/pace.h"
#include "cli/stat/records.h"
#include "cli/util/text.h"

static json_t *json_value(const struct gauge *gauge)
{
	if (gauge->why)
		return json_null();
	/* A count keeps all of its digits. */
	if (!gauge->metric->builtin && !gauge->metric->intel)
		return json_known(gauge->value);
	return json_real(gauge->value);
}

static json_t *make_record(const struct gauge *gauge)
{
	const struct place *place = &gauge->place;
	auto_char *bus = place->box ? box_bus(place->box, place->die) : NULL;

	return checked(json_pack("{s:o,s:i,s:o,s:o,s:o,s:o,s:o,s:o,s:b,s:f,s:s?}",
				 "metric", json_text(gauge->metric->name),
				 "socket", place->socket,
				 "node", json_known(place->node),
				 "bus", bus ? json_text(bus) : json_null(),
				 "port", json_known(place->port),
				 "devices", bus && place->port == NO_PORT ?
					    json_take_text(devices_behind(bus)) : json_null(),
				 "value", json_value(gauge),
				 "unit", json_text(gauge->metric->unit),
				 "estimate", gauge->estimate && !gauge->why,
				 "running_share", gauge->running,
				 "reason", gauge->why));
}

static void print_field(FILE *out, const json_t *value)
{
	fputc(',', out);
	if (json_is_string(value))
		print_csv_text(out, json_string_value(value));
	else if (!json_is_null(value))
		json_dumpf(value, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(13));
}

void print_csv_records(FILE *out, const struct panel *panel, bool first)
{
	double time = time_of_day();
	const struct gauge *gauge;
	const char *key;
	json_t *value;

	for_each_gauge(gauge, panel) {
		json_auto_t *record = make_record(gauge);

		if (first && gauge == panel->gauges) {
			fputs("time,seconds", out);
			json_object_foreach(record, key, value) {
				fprintf(out, ",%s", key);
			}
			fputc('\n', out);
		}
		fprintf(out, "%.3f,%.6f", time, panel->watch.seconds);
		json_object_foreach(record, key, value) {
			print_field(out, value);
		}
		fputc('\n', out);
	}
}

void print_json_records(FILE *out, const struct panel *panel, bool first)
{
	json_t *records = checked(json_array());
	double time = time_of_day();
	const struct gauge *gauge;

	for_each_gauge(gauge, panel)
		json_array_append_new(records, make_record(gauge));
	print_json_sample(out, time, panel->watch.seconds, "metrics", records);
}
