/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the core PMU model share. */
#ifndef LAB_CORE_PMU_H
#define LAB_CORE_PMU_H

#include "core.h"

#define CORE_BIT(n) (1ULL << (n))
#define CORE_COUNT_OF(array) (sizeof(array) / sizeof(*(array)))

#define CORE_GENERAL_MAX 10
#define CORE_FIXED_MAX 7
#define CORE_EXTRA_MSRS 8
#define CORE_WIDTH 48

/* Counters are numbered as in the global registers: fixed ones from 32. */
#define CORE_FIXED_BASE 32
#define CORE_COUNTER_END (CORE_FIXED_BASE + CORE_FIXED_MAX)
#define CORE_SLOTS_COUNTER (CORE_FIXED_BASE + 3)

/* Both vendors' selects have these fields. */
#define SELECT_EVENT 0xffULL
#define SELECT_CODE 0xffffULL /* event and unit mask */
#define SELECT_USR CORE_BIT(16)
#define SELECT_OS CORE_BIT(17)
#define SELECT_EDGE CORE_BIT(18)
#define SELECT_INT CORE_BIT(20)
#define SELECT_ENABLE CORE_BIT(22)
#define SELECT_INVERT CORE_BIT(23)
#define SELECT_CMASK_SHIFT 24
#define SELECT_CMASK (0xffULL << SELECT_CMASK_SHIFT)
/* Intel's */
#define SELECT_ANY CORE_BIT(21)
#define SELECT_EQUAL CORE_BIT(36)
#define SELECT_UMASK2 (0xffULL << 40)
/* AMD's */
#define SELECT_HIGH_EVENT (0xfULL << 32)
#define SELECT_GUEST CORE_BIT(40)
#define SELECT_HOST CORE_BIT(41)

/* Selects that have @first to @last in the bits of @match: see @counters. */
struct core_constraint {
	uint32_t first;
	uint32_t last;
	uint32_t match;
	uint16_t counters;
};

/* A register that qualifies some events. */
struct core_extra {
	uint32_t msr;
	uint64_t bits;
};

/* What Linux loads a counter with: events to the overflow. */
struct core_floors {
	unsigned int any_event; /* the least, if that is more than 2 */
	unsigned int all_instructions; /* the least for event c0/01 */
	unsigned int all_instructions_step; /* and a multiple of this */
};

/* Sets of events that happen without being injected. */
enum core_events {
	CORE_INTEL_EVENTS = 1,
	CORE_SLOTS_EVENT = 2,
	CORE_TOPDOWN_EVENTS = 4,
	CORE_AMD_EVENTS = 8,
	CORE_AMD_REFERENCE_EVENT = 16,
};

struct core_masks {
	uint32_t general;
	uint32_t fixed;
};

/* A kind of core. */
struct core_kind {
	unsigned int version; /* on AMD, 2 is PerfMonV2 */
	struct core_masks counters;
	/* Architectural events that CPUID can list, and those that are absent. */
	unsigned int listed_events;
	uint32_t absent_events;
	unsigned int events; /* enum core_events */
	uint64_t code_bits; /* what names an event, beside SELECT_CODE */
	uint64_t extensions; /* the select's bits that leaf 0x23 announces */
	bool atom;
	bool splits_counters; /* sibling threads get half of them each */
	bool metrics;
	/* The first that matches decides.  Ends with a zero @match, or is NULL. */
	const struct core_constraint *constraints;
	struct core_extra extras[CORE_EXTRA_MSRS];
};

/* A CPU that is not hybrid has only the first, even if it is an Atom. */
enum core_role {
	CORE_PERFORMANCE,
	CORE_EFFICIENT,
	CORE_LOW_POWER,
	CORE_ROLES
};

#define CORE_ROLE_LETTERS "PEL"

/* A model of CPU. */
struct core_design {
	const struct core_kind *kinds[CORE_ROLES];
	uint8_t native_ids[CORE_ROLES];
	bool amd;
	bool by_default; /* it has its PMU without an option */
	bool leaf_23;
	bool hides_metrics; /* IA32_PERF_CAPABILITIES does not tell of them */
	struct core_floors floors;
};

enum core_aliases {
	CORE_ALIAS_ALL,
	CORE_ALIAS_LEAF_A,
	CORE_ALIAS_NONE,
};

#define CORE_UNSET (-1)

/* Documentation/developer/lab-core.rst describes them. */
struct core_options {
	int pmu;
	int version;
	int no_full_width;
	int hybrid;
	int leaf_1a;
	int tsx_force_abort;
	char kinds[33];
	bool has_leaf_a;
	struct core_cpuid leaf_a;
	int mask_count; /* of leaf 0x23; 0 takes the leaf away */
	struct core_masks masks[CORE_ROLES];
	bool has_subleaf_0;
	struct core_cpuid subleaf_0;
	bool has_subleaf_3;
	uint32_t subleaf_3;
	struct core_masks big_counters; /* unless @general is 0 */
	int own_leaf_a;
	enum core_aliases aliases;
	int perfctr_core;
	int perfmon_v2;
	int amd_counters;
	int status_needs_int;
	int narrow_merge;
	int loose_merge;
	int no_carry;
	int ignore_host_guest;
};

/* What a design and the options come to. */
struct core_chip {
	const struct core_design *design;
	struct core_options options;
	unsigned int cores;
	unsigned int threads;
	unsigned int version; /* 0: no PMU */
	struct core_kind kinds[CORE_ROLES];
	unsigned int roles; /* a bit for each that some core has */
	struct core_cpuid leaf_a;
	unsigned int width;
	unsigned int fixed_width;
	bool hybrid;
	bool leaf_1a;
	bool leaf_23;
	bool any_thread;
};

struct core_counter {
	uint64_t value;
	/* For a fixed counter, the select that its control amounts to. */
	uint64_t select;
	unsigned int rate; /* counts per group of instructions */
	unsigned int remainder; /* less than one count, in the unit of @rate */
	bool loaded; /* it was written, and has not run since */
};

struct core_pmu {
	const struct core_kind *kind;
	struct core_counter counter[CORE_COUNTER_END];
	uint64_t fixed_control;
	uint64_t global_control;
	uint64_t status;
	uint64_t force_abort;
	enum core_svm svm;
	uint64_t extra[CORE_EXTRA_MSRS];
	/* The counters that are enabled and can count their event. */
	uint64_t running;
	/* Those of them that carry into the next counter. */
	uint64_t merged;
	/* Instructions from an overflow to its interrupt, and those to go. */
	uint64_t skid;
	uint64_t skid_left;
	/* Kernel instructions between stray NMIs, and those to go. */
	uint64_t nmi_period;
	uint64_t nmi_left;
	uint64_t writes;
};

/* A vendor's registers.  The caller of @write reprograms the PMU. */
struct core_registers {
	enum model_msr_result (*read)(unsigned int cpu, uint32_t msr,
				      uint64_t *value);
	enum model_msr_result (*write)(unsigned int cpu, uint32_t msr,
				       uint64_t value);
	enum model_msr_result (*rdpmc)(unsigned int cpu, uint32_t index,
				       uint64_t *value);
};

/* Functions that return text return NULL, or what is wrong. */

/* core_intel.c and core_amd.c */
extern const struct core_registers core_intel_registers;
extern const struct core_registers core_amd_registers;

/* core_count.c */
extern struct core_pmu *core_pmus;
extern unsigned int core_cpus;
uint64_t core_range(unsigned int counter);
void core_load(struct core_pmu *pmu, unsigned int counter, uint64_t value);
void core_reprogram(unsigned int cpu);
void core_inject(unsigned int cpu, uint64_t config, uint64_t amount);

/* core_chip.c */
extern struct core_chip core_chip;
/* Completes a @chip that has its design, options, cores and threads. */
const char *core_shape(struct core_chip *chip);
enum core_role core_role_of(unsigned int cpu);
struct core_masks core_leaf_a_counters(const struct core_cpuid *leaf);

/* core_options.c */
extern struct core_options core_boot_options;
/* @list has commas between options that may change while the guest runs. */
const char *core_change_options(struct core_options *options, char *list);

/* core_kinds.c */
const struct core_design *core_design_of(uint32_t signature);
bool core_can_count(const struct core_kind *kind, unsigned int counter,
		    uint64_t select);
bool core_can_load(const struct core_floors *floors, uint64_t select,
		   uint64_t events);

#endif
