/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A meter is the engine's side of an event: tallies on one die, placed all or
 * nothing, and the sum of what they counted while it was active. It only ever
 * adds differences, so its starts and stops disturb no other meter.
 *
 * An interval in which any of its tallies was in doubt is dropped whole, for
 * the meter and for the rest of its group.
 */
#ifndef PMUBOX_METER_H
#define PMUBOX_METER_H

#include "engine/box.h"

/* Some boxes of one type, on one die. */
struct pmubox_span {
	struct pmubox_box **boxes;
	unsigned int count;
};

enum pmubox_occasion {
	PMUBOX_ON_READ,
	PMUBOX_ON_STOP,		/* in the transaction that removed it */
};

struct pmubox_meter {
	/* Set by the owner. @report is called inside the die. */
	void (*report)(struct pmubox_meter *meter, enum pmubox_occasion why);
	u64 by;			/* PMUBOX_BY_BOX or PMUBOX_BY_SOCKET */
	atomic_long_t *starvations;

	/* The results, which only grow. */
	u64 count;
	u64 lost_ns;

	struct pmubox_die *die;
	struct pmubox_tally **tallies;
	unsigned int num_tallies;
	bool nmi_safe;
	u64 poll_period;

	bool wanted;
	bool active;
	bool has_run;
	bool starved;
	u64 sum;		/* of the tallies, at @settled_at */
	u64 pending_sum;
	u64 settled_at;
	struct list_head group;	/* a ring with no head */
	struct list_head node;	/* in the die's list, while active */
	struct list_head edit_node;
};

/*
 * Touches no register. Returns -ENODEV if the span has no live box for the
 * event, or one that is broken.
 */
int pmubox_meter_open(struct pmubox_meter *meter,
		      const struct pmubox_span *span,
		      const struct pmubox_encoding *encoding,
		      struct pmubox_reason *why);
void pmubox_meter_close(struct pmubox_meter *meter);

/* Inside the die. Takes in what the meter and its group have counted. */
void pmubox_meter_settle(struct pmubox_meter *meter, u64 horizon);
void pmubox_settle_die(struct pmubox_die *die);
void pmubox_meter_begin(struct pmubox_meter *meter);

/*
 * From any context on the die's CPUs. Returns the time of the reading; pass
 * that as @fresh for the group's other members, which were read along with it.
 */
u64 pmubox_meter_read(struct pmubox_meter *meter, u64 fresh);

/*
 * transaction.c. Adding and removing only edit the wanted set. The difference
 * is committed when the last open transaction of this CPU ends, whichever PMU
 * it belongs to. Interrupts are off throughout.
 */
void pmubox_transaction_begin(void);
void pmubox_transaction_end(void);
bool pmubox_meter_add(struct pmubox_meter *meter, struct pmubox_meter *leader);
void pmubox_meter_remove(struct pmubox_meter *meter);

/* starve.c. Inside the die, after @tally found no room. */
void pmubox_check_starvation(struct pmubox_meter *meter,
			     struct pmubox_tally *tally);

#endif
