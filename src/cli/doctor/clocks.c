// SPDX-License-Identifier: GPL-2.0
/*
 * Has each counter of each box count its unit's clock. An event cannot name its
 * counter, so a claim keeps it off all the others.
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/doctor/clocks.h"
#include "cli/doctor/unused.h"
#include "cli/kernel/catalogue.h"
#include "cli/kernel/claim.h"
#include "cli/measure/flow.h"
#include "cli/measure/pace.h"
#include "cli/util/split.h"
#include "cli/util/text.h"
#include "lib/layout.h"
#include "lib/schedule.h"

#define CHECK "clock-test"
#define TAG "pmubox doctor"
#define WINDOW_SECONDS 0.005
#define SLOWEST_HZ 50e6
#define FASTEST_HZ 8e9

static const char *const free_running_clocks[] = { "ioclk", "dclk" };

struct round {
	const char *counter;	/* its number, or "fixed", or the event's name */
	struct event event;
	uint64_t others;	/* the counters to keep the event off */
	bool box_0_only;
};

static void add_fault(struct subject *subject, const struct round *round,
		      const char *fault)
{
	append_text(&subject->faults, "%scounter %s %s", subject->faults ? ", " : "",
		    round->counter, fault);
}

static void open_counter(struct unit_test *test, struct subject *subject,
			 const struct round *round, int claims)
{
	char reason[PMUBOX_REASON_SIZE];
	struct event event = round->event;
	struct claim_cpus cpus = {};

	if (test->obstacle || (round->box_0_only && subject->pmu->box > 0))
		return;
	CPU_SET_S(subject->cpu, sizeof(cpus), cpus.set);
	if (round->others &&
	    claim_on_cpus(claims, subject->pmu->name, &cpus, round->others, TAG, reason)) {
		test->obstacle = xstrdup(reason);
		return;
	}
	subject->tried++;
	/* It must not take turns with an export's events. */
	event.pinned = true;
	subject->fd = pmu_open(subject->pmu, &event, subject->cpu);
	if (subject->fd < 0)
		add_fault(subject, round, "cannot be opened");
}

static void record(struct unit_test *test, const struct subject *subject,
		   const struct round *round, double hz)
{
	json_t *rate = hz < 0x1p63 ? json_integer(hz) : json_null();

	json_array_append_new(test->exam->clocks,
			      json_pack("{s:o,s:i,s:i,s:s,s:o}",
					"pmu", json_text(subject->pmu->name),
					"socket", subject->die->socket,
					"die", subject->die->id,
					"counter", round->counter, "hz", rate));
}

static void judge(struct unit_test *test, struct subject *subject,
		  const struct round *round)
{
	struct flow ticks = flow_between(&subject->start, &subject->end, 1);
	char fault[64];

	record(test, subject, round, ticks.rate);

	if (flow_share(&ticks) < 1) {
		add_fault(subject, round, "does not keep its event");
	} else if (!ticks.bytes) {
		subject->still++;
		add_fault(subject, round, "stands still");
	} else if (ticks.rate < SLOWEST_HZ || ticks.rate > FASTEST_HZ) {
		subject->crawling += ticks.rate < SLOWEST_HZ;
		snprintf(fault, sizeof(fault), "runs at %.4g MHz",
			 ticks.rate / 1e6);
		add_fault(subject, round, fault);
	} else {
		test->passed++;
		test->slowest = fmin(test->slowest, ticks.rate);
		test->fastest = fmax(test->fastest, ticks.rate);
	}
}

/* A die's clocks may stop or crawl as soon as all its CPUs sleep. */
static void keep_busy(void)
{
	double end = monotonic_seconds() + WINDOW_SECONDS;

	while (monotonic_seconds() < end)
		for (int i = 0; i < 10000; i++)
			asm volatile("");
}

/* A counter that cannot be read seems to have lost its event. */
static void take_reading(int fd, struct reading *reading)
{
	if (fd >= 0 && !pmu_read(fd, reading))
		*reading = (struct reading){ .count = UINT64_MAX };
}

/* On a CPU of @die. Opening and closing may sleep, so neither is timed. */
static void run_round_on(struct unit_test *test, const struct round *round,
			 const struct die *die)
{
	int claims = claim_open();
	struct subject *subject;

	for_each_subject(subject, test)
		if (subject->die == die)
			open_counter(test, subject, round, claims);
	for_each_subject(subject, test)
		take_reading(subject->fd, &subject->start);
	keep_busy();
	for_each_subject(subject, test)
		take_reading(subject->fd, &subject->end);
	for_each_subject(subject, test) {
		if (subject->fd < 0)
			continue;
		judge(test, subject, round);
		close(subject->fd);
		subject->fd = -1;
	}
	close(claims);
}

static void run_round(struct unit_test *test, const struct round *round)
{
	const struct die *die;

	for_each_die(die, &test->exam->topology)
		if (run_on_cpus(die->cpus, die->num_cpus))
			run_round_on(test, round, die);
}

static bool find_clock(const struct unit_test *test, struct event *event)
{
	const char *terms = text_of(test->facts, "clock");

	return pmu_encode(test->subjects->pmu, *terms ? terms : "clockticks", event) &&
	       event->config[0] != PMUBOX_FIXED_CONFIG;
}

/* Each of these three returns how many of a box's counters it tested. */

static unsigned int test_general(struct unit_test *test)
{
	unsigned int count = test->description->type.num_counters;
	uint64_t all = pmubox_mask(count), allowed;
	char number[16];
	struct round round = { .counter = number };

	if (!count || !find_clock(test, &round.event))
		return 0;
	allowed = pmubox_allowed_counters(&test->description->type, round.event.config[0]);
	for (unsigned int i = 0; i < count; i++) {
		snprintf(number, sizeof(number), "%u", i);
		round.others = all & ~(1ULL << i);
		if (allowed & 1ULL << i)
			run_round(test, &round);
	}
	return __builtin_popcountll(allowed);
}

static unsigned int test_fixed(struct unit_test *test)
{
	const struct round round = {
		.counter = "fixed",
		.event.config = { PMUBOX_FIXED_CONFIG },
		.box_0_only = test->description->type.single_fixed,
	};

	/* It is a clock on every Intel unit, but may not be on other devices. */
	if (!test->description->type.fixed_ctr_bits || !*test->exam->cpu.name)
		return 0;
	run_round(test, &round);
	return 1;
}

static unsigned int test_free_running(struct unit_test *test)
{
	for (size_t i = 0; i < ARRAY_SIZE(free_running_clocks); i++) {
		struct round round = { .counter = free_running_clocks[i] };

		if (pmu_encode(test->subjects->pmu, round.counter,
			       &round.event)) {
			run_round(test, &round);
			return 1;
		}
	}
	return 0;
}

static void report_box(const struct unit_test *test,
		       const struct subject *subject)
{
	const char *why = is_at_rest(subject) ? why_not_unused(test, subject) : NULL;
	auto_char *box = xasprintf("%s on socket %d, die %d", subject->pmu->name,
			      subject->die->socket, subject->die->id);

	if (subject->disabled)
		subject->disabled->suspicion = why;
	else if (why)
		report(test->exam, CHECK, LEVEL_PROBLEM, BUG_REMEDY, "%s: %s; %s",
		       box, subject->faults, why);
	else if (is_at_rest(subject))
		report(test->exam, CHECK, LEVEL_UNTESTED, NULL,
		       "%s: its clock %s, as that of an unused box may", box,
		       subject->crawling ? "crawls" : "stands still");
	else if (subject->faults)
		report(test->exam, CHECK, LEVEL_PROBLEM, BUG_REMEDY, "%s: %s",
		       box, subject->faults);
}

static void report_unit(const struct unit_test *test, unsigned int tested)
{
	unsigned int all = pmubox_total_counters(&test->description->type);
	const char *name = test->description->type.name;
	const struct subject *subject;

	if (test->passed)
		report(test->exam, CHECK, LEVEL_OK, NULL,
		       "%s: %u counters see a clock of %.2f to %.2f GHz", name,
		       test->passed, test->slowest / 1e9, test->fastest / 1e9);
	if (tested < all)
		report(test->exam, CHECK, LEVEL_UNTESTED, NULL,
		       "%s: no clock event is known for %u of a box's %u counters",
		       name, all - tested, all);
	if (test->obstacle)
		report(test->exam, CHECK, LEVEL_PROBLEM,
		       "end the claim or the pinned event that holds counters there",
		       "%s cannot be tested now: %s", name, test->obstacle);
	for_each_subject(subject, test)
		report_box(test, subject);
}

static void add_subjects(struct unit_test *test, const struct pmu *pmu)
{
	struct subject new = { .pmu = pmu, .fd = -1 };

	for_each_die(new.die, &test->exam->topology)
		for (size_t i = 0; (new.cpu = owner_cpu(pmu, new.die, i)) >= 0; i++)
			*APPEND(test->subjects, test->count) = new;
}

/* A wrong address may read just as a disabled box does, so those are judged too. */
static void add_disabled(struct unit_test *test, struct dead_box *box)
{
	struct subject new = { .pmu = &box->pmu, .disabled = box };

	for_each_die(new.die, &test->exam->topology)
		if (has_number(new.die->cpus, new.die->num_cpus, box->cpu))
			*APPEND(test->subjects, test->count) = new;
}

static void test_unit(struct exam *exam,
		      const struct pmubox_description *description)
{
	struct unit_test test = {
		.exam = exam,
		.facts = find_object(exam->units, "unit", description->type.name),
		.slowest = INFINITY,
	};
	struct pmubox_description *descriptor;
	struct subject *subject;
	const struct pmu *pmu;
	struct dead_box *box;
	unsigned int tested;

	for_each_pmu(pmu, &exam->pmus)
		if (pmu->kind == PMU_BOX && is_pmu_of(pmu, description))
			add_subjects(&test, pmu);
	if (!test.count)
		return;

	descriptor = read_descriptor(test.subjects->pmu->name, false);
	test.description = descriptor ?: description;
	tested = test_general(&test);
	tested += test_fixed(&test);
	tested += test_free_running(&test);
	for_each_dead_box(box, &exam->dead)
		if (box->disabled && is_pmu_of(&box->pmu, description))
			add_disabled(&test, box);
	report_unit(&test, tested);

	for_each_subject(subject, &test)
		free(subject->faults);
	free(test.subjects);
	free(test.obstacle);
	pmubox_free_description(descriptor);
}

static void report_skipped(struct exam *exam)
{
	const struct dead_box *box;
	const json_t *unit;
	size_t i;

	for_each_dead_box(box, &exam->dead) {
		if (box->suspicion)
			report(exam, CHECK, LEVEL_PROBLEM, BUG_REMEDY, "%s; %s",
			       box->line, box->suspicion);
		else if (box->disabled)
			report(exam, CHECK, LEVEL_UNTESTED, NULL, "%s", box->line);
		else
			report(exam, CHECK, LEVEL_PROBLEM, BUG_REMEDY, "%s", box->line);
	}
	json_array_foreach(exam->units, i, unit) {
		bool needed = is_needed(exam, unit);

		if (!strcmp(text_of(unit, "state"), "disabled"))
			report(exam, CHECK, needed ? LEVEL_PROBLEM : LEVEL_UNTESTED,
			       needed ? BUG_REMEDY : NULL, "%s: every box is disabled",
			       text_of(unit, "unit"));
		else if (is_doubtful(unit))
			report(exam, CHECK, LEVEL_UNTESTED, NULL, "%s: it is left out on this CPU",
			       text_of(unit, "unit"));
		else if (is_refused(unit))
			report(exam, CHECK, LEVEL_PROBLEM, BUG_REMEDY,
			       "%s: the driver found this unit, but refused it",
			       text_of(unit, "unit"));
	}
}

void test_clocks(struct exam *exam)
{
	struct pmubox_description **units = read_catalogues(&exam->pmus);
	const struct die *die;

	for_each_die(die, &exam->topology)
		if (!run_on_cpus(die->cpus, die->num_cpus))
			report(exam, CHECK, LEVEL_UNTESTED, NULL,
			       "socket %d, die %d has no CPU that we may run on",
			       die->socket, die->id);
	for (struct pmubox_description **unit = units; *unit; unit++)
		test_unit(exam, *unit);
	free_catalogues(units);
	report_skipped(exam);
}
