// SPDX-License-Identifier: GPL-2.0
/*
 * Under each quirk of the registers, and under mixtures of them, both drivers
 * face the same trials.  Whichever the in-tree driver passes, ours must.
 *
 * lab: --kernel newest --machine {spr,small|adl} -- *mixtures
 * lab-all: --kernel newest --machine {icx,small|spr,small|adl} -- *mixtures
 * lab-all: --kernel newest --machine {@servers|unknown},small
 * lab-all: --kernel newest --machine {tgl|adl|@others}
 * lab-all: --kernel newest --machine {snbep,ivbep|hsx,bdx|mtl,crossed-gates} -- *mixtures
 * lab-all: --kernel newest --machine @xeons,small,hidden=upi:1:1 -- *mixtures
 * lab-all: --kernel newest --machine {spr|gnr|unknown},small,sparse-ids -- *mixtures
 *
 * With sparse ids, the in-tree driver reads past its table of dmr's addresses.
 * lab-all: --kernel newest --machine dmr,small,sparse-ids --tolerate uncore_snbep -- *mixtures
 *
 * amd_uncore does not expect the write of a counter to fault.
 * lab-all: --kernel newest --machine {rome|genoa} --tolerate unchecked.MSR
 * lab-all: --kernel newest --machine {turin|ryzen} --tolerate unchecked.MSR -- *mixtures
 *
 * The in-tree driver uses two counters that the model's Skylake lacks.
 * lab-all: --kernel newest --machine skl --tolerate unchecked.MSR
 */
#include "boxes.h"
#include "quirks.h"

#define MAX_TRIALS 1024
#define MAX_EVENTS 16
#define MAX_BOXES 128

struct verdicts {
	unsigned int count;
	struct verdict {
		bool exact;
		char trial[64];
		char detail[80];
	} of[MAX_TRIALS];
};

/* Some events that are open together, and what each should have counted. */
struct trial {
	struct verdict *verdict;
	unsigned int count;
	int fds[MAX_BOXES];
	uint64_t expected[MAX_BOXES];
};

static struct verdicts *verdicts;
static bool ours;

static void begin(struct trial *trial, const struct lab_box_info *info,
		  const char *what)
{
	assert_true(verdicts->count < MAX_TRIALS);
	*trial = (struct trial){ &verdicts->of[verdicts->count++] };
	trial->verdict->exact = true;
	snprintf(trial->verdict->trial, sizeof(trial->verdict->trial),
		 "%s:%d:%d, %s", info->unit, info->socket, info->box, what);
}

static void miss(struct trial *trial, const char *detail)
{
	if (trial->verdict->exact)
		snprintf(trial->verdict->detail, sizeof(trial->verdict->detail),
			 "%s", detail);
	trial->verdict->exact = false;
}

/* On AMD each driver has its own names, and the PMU of the caches has no number. */
static const char *pmu_of(const struct lab_box_info *info)
{
	const struct lab_box first = LAB_BOX(info->unit, 0, LAB_ALL);

	if (!pmu_exists("amd_df"))
		return any_pmu(info);
	if (strcmp(info->unit, "imc"))
		return text("%s_%s", ours ? "uncore" : "amd", info->unit);
	return ours ? any_pmu(info) :
		      text("amd_umc_%d", info->socket * lab_count_boxes(first) + info->box);
}

static void add_event(struct trial *trial, const char *pmu, int cpu,
		      struct lab_event event)
{
	/* PCM, too, opens a box on a socket that its cpumask leaves out. */
	struct perf_event_attr attr =
		event_attr("%s/config=%#" PRIx64 ",config1=%#" PRIx64 "/", pmu,
			   event.config, event.filter);

	cpu_pin(cpu);
	assert_true(trial->count < MAX_BOXES);
	trial->expected[trial->count] = 0;
	trial->fds[trial->count] = event_open_attr(&attr, -1, cpu, -1);
	if (trial->fds[trial->count] < 0)
		miss(trial, text("open: %s", strerror(-trial->fds[trial->count])));
	else
		trial->count++;
}

static void judge(struct trial *trial, const char *when)
{
	for (unsigned int i = 0; i < trial->count; i++) {
		struct event_reading got = event_read(trial->fds[i]);

		if (got.count != trial->expected[i] || got.running != got.enabled)
			miss(trial, text("%s, event %u has %" PRIu64 " of %" PRIu64
					 " at %.1f%%", when, i, got.count,
					 trial->expected[i],
					 100.0 * got.running / got.enabled));
	}
}

/* A box that is switched off has no traffic. */
static uint64_t inject(const struct lab_box_info *info, struct lab_event event)
{
	uint64_t amount = 1000 + 10 * info->box + (event.config & 0xf);

	if (info->fault != LAB_HEALTHY)
		return 0;
	lab_inject(box_of(info), event, amount);
	return amount;
}

static void count_events(const struct lab_box_info *info, const char *pmu,
			 const struct lab_event *events, unsigned int count,
			 const char *what)
{
	static const char *const stages[] = { "at once", "after a poll",
					      "after a pause" };
	struct trial trial;

	begin(&trial, info, what);
	for (unsigned int i = 0; pmu && i < count; i++)
		add_event(&trial, pmu, info->cpu, events[i]);
	if (!pmu && info->fault == LAB_HEALTHY)
		miss(&trial, "there is no PMU");

	for (size_t stage = 0; stage < ARRAY_SIZE(stages); stage++) {
		for (unsigned int i = 0; stage == 2 && i < trial.count; i++)
			event_disable(trial.fds[i]);
		for (unsigned int i = trial.count; stage == 2 && i--;)
			event_enable(trial.fds[i]);
		for (unsigned int i = 0; i < trial.count; i++)
			trial.expected[i] += inject(info, events[i]);
		if (stage == 1)
			sleep_ms(1100);
		judge(&trial, stages[stage]);
	}
	close_events();
}

/* One event too many: all get turns, and none inherits another's counts. */
static void take_turns(const struct lab_box_info *info, const char *pmu)
{
	struct trial trial;
	double busy = 0;

	begin(&trial, info, "multiplexed");
	for (unsigned int i = 0; pmu && i <= info->counters; i++)
		add_event(&trial, pmu, info->cpu, LAB_EVENT(PLAIN_CODE + i));
	sleep_ms(60);
	for (unsigned int i = 0; i < trial.count; i++) {
		struct event_reading got = event_read(trial.fds[i]);

		if (got.count || !got.running)
			miss(&trial, text("event %u has %" PRIu64 " in %" PRIu64 " ns",
					  i, got.count, got.running));
		busy += (double)got.running / got.enabled;
	}
	if (trial.count && busy < info->counters - 0.2)
		miss(&trial, text("only %.2f counters were busy", busy));
	close_events();
}

static struct lab_event first_event(const struct lab_box_info *info)
{
	if (info->free_running)
		return lab_free_event(box_of(info), 0);
	return LAB_EVENT(info->counters ? PLAIN_CODE : FIXED_CONFIG);
}

static const char *total_pmu(const struct lab_box_info *info)
{
	const char *pmu = text("socket_%s", info->unit);

	/* Its socket PMU counts one core complex on each CPU. */
	if (!strcmp(info->unit, "l3"))
		return NULL;
	if (!pmu_exists(pmu))
		pmu = text("socket_type_%d", info->type_id);
	if (!pmu_exists(pmu) && machine_is("tgl") && info->free_running)
		pmu = "socket_imc";
	return ours && pmu_exists(pmu) ? pmu : NULL;
}

/* The in-tree driver's total is the sum of its box PMUs. */
static void count_total(const struct lab_box_info *first)
{
	struct lab_box unit = LAB_BOX(first->unit, first->socket, LAB_ALL);
	struct lab_event event = first_event(first);
	bool summed = total_pmu(first);
	struct lab_box_info info;
	struct trial trial;

	begin(&trial, first, "the socket's total");
	if (summed)
		add_event(&trial, total_pmu(first), first->cpu, event);
	for (unsigned int i = 0; lab_describe(unit, i, &info); i++) {
		const char *pmu = pmu_of(&info);
		uint64_t amount;

		if (info.fault != LAB_HEALTHY)
			continue;
		if (!summed && pmu)
			add_event(&trial, pmu, info.cpu, event);
		else if (!summed)
			miss(&trial, "a box has no PMU");
		amount = inject(&info, event);
		if (trial.count)
			trial.expected[trial.count - 1] += amount;
	}
	judge(&trial, "at once");
	close_events();
}

static void try_box(const struct lab_box_info *info)
{
	unsigned int count = info->free_running ? 0 : info->counters;
	struct lab_event events[MAX_EVENTS];
	char name[64], *pmu = NULL;

	if (pmu_of(info))
		pmu = strcpy(name, pmu_of(info));
	/* What a cleared control selects if its enable bit or bit 4 is stuck. */
	for (int code = 0; count && code <= 0x10; code += 0x10)
		lab_inject_steady(box_of(info), LAB_EVENT(code), 100000000);

	events[0] = first_event(info);
	count_events(info, pmu, events, 1, "one event");
	for (unsigned int i = 0; i < count; i++)
		events[i] = LAB_EVENT(PLAIN_CODE + i);
	if (count) {
		count_events(info, pmu, events, count, "every counter");
		take_turns(info, pmu);
	}
	events[0] = LAB_EVENT(FIXED_CONFIG);
	if (count && info->fixed)
		count_events(info, pmu, events, 1, "the fixed counter");
	if (!strcmp(info->unit, "cha") && !machine_is("unknown")) {
		events[0] = LAB_FILTERED(PLAIN_CODE, 5);
		events[0].config |= info->type_id < 0 ? 1 << 19 : 1 << 16;
		count_events(info, pmu, events, 1, "a filter");
	}
	if (!strcmp(info->unit, "cbox") && info->filters) {
		events[0] = LAB_FILTERED(1 << 19 | PLAIN_CODE, 5);
		count_events(info, pmu, events, 1, "a filter");
	}
	if (!strcmp(info->unit, "qpi")) {
		events[0] = LAB_FILTERED(0x200038, 5);
		count_events(info, pmu, events, 1, "a filter");
	}
}

/* Of each unit, the last socket's odd box. */
static bool is_sample(const struct lab_box_info *info)
{
	struct lab_box unit = LAB_BOX(info->unit, LAB_ALL, LAB_ALL);
	struct lab_box_info other, best = {};

	for (unsigned int i = 0; lab_describe(unit, i, &other); i++)
		if (!i || other.socket > best.socket ||
		    (other.socket == best.socket && other.box == ODD_BOX))
			best = other;
	if (is_left_out_of_driver(info))
		return false;
	return info->socket == best.socket && info->box == best.box;
}

struct mixture {
	char name[400];
	unsigned int count;
	const struct quirk *quirks[4];
};

static void apply(const struct mixture *mixture, bool after_load)
{
	for (unsigned int i = 0; i < mixture->count; i++) {
		const struct quirk *quirk = mixture->quirks[i];

		if (quirk->after_load == after_load)
			quirk->apply(quirk, LAB_EVERY_BOX);
	}
}

static void survey(const struct mixture *mixture, const char *driver,
		   struct verdicts *into)
{
	struct lab_box_info info;

	verdicts = into;
	verdicts->count = 0;
	ours = !strcmp(driver, "pmubox");
	power_cycle();
	/* The in-tree driver has defects that the model complains of. */
	lab_allow_complaints(!ours);
	apply(mixture, false);
	log_mark();
	load_with_clocks(driver);
	for_each_box(&info) {
		if (!is_sample(&info))
			continue;
		info.counters = counters_in_driver(&info);
		apply(mixture, true);
		count_total(&info);
		try_box(&info);
	}
}

/* Returns the number of trials that the in-tree driver passed. */
static unsigned int compare(const struct mixture *mixture)
{
	static struct verdicts theirs, mine, plain;
	unsigned int passed = 0, missed = 0;
	bool harmless = true;

	if (!plain.count)
		survey(&(struct mixture){}, "pmubox", &plain);
	for (unsigned int i = 0; i < mixture->count; i++)
		harmless &= mixture->quirks[i]->harmless;
	survey(mixture, "in-tree", &theirs);
	survey(mixture, "pmubox", &mine);

	assert_int_equal(mine.count, theirs.count);
	for (unsigned int i = 0; i < mine.count; i++) {
		bool due = theirs.of[i].exact || (harmless && plain.of[i].exact);

		passed += theirs.of[i].exact;
		if (due && !mine.of[i].exact && missed++ < 4)
			print_error("with %s: %s: %s\n", mixture->name,
				    mine.of[i].trial, mine.of[i].detail);
	}
	print_message("%s: in-tree passes %u of %u trials\n", mixture->name,
		      passed, mine.count);
	assert_int_equal(missed, 0);
	if (log_count("tool"))
		fail_msg("with %s, the log says:\n%s", mixture->name, log_text());
	assert_string_equal(shell("cat " PMU_DIR "/*/stats/conflicts | sort -u"), "0");
	return passed;
}

static void one_quirk(void **state)
{
	const struct quirk *quirk = *state;
	struct mixture mixture = { "", 1, { quirk } };

	snprintf(mixture.name, sizeof(mixture.name), "%s", quirk->name);
	assert_true(compare(&mixture) || quirk->harmless);
}

static void random_mixtures(void **state)
{
	unsigned int seed = atoi(getenv("SEED") ?: "1"), passed = 0;
	int rounds = atoi(getenv("MIXTURES") ?: "4");

	for (const char *c = getenv("LAB_MACHINE"); *c; c++)
		seed = seed * 31 + *c;
	while (rounds--) {
		struct mixture mixture = {};
		size_t used = 0;

		for (; mixture.count < ARRAY_SIZE(mixture.quirks); mixture.count++) {
			const struct quirk *quirk = &quirks[rand_r(&seed) % num_quirks];

			mixture.quirks[mixture.count] = quirk;
			used += snprintf(mixture.name + used, sizeof(mixture.name) - used,
					 "%s%s", used ? " + " : "", quirk->name);
		}
		passed += compare(&mixture);
	}
	assert_true(passed);
}

int main(void)
{
	struct CMUnitTest tests[num_quirks + 1];

	for_each_quirk(quirk)
		tests[quirk - quirks] = (struct CMUnitTest){
			quirk->name, one_quirk, NULL, guest_teardown, (void *)quirk
		};
	tests[num_quirks] = (struct CMUnitTest)guest_test(random_mixtures);
	return cmocka_run_group_tests(tests, NULL, end_quirks);
}
