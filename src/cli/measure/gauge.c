// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "cli/measure/gauge.h"

/* Less sleep than this is within the error of timing the clock. */
#define LEAST_SLEEP 0.02
#define MOST_SLEEP 0.9
/* No server's uncore runs slower than 800 MHz. */
#define LEAST_HZ 750e6
/* A share that is higher by more than its inputs' error shows that they are wrong. */
#define MOST_RATIO 1.05

static bool take_known_rate(const struct gauge *other, const struct place *place,
			    const char *name, double *rate)
{
	if (other->absent || !same_place(&other->place, place))
		return false;
	for (size_t i = 0; i < other->metric->num_inputs; i++) {
		if (!strcmp(other->metric->inputs[i].name, name)) {
			*rate = other->terms[i].rate;
			return true;
		}
	}
	return false;
}

static const char *time_clock(struct gauge *gauge, const struct machine *machine,
			      const struct gauge *other, size_t nth)
{
	const struct input *input = &gauge->metric->inputs[nth];
	double *rate = &gauge->terms[nth].rate;

	for (; other < gauge; other++)
		if (take_known_rate(other, &gauge->place, input->name, rate))
			return NULL;
	return rate_while_awake(machine, &input->total, &gauge->place, rate) ?:
	       *rate ? NULL : "its clock stands still, as if nothing were connected";
}

/* The in-tree driver also lists the slices that a die lacks. */
static unsigned int count_slices(const struct gauge *gauge, const struct machine *machine)
{
	for (size_t i = 0; i < gauge->metric->num_inputs; i++) {
		const struct total *total = &gauge->metric->inputs[i].total;

		if (!total->box && !strcmp(total->unit, "cha"))
			return gauge->terms[i].sum.boxes;
	}
	return count_boxes(machine, "cha", &gauge->place);
}

void gauge_open(struct gauge *gauge, const struct machine *machine, const struct gauge *first)
{
	for (size_t i = 0; i < gauge->metric->num_inputs && !gauge->absent; i++) {
		const struct input *input = &gauge->metric->inputs[i];
		bool grouped = i && !input->total.of_instances;
		struct term *term = &gauge->terms[i];

		gauge->absent = input->kind == READ_AT_START ?
				time_clock(gauge, machine, first, i) :
				sum_open(&term->sum, machine, &input->total, &gauge->place,
					 grouped ? &gauge->terms->sum : NULL);
		term->boxes = input->kind == READ_PER_BOX || input->kind == READ_CLOCK ?
			      term->sum.boxes : 1;
	}
	/* A sum of the buses was opened only to learn whether it is complete. */
	if (gauge->absent || gauge->of_buses)
		gauge_close(gauge);
	else if (gauge->metric->intel)
		gauge->context = (struct metric_context){
			.sockets = 1,
			.chas_per_socket = count_slices(gauge, machine),
		};
}

void gauge_enable(const struct gauge *gauge)
{
	for (size_t i = 0; i < gauge->metric->num_inputs; i++)
		sum_enable(&gauge->terms[i].sum);
}

void gauge_read(struct gauge *gauge, struct stopwatch *watch)
{
	for (size_t i = 0; i < gauge->metric->num_inputs; i++)
		sum_read(&gauge->terms[i].sum, watch);
}

void gauge_close(struct gauge *gauge)
{
	for (size_t i = 0; i < gauge->metric->num_inputs; i++)
		sum_close(&gauge->terms[i].sum);
}

const struct total *gauge_awaited_clock(const struct gauge *gauge)
{
	for (size_t i = 0; gauge->absent && i < gauge->metric->num_inputs; i++)
		if (isnan(gauge->terms[i].rate))
			return &gauge->metric->inputs[i].total;
	return NULL;
}

/* A clock may stop while its socket sleeps, and would then make a cycle look long. */
static double clock_while_awake(struct gauge *gauge, double rate, const struct gauge *asleep)
{
	double share = asleep->value;

	gauge->estimate |= share > 0;
	if (asleep->why)
		gauge->why = asleep->why;
	else if (share > MOST_SLEEP || rate / (1 - share) < LEAST_HZ)
		gauge->why = "the socket slept for most of the time";
	return rate / (1 - share);
}

static double rate_of(struct gauge *gauge, size_t nth, const struct gauge *asleep)
{
	enum reading_kind kind = gauge->metric->inputs[nth].kind;
	const struct term *term = &gauge->terms[nth];
	double rate = term->sum.flow.rate / term->boxes;

	if (kind == READ_AT_START)
		return term->rate;
	gauge->running = fmin(gauge->running, flow_share(&term->sum.flow));
	gauge->approximate |= gauge->metric->inputs[nth].total.approximate;
	if (isnan(rate))
		gauge->why = "it had no counter; the time was too short, or others hold them all";
	return kind == READ_CLOCK && !gauge->why ? clock_while_awake(gauge, rate, asleep) : rate;
}

static double evaluate_intel(struct gauge *gauge, double seconds, double *rates)
{
	gauge->context.seconds = seconds;
	for (size_t i = 0; i < gauge->metric->num_inputs; i++)
		rates[i] *= seconds;
	return evaluate_intel_metric(gauge->metric->intel, rates, &gauge->context);
}

static void check_builtin(struct gauge *gauge)
{
	const struct builtin *builtin = gauge->metric->builtin;

	if (builtin == sleep_share && gauge->value < LEAST_SLEEP)
		gauge->value = 0;
	if (!strcmp(builtin->unit, UNIT_RATIO) && gauge->value > MOST_RATIO)
		gauge->why = gauge->estimate ?
			     "it came out above 100%, from too small a part of the time" :
			     "it came out above 100%, so our table for this CPU must be wrong";
}

void gauge_evaluate(struct gauge *gauge, double seconds, const struct gauge *asleep)
{
	const struct metric *metric = gauge->metric;
	double rates[FORMULA_MAX_NAMES] = {};

	gauge->why = gauge->absent;
	gauge->running = !gauge->absent;
	gauge->estimate = false;
	gauge->value = NAN;
	for (size_t i = 0; i < metric->num_inputs && !gauge->absent; i++)
		rates[i] = rate_of(gauge, i, asleep);
	if (gauge->why)
		return;

	gauge->estimate |= gauge->approximate || gauge->running < 1;
	if (metric->builtin) {
		gauge->value = formula_evaluate(metric->formula, rates);
		check_builtin(gauge);
	} else if (metric->intel) {
		gauge->value = evaluate_intel(gauge, seconds, rates);
	} else {
		gauge->value = gauge->running < 1 ? round(rates[0] * seconds) :
						    gauge->terms->sum.flow.bytes;
	}

	if (isnan(gauge->value))
		gauge->why = (metric->builtin ? metric->builtin->if_undefined : NULL) ?:
			     "its formula has no value for these counts";
	if (gauge->why)
		gauge->value = NAN;
}
