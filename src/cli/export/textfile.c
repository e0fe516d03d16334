// SPDX-License-Identifier: GPL-2.0
/*
 * Counters are kept by the text of their series, and only ever added to. So
 * they outlive the events behind them: a restart, CPU hotplug, another driver.
 */
#include <string.h>

#include "cli/export/textfile.h"
#include "cli/kernel/sysfs.h"
#include "cli/kernel/topology.h"
#include "cli/util/text.h"

#define PREFIX "pmubox_"

struct family_text {
	const char *name;
	const char *help;
};

enum { BYTES, RUNNING_SECONDS, RUNNING_RATIO, ESTIMATE, AWAKE_RATE };

#define ESTIMATE_HELP "1 if the event is approximate, or missed part of the last interval."

static const struct family_text traffic_families[] = {
	[BYTES] = { "bytes_total", "Bytes counted, not scaled." },
	[RUNNING_SECONDS] = { "running_seconds_total",
			      "Time during which the bytes were counted." },
	[RUNNING_RATIO] = { "running_ratio",
			    "Share of the last interval that was counted." },
	[ESTIMATE] = { "estimate", ESTIMATE_HELP },
};

static const struct family_text event_families[] = {
	[BYTES] = { "events_total", "Events counted, or their bytes; not scaled." },
	[RUNNING_SECONDS] = { "events_running_seconds_total",
			      "Time during which the events were counted." },
	[RUNNING_RATIO] = { "events_running_ratio",
			    "Share of the last interval that was counted." },
	[ESTIMATE] = { "events_estimate", ESTIMATE_HELP },
	[AWAKE_RATE] = { "awake_rate",
			 "What a clock gives in a second while its socket is awake." },
};

enum { INCOMPLETE, EXPECTED_RATIO };

static const struct family_text socket_families[] = {
	/* A sum over the boxes that remain must not pass as the socket's total. */
	[INCOMPLETE] = { "socket_incomplete",
			 "1 if a box that belongs in the socket's total cannot be reached." },
	[EXPECTED_RATIO] = { "socket_expected_ratio",
			     "Least share of the time that is counted if nobody else counts." },
};

static const struct family_text stats_families[] = {
	{ "conflicts", "Times that another tool overwrote a counter." },
	{ "bad_reads", "Impossible counter values that were left out." },
	{ "starved", "Times that an event found every counter taken." },
};

static double get(const json_t *map, const char *series)
{
	return json_real_value(json_object_get(map, series));
}

static double set(json_t *map, const char *series, double value)
{
	json_object_set_new_nocheck(map, series, checked(json_real(value)));
	return value;
}

static bool resume_line(struct textfile *textfile, char *line)
{
	char *number = strrchr(line, ' '), *end;
	double value;

	if (*line == '#' || !*line)
		return true;
	if (strncmp(line, PREFIX, strlen(PREFIX)) || !number)
		return false;
	*number++ = '\0';
	value = strtod(number, &end);
	if (end == number || *end || !isfinite(value) || value < 0)
		return false;
	set(textfile->totals, line, value);
	return true;
}

unsigned int textfile_resume(struct textfile *textfile, FILE *in)
{
	/* Far more than any series of ours; a longer line fails in parts. */
	char line[4096];
	unsigned int comment = 0;

	for (unsigned int number = 1; fgets(line, sizeof(line), in); number++) {
		bool binary = !*line;

		line[strcspn(line, "\r\n")] = '\0';
		if (binary || !resume_line(textfile, line))
			return number;
		if (*line == '#' && !comment)
			comment = number;
	}
	/* Comments alone are someone's settings. */
	return json_object_size(textfile->totals) ? 0 : comment;
}

static char *label_value(const char *text)
{
	json_auto_t *utf8 = json_text(text);
	const char *c = json_string_value(utf8);
	char *value = xcalloc(strlen(c) + 1, 2), *end = value;

	for (; *c; c++) {
		if (strchr("\\\"\n", *c))
			*end++ = '\\';
		*end++ = *c == '\n' ? 'n' : *c == '\r' ? ' ' : *c;
	}
	return value;
}

static char *traffic_series(const char *family, const struct meter *meter,
			    int direction)
{
	const struct traffic_names *names = &traffic_names[meter->kind];
	auto_char *name = label_value(meter->name);
	char node[16] = "";

	if (meter->node != NO_NODE)
		snprintf(node, sizeof(node), "%d", meter->node);
	return xasprintf("%s{socket=\"%d\",die=\"%d\",node=\"%s\",%s=\"%s\",direction=\"%s\"}",
			 family, meter->socket, meter->die, node, names->box,
			 name, meter->directions[direction]);
}

/* Before the family's first series, so that an empty one prints nothing. */
static void print_header(FILE *out, bool *printed, const char *family,
			 const char *help)
{
	if (!*printed)
		fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", family, help, family,
			strstr(family, "_total") ? "counter" : "gauge");
	*printed = true;
}

/* Parts that took turns weigh as their traffic does, so that bytes over seconds is the rate. */
static double counted_seconds(const struct flow *flow, double seconds)
{
	if (flow->parts > 1 && flow_share(flow) < 1 && flow->rate > 0)
		return flow->bytes / flow->rate;
	return seconds * flow->running / flow->parts;
}

static void advance_flow(struct textfile *textfile, const char *series, int which,
			 const struct flow *flow, double seconds, FILE *out)
{
	double total = get(textfile->totals, series);

	if (which == BYTES)
		fprintf(out, "%s %.0f\n", series,
			set(textfile->totals, series, total + flow->bytes));
	else if (which == RUNNING_SECONDS)
		fprintf(out, "%s %.6f\n", series,
			set(textfile->totals, series, total + counted_seconds(flow, seconds)));
	else if (which == RUNNING_RATIO)
		fprintf(out, "%s %g\n", series, flow_share(flow));
	else
		fprintf(out, "%s %d\n", series, flow_is_estimate(flow));
}

static void advance_traffic(struct textfile *textfile,
			    const struct traffic *traffic,
			    enum traffic_kind kind, int which, FILE *out)
{
	auto_char *family = xasprintf(PREFIX "%s_%s", traffic_names[kind].kind,
				      traffic_families[which].name);
	const struct meter *meter;
	bool printed = false;

	for_each_meter(meter, traffic) {
		if (meter->kind != kind || !meter->pmu)
			continue;
		print_header(out, &printed, family, traffic_families[which].help);
		for_each_direction(i, meter) {
			auto_char *series = traffic_series(family, meter, i);

			advance_flow(textfile, series, which, &meter->flows[i],
				     traffic->watch.seconds, out);
		}
	}
}

/* Several metrics may count one event. The first one's count stands for all. */
static void advance_events(struct textfile *textfile, const struct panel *panel, int which,
			   FILE *out)
{
	auto_char *family = xasprintf(PREFIX "%s", event_families[which].name);
	json_auto_t *seen = checked(json_object());
	const struct gauge *gauge;
	bool printed = false, rates = which == AWAKE_RATE;

	for_each_gauge(gauge, panel) {
		for (size_t i = 0; !gauge->absent && i < gauge->metric->num_inputs; i++) {
			const struct input *input = &gauge->metric->inputs[i];
			auto_char *series = xasprintf("%s{socket=\"%d\",event=\"%s\"}", family,
						      gauge->place.socket, input->name);
			struct flow flow = gauge->terms[i].sum.flow;
			bool timed = input->kind == READ_AT_START;

			if (timed != rates || json_object_get(seen, series))
				continue;
			set(seen, series, 0);
			print_header(out, &printed, family, event_families[which].help);
			flow.approximate = input->total.approximate;
			flow.bytes /= gauge->terms[i].boxes;
			flow.rate /= gauge->terms[i].boxes;
			if (timed)
				fprintf(out, "%s %.0f\n", series, gauge->terms[i].rate);
			else
				advance_flow(textfile, series, which, &flow,
					     panel->watch.seconds, out);
		}
	}
}

/* A stats/ file starts again from 0 when the driver is reloaded. */
static double advance_stat(struct textfile *textfile, const char *series,
			   double now)
{
	double total = get(textfile->totals, series);
	double last = get(textfile->stats, series);

	if (!json_object_get(textfile->stats, series))
		total = fmax(total, now);
	else
		total += now >= last ? now - last : now;
	set(textfile->stats, series, now);
	return set(textfile->totals, series, total);
}

static bool first_of_its_pmu(const struct traffic *traffic,
			     const struct meter *meter)
{
	const struct meter *first = traffic->meters;

	if (!meter->pmu)
		return false;
	while (!first->pmu || strcmp(first->pmu, meter->pmu))
		first++;
	return first == meter;
}

static void advance_stats(struct textfile *textfile,
			  const struct traffic *traffic,
			  const struct family_text *stat, FILE *out)
{
	auto_char *family = xasprintf(PREFIX "%s_total", stat->name);
	const struct meter *meter;
	bool printed = false;

	for_each_meter(meter, traffic) {
		auto_char *dir = NULL, *pmu = NULL, *series = NULL;
		uint64_t now;

		if (!first_of_its_pmu(traffic, meter))
			continue;
		dir = pmu_dir(meter->pmu);
		if (!sysfs_read_u64(&now, "%s/stats/%s", dir, stat->name))
			continue;
		pmu = label_value(meter->pmu);
		series = xasprintf("%s{pmu=\"%s\"}", family, pmu);
		print_header(out, &printed, family, stat->help);
		fprintf(out, "%s %.0f\n", series,
			advance_stat(textfile, series, now));
	}
}

static void print_socket_facts(const struct traffic *traffic, int which, FILE *out)
{
	auto_char *family = xasprintf(PREFIX "%s", socket_families[which].name);
	const struct meter *meter;
	bool printed = false;

	for_each_meter(meter, traffic) {
		/* Other traffic can also take turns for a filter, which is not reckoned with. */
		if (meter->pmu || (which == EXPECTED_RATIO && meter->kind != TRAFFIC_MEMORY))
			continue;
		print_header(out, &printed, family, socket_families[which].help);
		fprintf(out, "%s{socket=\"%d\",kind=\"%s\"} %g\n", family, meter->socket,
			traffic_names[meter->kind].kind,
			which == INCOMPLETE ? meter->incomplete :
					      traffic->least_shares[meter->kind]);
	}
}

void textfile_advance(struct textfile *textfile, const struct traffic *traffic,
		      const struct panel *panel, FILE *out)
{
	for (int kind = 0; kind < TRAFFIC_KINDS; kind++)
		for (size_t i = 0; i < ARRAY_SIZE(traffic_families); i++)
			advance_traffic(textfile, traffic, kind, i, out);
	for (size_t i = 0; i < ARRAY_SIZE(socket_families); i++)
		print_socket_facts(traffic, i, out);
	for (size_t i = 0; i < ARRAY_SIZE(event_families); i++)
		advance_events(textfile, panel, i, out);
	for (size_t i = 0; i < ARRAY_SIZE(stats_families); i++)
		advance_stats(textfile, traffic, &stats_families[i], out);
}
