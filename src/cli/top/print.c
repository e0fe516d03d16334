// SPDX-License-Identifier: GPL-2.0
/* pmubox top as lines, CSV and JSON. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "cli/top/print.h"
#include "cli/util/text.h"

char *meter_label(const struct meter *meter)
{
	const char *box = traffic_names[meter->kind].box;
	auto_char *name = printable(meter->name);

	if (!meter->pmu)
		return xstrdup(name);
	if (meter->die > 0)
		return xasprintf("die %d %s %s", meter->die, box, name);
	return xasprintf("%s %s", box, name);
}

void print_lines(const struct traffic *traffic, double time)
{
	const struct meter *meter;
	time_t seconds = time;
	struct tm local;
	char clock[16];

	strftime(clock, sizeof(clock), "%T", localtime_r(&seconds, &local));
	for_each_meter(meter, traffic) {
		const struct traffic_names *names = &traffic_names[meter->kind];
		auto_char *label = meter_label(meter);

		printf("%s %-6s socket %d %-12s", clock, names->kind, meter->socket, label);
		for_each_direction(i, meter) {
			struct rate_text rate = format_rate(&meter->flows[i]);
			bool last = i == DIRECTIONS - 1 || !meter->directions[i + 1];
			size_t length = strlen(rate.text);

			if (last && rate.text[length - 1] == ' ')
				length--;
			printf(" %8s%.*s", meter->directions[i], (int)length, rate.text);
		}
		putchar('\n');
	}
}

void print_csv_header(void)
{
	puts("time,kind,socket,die,node,name,direction,bytes_per_second,running_share,estimate");
}

/* An empty field for what is negative or NAN, which both mean unknown. */
static void print_csv_number(double number)
{
	if (number >= 0)
		printf("%.0f", number);
	putchar(',');
}

void print_csv(const struct traffic *traffic, double time)
{
	const struct meter *meter;

	for_each_meter(meter, traffic) {
		const struct traffic_names *names = &traffic_names[meter->kind];

		for_each_direction(i, meter) {
			printf("%.3f,%s,%d,", time, names->kind, meter->socket);
			print_csv_number(meter->die);
			print_csv_number(meter->node);
			print_csv_text(stdout, meter->name);
			printf(",%s,", meter->directions[i]);
			print_csv_number(meter->flows[i].rate);
			printf("%g,%s\n", flow_share(&meter->flows[i]),
			       flow_is_estimate(&meter->flows[i]) ? "true" : "false");
		}
	}
}

static json_t *json_flow(const struct meter *meter, int direction)
{
	const struct traffic_names *names = &traffic_names[meter->kind];
	const struct flow *flow = &meter->flows[direction];

	return json_pack("{s:s,s:i,s:o,s:o,s:o,s:s,s:o,s:f,s:b}",
			 "kind", names->kind,
			 "socket", meter->socket,
			 "die", json_known(meter->die),
			 "node", json_known(meter->node),
			 "name", json_text(meter->name),
			 "direction", meter->directions[direction],
			 "bytes_per_second", json_known(flow->rate),
			 "running_share", flow_share(flow),
			 "estimate", flow_is_estimate(flow));
}

void print_json_line(const struct traffic *traffic, double time)
{
	json_t *flows = json_array();
	const struct meter *meter;

	for_each_meter(meter, traffic)
		for_each_direction(i, meter)
			json_array_append_new(flows, json_flow(meter, i));
	print_json_sample(stdout, time, traffic->watch.seconds, "traffic", flows);
}
