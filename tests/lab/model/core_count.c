// SPDX-License-Identifier: GPL-2.0
/*
 * How core counters move.
 *
 * The only real input is the number of instructions retired in each ring.  The
 * pipeline behind them is invented: every 4 instructions take the same 8
 * cycles, and an event is a wave that gives its count in each of those cycles.
 * That is enough for the counter mask, invert and edge to each change a count.
 */
#include <inttypes.h>
#include <stddef.h>

#include "core_pmu.h"

#define GROUP_INSTRUCTIONS 4
#define GROUP_CYCLES 8

#define CORE_CYCLES 0x003c
#define INSTRUCTIONS 0x00c0
#define REFERENCE_CYCLES 0x013c
#define BRANCHES 0x00c4
#define SLOTS 0x01a4
#define BAD_SPECULATION 0x0073
#define FRONTEND_BOUND 0x019c
#define RETIRING 0x02c2

#define AMD_CYCLES 0x0076
#define AMD_REFERENCE_CYCLES 0x100000120
#define AMD_BRANCHES 0x00c2
/* Whatever its unit mask, this event can add too much for one counter. */
#define AMD_LARGE_EVENT 0x03
#define AMD_MERGE_EVENT (SELECT_HIGH_EVENT | SELECT_EVENT)
#define MERGED_HIGH_RANGE CORE_BIT(16)

/* With the force-abort erratum, transactions use this counter. */
#define TSX_COUNTER 3

struct wave {
	uint64_t code;
	unsigned int sets; /* enum core_events */
	uint8_t count[GROUP_CYCLES];
};

/* Other events happen only when they are injected. */
static const struct wave waves[] = {
	{ INSTRUCTIONS, CORE_INTEL_EVENTS | CORE_AMD_EVENTS, { 2, 1, 0, 1, 0, 0, 0, 0 } },
	{ CORE_CYCLES, CORE_INTEL_EVENTS, { 1, 1, 1, 1, 1, 1, 1, 1 } },
	{ REFERENCE_CYCLES, CORE_INTEL_EVENTS, { 1, 0, 0, 1, 0, 0, 1, 0 } },
	{ BRANCHES, CORE_INTEL_EVENTS, { 0, 0, 0, 1, 0, 0, 0, 0 } },
	{ SLOTS, CORE_SLOTS_EVENT, { 4, 4, 4, 4, 4, 4, 4, 4 } },
	{ BAD_SPECULATION, CORE_TOPDOWN_EVENTS, { 0, 0, 0, 0, 2, 0, 0, 0 } },
	{ FRONTEND_BOUND, CORE_TOPDOWN_EVENTS, { 0, 0, 0, 0, 0, 3, 3, 0 } },
	{ RETIRING, CORE_TOPDOWN_EVENTS, { 2, 2, 0, 1, 0, 0, 0, 0 } },
	{ AMD_CYCLES, CORE_AMD_EVENTS, { 1, 1, 1, 1, 1, 1, 1, 1 } },
	{ AMD_REFERENCE_CYCLES, CORE_AMD_REFERENCE_EVENT, { 1, 0, 0, 1, 0, 0, 1, 0 } },
	{ AMD_BRANCHES, CORE_AMD_EVENTS, { 0, 0, 0, 1, 0, 0, 0, 0 } },
};

static const struct wave flat_wave;

static const uint16_t fixed_events[CORE_FIXED_MAX] = {
	INSTRUCTIONS,	 CORE_CYCLES,	 REFERENCE_CYCLES, SLOTS,
	BAD_SPECULATION, FRONTEND_BOUND, RETIRING,
};

static const uint64_t ring_select[CORE_RINGS] = {
	[CORE_KERNEL] = SELECT_OS,
	[CORE_USER] = SELECT_USR,
};

struct core_pmu *core_pmus;
unsigned int core_cpus;

uint64_t core_range(unsigned int counter)
{
	return CORE_BIT(counter < CORE_FIXED_BASE ? core_chip.width :
						    core_chip.fixed_width);
}

void core_load(struct core_pmu *pmu, unsigned int counter, uint64_t value)
{
	pmu->counter[counter].value = value % core_range(counter);
	pmu->counter[counter].remainder = 0;
	pmu->counter[counter].loaded = true;
}

/* A fixed counter has its event on any kind of core. */
static const struct wave *wave_of(const struct core_pmu *pmu, unsigned int index)
{
	uint64_t code = pmu->counter[index].select &
			(SELECT_CODE | pmu->kind->code_bits);
	size_t i;

	for (i = 0; i < CORE_COUNT_OF(waves); i++)
		if (waves[i].code == code &&
		    (index >= CORE_FIXED_BASE || waves[i].sets & pmu->kind->events))
			return &waves[i];
	return &flat_wave;
}

/* What the counter would add in @cycle, without edge detection. */
static unsigned int level(const struct wave *wave, uint64_t select,
			  unsigned int cycle)
{
	unsigned int cmask = (select & SELECT_CMASK) >> SELECT_CMASK_SHIFT;
	unsigned int events = wave->count[cycle % GROUP_CYCLES];
	bool holds = select & SELECT_EQUAL ? events == cmask : events >= cmask;

	if (!cmask)
		return events;
	return select & SELECT_INVERT ? !holds : holds;
}

static unsigned int rate_of(const struct wave *wave, uint64_t select)
{
	unsigned int cycle, rate = 0;

	for (cycle = 1; cycle <= GROUP_CYCLES; cycle++) {
		if (select & SELECT_EDGE)
			rate += level(wave, select, cycle) &&
				!level(wave, select, cycle - 1);
		else
			rate += level(wave, select, cycle);
	}
	return rate;
}

static uint64_t fixed_select(uint64_t control, unsigned int fixed)
{
	unsigned int bits = control >> 4 * fixed;

	return fixed_events[fixed] | (bits & 1 ? SELECT_OS : 0) |
	       (bits & 2 ? SELECT_USR : 0) | (bits & 4 ? SELECT_ANY : 0) |
	       (bits & 8 ? SELECT_INT : 0) | (bits & 3 ? SELECT_ENABLE : 0);
}

/* Not at the write itself, since the event may be selected after it. */
static void check_load(unsigned int cpu, unsigned int index)
{
	struct core_counter *counter = &core_pmus[cpu].counter[index];
	uint64_t events = core_range(index) - counter->value;

	if (counter->loaded && counter->select & SELECT_INT &&
	    !core_can_load(&core_chip.design->floors, counter->select, events))
		model_complain("cpu %u: counter %u cannot take a period of %" PRIu64,
			       cpu, index, events);
	counter->loaded = false;
}

static bool is_enabled(const struct core_pmu *pmu, unsigned int index)
{
	return pmu->counter[index].select & SELECT_ENABLE &&
	       pmu->global_control & CORE_BIT(index);
}

static uint64_t amd_event(const struct core_pmu *pmu, unsigned int index)
{
	return pmu->counter[index].select & (SELECT_HIGH_EVENT | SELECT_EVENT);
}

static bool intel_can_run(unsigned int cpu, unsigned int index)
{
	const struct core_pmu *pmu = &core_pmus[cpu];

	if (index == TSX_COUNTER && core_chip.options.tsx_force_abort &&
	    !pmu->force_abort) {
		model_complain("cpu %u: counter %u runs while transactions may use it",
			       cpu, index);
		return false;
	}
	return index >= CORE_FIXED_BASE ||
	       core_can_count(pmu->kind, index, pmu->counter[index].select);
}

/* Chosen: Merge needs its counter's global bit, but for "loose-merge". */
static bool is_merged(const struct core_pmu *pmu, unsigned int index)
{
	if (!core_chip.design->amd || index % 2 ||
	    amd_event(pmu, index + 1) != AMD_MERGE_EVENT)
		return false;
	if (core_chip.options.loose_merge)
		return pmu->counter[index + 1].select & SELECT_ENABLE;
	return is_enabled(pmu, index + 1);
}

/* Linux takes a CPU to be neither a host nor a guest while SVM is off. */
static bool counts_under(enum core_svm svm, uint64_t select)
{
	if (!(select & SELECT_HOST) == !(select & SELECT_GUEST))
		return true;
	if (svm == CORE_SVM_OFF)
		return core_chip.options.ignore_host_guest;
	return select & (svm == CORE_SVM_HOST ? SELECT_HOST : SELECT_GUEST);
}

static bool amd_can_run(unsigned int cpu, unsigned int index)
{
	const struct core_pmu *pmu = &core_pmus[cpu];
	uint64_t select = pmu->counter[index].select;

	if (amd_event(pmu, index) == AMD_LARGE_EVENT && !is_merged(pmu, index)) {
		model_complain("cpu %u: counter %u cannot count %#" PRIx64 " unmerged",
			       cpu, index, select);
		return false;
	}
	return counts_under(pmu->svm, select);
}

/* Derives what counts, and how fast, from the control registers. */
void core_reprogram(unsigned int cpu)
{
	struct core_pmu *pmu = &core_pmus[cpu];
	unsigned int i;

	for (i = 0; i < CORE_FIXED_MAX; i++)
		pmu->counter[CORE_FIXED_BASE + i].select =
			fixed_select(pmu->fixed_control, i);

	pmu->running = 0;
	pmu->merged = 0;
	for (i = 0; i < CORE_COUNTER_END; i++) {
		struct core_counter *counter = &pmu->counter[i];

		if (!is_enabled(pmu, i) ||
		    !(core_chip.design->amd ? amd_can_run(cpu, i) :
					      intel_can_run(cpu, i)))
			continue;
		check_load(cpu, i);
		pmu->running |= CORE_BIT(i);
		if (is_merged(pmu, i) && !core_chip.options.no_carry)
			pmu->merged |= CORE_BIT(i);
		counter->rate = rate_of(wave_of(pmu, i), counter->select);
	}
}

void core_set_svm(unsigned int cpu, enum core_svm svm)
{
	if (core_pmus[cpu].svm == svm)
		return;
	core_pmus[cpu].svm = svm;
	core_reprogram(cpu);
}

/* Only Intel's CPUs mask the entry as they deliver it. */
static void interrupt(unsigned int cpu)
{
	host_pmu_interrupt(cpu, !core_chip.design->amd);
}

/* Returns how many times @value wrapped. */
static uint64_t advance(uint64_t *value, uint64_t amount, uint64_t range)
{
	uint64_t sum = *value % range + amount % range;

	*value = sum % range;
	return amount / range + sum / range;
}

static void add(unsigned int cpu, unsigned int index, uint64_t amount)
{
	struct core_pmu *pmu = &core_pmus[cpu];
	struct core_counter *counter = &pmu->counter[index];
	uint64_t carry = advance(&counter->value, amount, core_range(index));

	if (carry && pmu->merged & CORE_BIT(index))
		carry = advance(&counter[1].value, carry, MERGED_HIGH_RANGE);
	if (!carry)
		return;
	if (counter->select & SELECT_INT || !core_chip.options.status_needs_int)
		pmu->status |= CORE_BIT(index);
	if (!(counter->select & SELECT_INT))
		return;
	if (!pmu->skid)
		interrupt(cpu);
	else if (!pmu->skid_left)
		pmu->skid_left = pmu->skid;
}

/* The counters of @owner that see what @cpu does in @ring. */
static uint64_t watchers(unsigned int owner, unsigned int cpu,
			 enum core_ring ring)
{
	const struct core_pmu *pmu = &core_pmus[owner];
	uint64_t left, needed = ring_select[ring], found = 0;

	if (owner != cpu && !core_chip.any_thread)
		return 0;
	if (owner != cpu)
		needed |= SELECT_ANY;
	for (left = pmu->running; left; left &= left - 1) {
		unsigned int i = __builtin_ctzll(left);

		if ((pmu->counter[i].select & needed) == needed)
			found |= CORE_BIT(i);
	}
	return found;
}

static unsigned int sibling(unsigned int cpu, unsigned int thread)
{
	return cpu - cpu % core_chip.threads + thread;
}

/* True when it reaches 0, where it then stays. */
static bool count_down(uint64_t *left, uint64_t instructions)
{
	bool ends = *left && *left <= instructions;

	*left = *left > instructions ? *left - instructions : 0;
	return ends;
}

void core_retire(unsigned int cpu, enum core_ring ring, uint64_t instructions)
{
	struct core_pmu *pmu = &core_pmus[cpu];
	unsigned int thread;

	if (count_down(&pmu->skid_left, instructions))
		interrupt(cpu);
	if (ring == CORE_KERNEL && count_down(&pmu->nmi_left, instructions)) {
		pmu->nmi_left = pmu->nmi_period;
		host_nmi(cpu);
	}
	for (thread = 0; thread < core_chip.threads; thread++) {
		unsigned int owner = sibling(cpu, thread);
		uint64_t left = watchers(owner, cpu, ring);

		for (; left; left &= left - 1) {
			unsigned int i = __builtin_ctzll(left);
			struct core_counter *counter =
				&core_pmus[owner].counter[i];
			uint64_t parts = counter->remainder +
					 instructions * counter->rate;

			counter->remainder = parts % GROUP_INSTRUCTIONS;
			add(owner, i, parts / GROUP_INSTRUCTIONS);
		}
	}
}

static uint64_t until_interrupt(const struct core_pmu *pmu, unsigned int index)
{
	const struct core_counter *counter = &pmu->counter[index];
	uint64_t parts = (core_range(index) - counter->value) * GROUP_INSTRUCTIONS -
			 counter->remainder;

	if (!counter->rate || !(counter->select & SELECT_INT))
		return UINT64_MAX;
	return (parts + counter->rate - 1) / counter->rate;
}

uint64_t core_headroom(unsigned int cpu, enum core_ring ring)
{
	uint64_t least = core_pmus[cpu].skid_left ?: UINT64_MAX;
	uint64_t nmi_left = core_pmus[cpu].nmi_left;
	unsigned int thread;

	if (ring == CORE_KERNEL && nmi_left && nmi_left < least)
		least = nmi_left;
	for (thread = 0; thread < core_chip.threads; thread++) {
		unsigned int owner = sibling(cpu, thread);
		const struct core_pmu *pmu = &core_pmus[owner];
		uint64_t left = watchers(owner, cpu, ring);

		for (; left; left &= left - 1) {
			unsigned int i = __builtin_ctzll(left);
			uint64_t room = until_interrupt(pmu, i);

			if (room < least)
				least = room;
		}
	}
	return least;
}

bool core_tells_rings_apart(unsigned int cpu)
{
	unsigned int thread;

	for (thread = 0; thread < core_chip.threads; thread++) {
		unsigned int owner = sibling(cpu, thread);

		if (watchers(owner, cpu, CORE_KERNEL) !=
		    watchers(owner, cpu, CORE_USER))
			return true;
	}
	return core_pmus[cpu].nmi_left;
}

void core_inject(unsigned int cpu, uint64_t config, uint64_t amount)
{
	enum core_ring ring = config & SELECT_OS ? CORE_KERNEL : CORE_USER;
	/* The fields that say what is counted, as opposed to when. */
	uint64_t condition = SELECT_CODE | core_pmus[cpu].kind->code_bits |
			     SELECT_EDGE | SELECT_INVERT | SELECT_CMASK |
			     SELECT_EQUAL;
	unsigned int thread;

	for (thread = 0; thread < core_chip.threads; thread++) {
		unsigned int owner = sibling(cpu, thread);
		uint64_t left = watchers(owner, cpu, ring);

		for (; left; left &= left - 1) {
			unsigned int i = __builtin_ctzll(left);
			uint64_t select = core_pmus[owner].counter[i].select;

			if (!((select ^ config) & condition))
				add(owner, i, amount);
		}
	}
}
