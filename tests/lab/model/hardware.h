/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The parts that a machine is built from.  A family's file describes its units
 * as const tables and places boxes of them on each die.
 */
#ifndef LAB_HARDWARE_H
#define LAB_HARDWARE_H

#include <stddef.h>

#include "model.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (1ULL << (n))
#define BITS(high, low) ((~0ULL >> (63 - (high))) & (~0ULL << (low)))
#define MHZ 1000000ULL
#define MAX_DIES 8
#define MAX_CLUSTERS 8

/* A list inside a table.  It ends with an element of zeroes. */
#define LIST(type, ...) ((const struct type[]){ __VA_ARGS__, {} })

/* A run of registers of one kind, at offsets from a box's base. */
struct span {
	enum lab_register kind;
	unsigned int count;
	unsigned int offset;
	unsigned int step;
	unsigned int bytes; /* 4 or 8; every MSR has 8 */
	unsigned int first_index;
};

/* Event codes @first to @last count only on the counters in @counters. */
struct constraint {
	uint8_t first;
	uint8_t last;
	uint32_t counters;
	uint8_t umask; /* if not 0, the rule is for this unit mask alone */
};

/* A control that has @value in the bits of @mask obeys these filter fields. */
struct filter_use {
	uint64_t mask;
	uint64_t value;
	uint64_t fields;
};

enum origin {
	INJECTED,
	CLOCK,
	CYCLES, /* of a unit, which an inverted threshold counts */
	WORKLOAD,
	LOADS,
	STORES
};

/* What an event of memory traffic stands for. */
enum grain {
	LINES,
	HALF_LINES,
	COMMANDS /* each moves a line or half of one */
};

/* An event that moves without injection. */
struct source {
	enum origin origin;
	uint64_t config;
	uint64_t hz; /* for CLOCK; the others follow 64-byte lines */
	bool copy; /* a total that counts the same lines as other sources */
	uint64_t idle_hz; /* while the die is idle, unless "idle-clocks=0" */
	bool steady; /* "shallow-idle" keeps it ticking */
	bool doubtful; /* "fixed-hclk" halves it */
	enum grain grain;
	unsigned int channel; /* if the box watches several */
};

#define TICKS(config, mhz) { CLOCK, config, (mhz) * MHZ }

/* A clock of memory, a link or the PCU, which does not follow the mesh. */
#define STEADY(config, mhz) { CLOCK, config, (mhz) * MHZ, .steady = true }
/* Chosen: this counter of a channel has DCLK, not HCLK. */
#define DCLK(config, mhz) \
	{ CLOCK, config, (mhz) * MHZ, .steady = true, .doubtful = true }

/* A stack's clock, which was seen at 45 MHz on an idle Xeon 8480+. */
#define IOCLK(config, mhz) { CLOCK, config, (mhz) * MHZ, .idle_hz = 45 * MHZ }

/* The bits of a box control or global control. */
struct switches {
	uint64_t freeze;
	uint64_t thaw; /* if there is one, @freeze holds until this is written */
	uint64_t freeze_enable; /* if there is one, @freeze needs it */
	uint64_t enable;
	uint64_t reset_controls;
	uint64_t reset_counters;
	uint64_t inert; /* kept, with no effect on counts */
	uint64_t at_reset;

	/* Linux breaks these rules, so such a write only counts as stray. */
	uint64_t must_be_0;
	uint64_t must_be_1;
	/* A write raises #GP if it sets two bits that the last did not have. */
	bool one_bit_at_a_time;
};

/* Event, unit mask, edge, invert and threshold, with upper bits or none. */
#define BASIC_EVENT (BITS(15, 0) | BIT(18) | BITS(31, 23))
#define WIDE_EVENT (BASIC_EVENT | BITS(55, 32))
#define FULL_EVENT (BASIC_EVENT | BITS(63, 32))
#define IIO_EVENT (BASIC_EVENT | BITS(50, 32))

#define WHOLE_SHARE 128
#define OVERFLOW_FLAG BIT(48)

struct unit {
	const char *name;
	enum lab_access access;
	unsigned int type_id; /* in a discovery table */
	unsigned int width;
	unsigned int fixed_width; /* if it is not @width */
	const struct span *registers;
	const struct switches *switches;

	/* The bits of a counter's control.  Any other but 20 is reserved. */
	uint64_t event_bits; /* these choose what is counted */
	uint64_t enable_bit; /* 0: it runs once its event is written */
	uint64_t clear_bit; /* zeroes the counter and reads as 0 */
	uint64_t invert_bit; /* if it is not bit 23 */
	uint64_t mode_bits; /* those that change no event, such as tid_en */
	const struct constraint *constraints;
	/* How many of every WHOLE_SHARE events a control sees, if not all. */
	unsigned int (*share)(uint64_t control);

	/* Filter register i holds bits 32i and up of these. */
	uint64_t filter_bits;
	const struct filter_use *filter_uses;
	/* Filter registers 2 and 3 say which bits of 0 and 1 must match. */
	bool masked_filter;

	const struct source *sources;
	/* A bit for each channel of @sources that has memory, if not all do. */
	uint32_t (*channels)(unsigned int die);

	/* With LAB_SELECTORS: config is counter << selector_bits | selector. */
	unsigned int selector_bits;
	/* A free-running counter's config is its index, not 0xff | index << 8. */
	bool plain_codes;
	/* It counts only once its global control has been written. */
	bool needs_global_write;
	/* A global control that the package forgets in C7. */
	bool lost_in_c7;
	/* The "bad-upi" option spoils its table entries, and "width" skips it. */
	bool misdescribed;
	/* A counter stops at its largest value, and sets OVERFLOW_FLAG. */
	bool saturates;
	/* Its MSRs depend on the CPU and on CPUID, so zen.c finds them. */
	bool unmapped;
};

struct reg {
	struct box *box;
	enum lab_register kind;
	unsigned int index;
	unsigned int bytes;
	uint64_t address;
	uint64_t value; /* as written or counted; see reg_value() */
	const struct reg *control; /* of a general or fixed counter */
};

/* One event's traffic on one box. */
struct flow {
	struct flow *next;
	enum origin origin;
	uint64_t config;
	uint64_t filter;
	uint64_t rate;
	uint64_t limit;
	uint64_t start; /* the time, or the lines moved, when it began */
	unsigned int pace; /* the die whose idling slows a clock or workload */
	uint64_t idle_start; /* that die's idle time, when the flow began */
	uint64_t idle_rate; /* the rate while it is idle */
	uint64_t delivered; /* since @start */
	uint64_t total;
	uint64_t mid_read; /* arrives after... */
	uint64_t half_reads; /* ...this many reads of half a counter */
	unsigned int share; /* of real traffic, it gets line @share ... */
	unsigned int shares; /* ... of every @shares */
	enum grain grain;
};

struct quirks {
	uint64_t value[LAB_QUIRK_KINDS];
	uint64_t bits[LAB_REGISTER_KINDS][LAB_STUCK_KINDS];
};

#define MAX_REGISTERS 40

struct box {
	struct box *next;
	const struct unit *unit;
	unsigned int die;
	unsigned int id;
	unsigned int cpu; /* as Linux numbers the first that reaches it */
	uint64_t base;
	struct box *gate; /* holds the global control above this box or gate */
	struct table *table; /* lists it */
	struct box *decoy; /* where LAB_WRONG_ADDRESS points */
	bool hidden; /* a gate, a decoy or absent: the port does not list it */
	bool trained; /* a link that has a peer */
	bool has_device; /* of the stack that has the lab's device behind it */
	bool forgets_events; /* the option "write-twice" applies to it */

	struct reg regs[MAX_REGISTERS];
	unsigned int reg_count;
	bool awaits_thaw; /* the freeze bit was written, and no thaw bit since */
	bool switches_written;
	struct flow *flows;

	enum lab_fault fault;
	enum lab_fault boot_fault;
	struct quirks quirks;
	struct quirks boot_quirks;
	unsigned int bad_reads[LAB_REGISTER_KINDS];
	uint64_t reads;
	uint64_t writes;
};

struct table {
	struct table *next;
	unsigned int die;
	struct box *gate;
	uint64_t address; /* 0 if a BAR holds it */
	uint64_t words[LAB_TABLE_WORDS];
};

/* The options that may change at run time. */
struct settings {
	uint64_t clocks;
	uint64_t idle_clocks;
	uint64_t package_c7;
	uint64_t traffic;
	uint64_t lenient;
	uint64_t bad_upi;
	uint64_t inert_decoys;
	uint64_t cha_count;
	uint64_t width;
	uint64_t shallow_idle;
	uint64_t fixed_hclk;
	uint64_t other_gear;
	uint64_t fast_links;
	uint64_t wide_hbm;
	uint64_t cxl_port_events;
	uint64_t inbound_reads;
	uint64_t block_clusters;
	uint64_t whole_lines;
	uint64_t write_twice;
	uint64_t write_only_boxes;
	uint64_t cpuid_bits;
	uint64_t cpuid_eax;
	uint64_t cpuid_ebx;
	uint64_t cpuid_ecx;
	uint64_t first_umc_mask;
	uint64_t umcs;
	uint64_t umc_stride;
	uint64_t umc_counters;
	uint64_t fabric_gaps;
	uint64_t no_invert;
};

/* machine.c */

extern struct model_topology topology;
extern unsigned int die_count;
extern struct box *boxes;
extern uint64_t complaints;
extern char last_complaint[];

#define for_each_box(b) for (struct box * (b) = boxes; (b); (b) = (b)->next)

void fatal(const char *format, ...)
	__attribute__((__noreturn__, __format__(__printf__, 1, 2)));
void *allocate(size_t size);
unsigned int cpu_family(void);
unsigned int cpu_model(void);
unsigned int die_of(unsigned int cpu);
struct box *add_box(const struct unit *unit, unsigned int die, unsigned int id,
		    uint64_t base);
struct box *add_gate(const struct unit *unit, unsigned int die, uint64_t base);
struct box *add_gated(struct box *gate, const struct unit *unit,
		      unsigned int id, uint64_t base);
/* Makes it one that software may look for, but that this part lacks. */
void make_absent(struct box *box);
/* For registers that do not keep their distance from the box's base. */
void add_registers(struct box *box, const struct span *spans, uint64_t base);
bool box_matches(const struct box *box, const char *unit, int die, int id);
/* Returns why it refuses, or NULL.  So does set_option(). */
const char *set_fault(struct box *box, enum lab_fault fault);
void machine_reset(void);

/* options.c */

extern struct settings settings;

/* Splits "name,a,b=1" and returns the name. */
const char *options_parse(const char *spec);
bool option_flag(const char *name);
unsigned int option_number(const char *name, unsigned int fallback,
			   unsigned int max);
/* As option_number(), but at most @if_small by default on a "small" machine. */
unsigned int option_boxes(const char *name, unsigned int fallback,
			  unsigned int if_small, unsigned int max);
unsigned int option_chas(unsigned int die, unsigned int fallback,
			 unsigned int max);
/* What follows "@name=", or NULL. */
const char *option_text(const char *name);
/* Whether an option "@name=UNIT:SOCKET:BOX" means this box. */
bool option_names_box(const char *name, const struct box *box);
/* Applies the faults and settings, and refuses options that nothing used. */
void options_finish(void);
const char *set_option(const char *text);

/* box.c: what registers do */

#define for_each_reg(r, b)                                                   \
	for (struct reg * (r) = (b)->regs; (r) < (b)->regs + (b)->reg_count; \
	     (r)++)

struct reg *find_reg(struct box *box, enum lab_register kind,
		     unsigned int index);
unsigned int count_regs(const struct box *box, enum lab_register kind);
unsigned int box_width(const struct box *box);
/* Whether it is neither dead nor inert. */
bool box_answers(const struct box *box);
/* Whether any of its controls is enabled. */
bool box_in_use(struct box *box);
bool is_counter(const struct reg *reg);
/* What a register that is no counter holds, with its stuck bits. */
uint64_t reg_value(const struct reg *reg);
uint64_t free_config(const struct reg *counter);
bool counter_selects(const struct reg *counter, uint64_t config);
bool counter_sees(const struct reg *counter, const struct flow *flow);
void box_count(struct box *box, const struct flow *flow, uint64_t amount);
uint64_t reg_read(struct reg *reg);
void reg_check(const struct reg *reg, uint64_t value);
void reg_write(struct reg *reg, uint64_t value);
/* Whether it is a gate whose global control has a freeze bit. */
bool freezes_socket(struct box *box);
/* Acts on the box control, or on a gate's global control. */
void box_freeze(struct box *box, bool frozen);
/* Clears what reset bits that stay set keep clear. */
void box_hold_reset(struct box *box);
void box_clear(struct box *box, bool controls, bool counters);
void box_power_on(struct box *box);

/* quirks.c.  The first two return why they refuse, or NULL. */

const char *set_quirk(struct box *box, uint64_t quirk, uint64_t value);
const char *set_stuck(struct box *box, uint64_t kind, uint64_t how,
		      uint64_t bits);
void set_frozen_sockets(bool frozen);
/* What the guest reads from a register that holds @value. */
uint64_t quirky_read(const struct reg *reg, uint64_t value);
bool write_is_ignored(const struct reg *reg);
bool write_faults(const struct reg *reg);
/* Whether a write of @value raises #GP before it has any effect. */
bool write_is_refused(const struct reg *reg, uint64_t value);
/* What arrives in the register when the guest writes @value. */
uint64_t quirky_write(const struct reg *reg, uint64_t value);

/* traffic.c */

/* The events that two lines of memory traffic cause. */
unsigned int events_in_two_lines(enum grain grain);
struct flow *injected_flow(struct box *box, uint64_t config, uint64_t filter);
/* Delivers what is due.  Call it before anything that changes what counts. */
void traffic_settle(struct box *box);
void traffic_settle_all(void);
void flow_inject(struct box *box, struct flow *flow, uint64_t amount);
void flow_start(struct flow *flow, uint64_t limit, uint64_t rate);
uint64_t flow_time_left(const struct flow *flow);
/* 0 if no source names a clock event. */
uint64_t fastest_clock(const struct unit *unit);
/* Whether clocks and traffic reach it. */
bool has_sources(const struct box *box);
/* Starts a workload's flow, with the event, rates and pace of @pattern. */
void add_steady_flow(struct box *box, const struct flow *pattern);
void traffic_half_read(const struct reg *counter);
/* Drops the flows of one kind; sources start anew, as the settings say. */
void traffic_forget_injected(void);
void traffic_restart_sources(void);

/* workload.c.  Those that return text return why they refuse, or NULL. */

/* CPUs whose events differ.  It is 0 on a machine that takes no workload. */
extern enum generation {
	SKX = 1 << 0,
	CLX = 1 << 1, /* and Cooper Lake */
	ICX = 1 << 2,
	SPR = 1 << 3,
	EMR = 1 << 4,
	GNR = 1 << 5,
	SRF = 1 << 6, /* and the others with efficient cores */
	SNR = 1 << 7,
	SNB_EP = 1 << 8,
	IVB_EP = 1 << 9,
	HSX = 1 << 10, /* and Broadwell */
	ULTRA = 1 << 11,
	ZEN_1 = 1 << 12,
	ZEN_2 = 1 << 13,
	ZEN_3 = 1 << 14,
	ZEN_4 = 1 << 15,
	ZEN_5 = 1 << 16,
	ZEN_6 = 1 << 17,
	SKYLAKES = SKX | CLX,
	SAPPHIRES = SPR | EMR,
	XEON_6 = GNR | SRF,
	RINGS = SNB_EP | IVB_EP | HSX,
	EARLY_ZENS = ZEN_1 | ZEN_2 | ZEN_3,
	ZENS = EARLY_ZENS | ZEN_4 | ZEN_5 | ZEN_6
} generation;

/* A workload is drafted one KEY=VALUE at a time, and then started. */
void workload_begin(void);
const char *workload_set(const char *text);
const char *workload_start(int die, int node);
void workload_forget_all(void);
void workload_start_flows(void);
/* The share of its CPUs' idle time for which a workload keeps @die awake. */
double workload_duty(unsigned int die);
const char *workload_facts(int die, int node, uint64_t *facts);

/* decode.c: from an address to a register */

void map_register(struct reg *reg);
void add_constant_msr(unsigned int die, uint32_t msr, uint64_t value);
void add_live_msr(unsigned int die, uint32_t msr, const uint64_t *value);
/* A write to this dword counts as stray, but is no complaint. */
void tolerate_write(enum lab_access space, uint64_t address);
/* MSRs in this range that no register answers raise #GP. */
void claim_msrs(uint32_t first, uint32_t last);
/* Reads an MSR of a box, as RDMSR or RDPMC does. */
enum model_msr_result read_msr_register(struct reg *reg, uint64_t *value);
void add_window(uint64_t base, uint64_t size);
/* Returns false if no register is there. */
bool decode_read(enum lab_access space, uint64_t address, unsigned int size,
		 uint64_t *value);
void decode_write(enum lab_access space, uint64_t address, unsigned int size,
		  uint64_t value);

/* Writes to no register, and where the latest ones went. */
#define STRAYS_KEPT 1024
extern uint64_t stray_writes, stray_addresses[STRAYS_KEPT];
void note_stray_write(uint64_t address);

/* pci.c */

#define PCI(bus, device, function) \
	((uint64_t)(bus) << 20 | (device) << 15 | (function) << 12)

void add_function(uint64_t function, uint16_t device_id);
/* It has no capability, so its registers may start at 0x40. */
void make_conventional(uint64_t function);
void set_config(uint64_t address, uint32_t value);
void set_config_byte(uint64_t address, uint8_t value);
/* Gives the function one BAR and one DVSEC, both for @table. */
void attach_table(uint64_t function, struct table *table);
/* Gives it two BARs and the DVSECs of telemetry, around @table's if any. */
void attach_telemetry(uint64_t function, struct table *table);
/* Completes each device, then takes away what the option "hidden" names. */
void pci_finish(void);

/* discovery.c */

struct table *add_table(unsigned int die, struct box *gate, uint64_t address);
/* Adds a box that @table lists and whose global control gates it. */
struct box *add_listed(struct table *table, const struct unit *unit,
		       unsigned int id, uint64_t base);
/* The id of a unit's @nth box: @nth, but for the option "sparse-ids". */
unsigned int listed_id(unsigned int nth);
void add_listed_row(struct table *table, const struct unit *unit,
		    unsigned int count, uint64_t base, uint64_t step);
struct table *find_table(unsigned int die, unsigned int nth);
struct table *table_at(uint64_t address);
uint64_t table_read(const struct table *table, uint64_t offset,
		    unsigned int size);
void add_decoy(struct box *box);
void tables_build(void);

/* zen.c.  On other machines these do nothing. */

/* The register that @cpu reaches at @msr, or NULL. */
struct reg *zen_register(unsigned int cpu, uint32_t msr);
/* Whether software can only learn by trying that @cpu has no such @msr. */
bool zen_must_probe(unsigned int cpu, uint32_t msr);
/* Gives the boxes the registers that the settings describe. */
void zen_follow_cpuid(void);

/* The families.  Each builds one die. */

void build_snbep(unsigned int die);
void build_hsx(unsigned int die);
void build_skx(unsigned int die);
void build_icx(unsigned int die);
void build_snr(unsigned int die);
void build_spr(unsigned int die);
void build_gnr(unsigned int die);
void build_dmr(unsigned int die);
void build_snb(unsigned int die);
void build_skl(unsigned int die);
void build_icl(unsigned int die);
void build_tgl(unsigned int die);
void build_adl(unsigned int die);
void build_mtl(unsigned int die);
void build_lnl(unsigned int die);
void build_ptl(unsigned int die);
void build_nvl(unsigned int die);
void build_epyc(unsigned int die);
void build_ryzen(unsigned int die);
void build_x2(unsigned int die);

#endif
