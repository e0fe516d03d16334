/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Drives the lab's hardware model from inside the guest.  It needs no driver
 * and no privilege, and any thread may call it.  A call that the model refuses,
 * such as one for a box that the machine lacks, prints why and exits.
 */
#ifndef LAB_H
#define LAB_H

#include <stdbool.h>
#include <stdint.h>

#include "protocol.h"

/*
 * @unit is the PMU's name without "uncore_" and the number: "cha", "imc",
 * "iio_free_running".  NULL means every unit.  @socket counts dies on a machine
 * that has several in a package, and nodes on AMD.  With LAB_ALL, a call acts on
 * each box that matches, and amounts and meters are summed.
 */
struct lab_box {
	const char *unit;
	int socket;
	int box;
};

#define LAB_BOX(unit, socket, box) ((struct lab_box){ unit, socket, box })
#define LAB_EVERY_BOX LAB_BOX(NULL, LAB_ALL, LAB_ALL)

/*
 * @config is laid out as perf's: event | umask << 8 | upper bits.  0xff is the
 * fixed counter and 0xff | umask << 8 a free-running one.  A counter moves if
 * its control equals @config, apart from the enable and tid_en bits, and if the
 * filter fields that its event uses equal those of @filter (perf's config1).
 * For a QPI link's match event, @filter is the packet.
 */
struct lab_event {
	uint64_t config;
	uint64_t filter;
};

#define LAB_EVENT(config) ((struct lab_event){ config, 0 })
#define LAB_FILTERED(config, filter) ((struct lab_event){ config, filter })

/*
 * Ends all traffic, forgets what was injected, and returns faults, quirks,
 * options and discovery tables to their state at boot.  Meters stay, and so do
 * registers: what is frozen stays frozen until lab_lose_registers().
 */
void lab_reset(void);

/*
 * Sets an option that may change at run time, spelled as after --machine:
 * "clocks=0", "traffic=1", "lenient=1", "bad-upi", "cha-count=60", "width=32".
 */
void lab_option(const char *option);

/* Whether clock events tick while their die is busy.  On at boot. */
void lab_clocks(bool on);
/* Whether the guest's loads and stores count as memory traffic.  Off at boot. */
void lab_real_traffic(bool on);
/* While on, complaints are counted but do not fail the run. */
void lab_allow_complaints(bool on);

struct lab_box_info {
	char unit[LAB_NAME_MAX];
	int socket;
	int box;
	unsigned int counters; /* general or free-running */
	unsigned int width;
	unsigned int filters; /* filter registers */
	bool fixed; /* it has a fixed counter too */
	bool free_running;
	enum lab_access access;
	enum lab_fault fault;
	int type_id; /* in a discovery table, or -1 */
	uint64_t config_bits; /* those that its controls have */
	uint64_t enable_bit; /* of its controls, or 0 */
	int cpu; /* the first of its die, or of its core complex */
};

/* Describes the @nth box that matches, from 0.  False past the last. */
bool lab_describe(struct lab_box box, unsigned int nth,
		  struct lab_box_info *info);
unsigned int lab_count_boxes(struct lab_box box);
/* The event of a box's @nth free-running counter. */
struct lab_event lab_free_event(struct lab_box box, unsigned int nth);

/* Traffic.  Rates are in events per second of the guest's time. */

void lab_inject(struct lab_box box, struct lab_event event, uint64_t amount);
/* Returns at once.  It replaces an earlier flow of this event on the box. */
void lab_inject_at(struct lab_box box, struct lab_event event, uint64_t amount,
		   uint64_t rate);
void lab_inject_steady(struct lab_box box, struct lab_event event,
		       uint64_t rate);
void lab_stop(struct lab_box box, struct lab_event event);
/* Sleeps until every lab_inject_at() has delivered its amount. */
void lab_wait(void);
/* All that was injected since lab_reset(), whether or not it was counted. */
uint64_t lab_injected(struct lab_box box, struct lab_event event);

/*
 * Starts the flows of every event that some traffic would cause, in place of
 * the earlier workload of that @socket and @node.  Either may be LAB_ALL.
 * @keys is like "read=2e9 lookups=1e8 remote=0.25"; lab-model.rst lists them.
 * Only one thread may be in this call at a time.
 */
void lab_workload(int socket, int node, const char *keys);
uint64_t lab_fact(int socket, int node, enum lab_fact fact);

/*
 * Registers, behind the driver's back.  No meter moves.  A peek gives the true
 * value and a poke reaches even a deaf counter, but stuck bits stay stuck.
 */

uint64_t lab_peek(struct lab_box box, enum lab_register reg,
		  unsigned int index);
void lab_poke(struct lab_box box, enum lab_register reg, unsigned int index,
	      uint64_t value);
/* The MSR, the physical address, or bus << 20 | devfn << 12 | offset. */
uint64_t lab_address(struct lab_box box, enum lab_register reg,
		     unsigned int index);
/* The first counter that is enabled for @config, or -1. */
int lab_find_counter(struct lab_box box, uint64_t config);
/*
 * Acts on the box control.  A box that has none is left alone, except on a
 * client, where the global enable bit stops it with all the other MSR units.
 */
void lab_freeze(struct lab_box box, bool frozen);
/* Acts on each global control of the die that has a freeze bit. */
void lab_freeze_socket(int socket, bool frozen);
/* Zeroes the controls and counters, as the box control's reset bits do. */
void lab_reset_box(struct lab_box box);

/* Quirks.  A @value of 0 ends one; all but LAB_NARROW_COUNTERS take 1. */

void lab_quirk(struct lab_box box, enum lab_quirk quirk, uint64_t value);
/*
 * Acts on each of the box's registers of one @kind: LAB_CONTROL,
 * LAB_FIXED_CONTROL, LAB_FILTER, LAB_BOX_CONTROL or LAB_GLOBAL_CONTROL.  A box
 * that has none is left alone.  @bits, which may be reserved ones, replace
 * those given before for that @kind and @how.
 */
void lab_stick(struct lab_box box, enum lab_register kind, enum lab_stuck how,
	       uint64_t bits);

/* Faults. */

void lab_fault(struct lab_box box, enum lab_fault fault);
/* The next @reads reads of registers of the kind @reg give all ones. */
void lab_bad_reads(struct lab_box box, enum lab_register reg,
		   unsigned int reads);
/* @amount arrives just after @reads reads of half of the event's counter. */
void lab_inject_mid_read(struct lab_box box, struct lab_event event,
			 uint64_t amount, unsigned int reads);
/*
 * Runs the event's counter up to just below a carry into its high half, which
 * takes up to 4 s, and makes the carry come after @reads reads of a half.
 * lab_injected() has the total once those are done.
 */
void lab_carry_mid_read(struct lab_box box, struct lab_event event,
			unsigned int reads);
/* Every register of the machine returns to its reset value. */
void lab_lose_registers(void);

/*
 * Discovery tables, as 64-bit words.  Entry i starts at word
 * i * LAB_TABLE_STRIDE, and entry 0 is the global one.  Faults, quirks, options
 * and lab_reset() rebuild the tables, so write raw words last.
 */
uint64_t lab_table_read(int socket, unsigned int table, unsigned int word);
void lab_table_write(int socket, unsigned int table, unsigned int word,
		     uint64_t value);

/* Meters only rise: take differences. */

uint64_t lab_meter(struct lab_box box, enum lab_meter meter);
/* Where the write went that raised LAB_STRAY_WRITES from @nth. */
uint64_t lab_stray_address(uint64_t nth);
uint64_t lab_cpu_meter(enum lab_cpu_meter meter, int cpu);
/* Valid until this thread's next call of it. */
const char *lab_last_complaint(void);

/* Makes one raw call; the functions above are built on it. */
void lab_call(struct lab_call *call);

#endif
