/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a type's registers are. Its counters are numbered: general ones, the
 * fixed one, then free-running ones.
 */
#ifndef PMUBOX_LAYOUT_H
#define PMUBOX_LAYOUT_H

#include "lib/width.h"

/* Offsets have 64 bits, so that an absurd descriptor cannot make them wrap. */
struct pmubox_layout {
	u64 ctr;
	u64 ctl;
	u8 bits;
	bool has_ctl;
	bool wide_ctl;
	bool absent;		/* a fixed counter that only box 0 has */
};

struct pmubox_register {
	const char *field;	/* of the descriptor, for messages */
	u64 offset;
	unsigned int size;
};

/* Two for each counter, a box control, an enable register and the filters. */
#define PMUBOX_MAX_REGISTERS \
	(2 * PMUBOX_MAX_COUNTERS + 2 + PMUBOX_MAX_SHARED_REGS)

static inline u64 pmubox_general_counters(const struct pmubox_type *type)
{
	return pmubox_mask(type->num_counters);
}

static inline unsigned int
pmubox_controlled_counters(const struct pmubox_type *type)
{
	return type->num_counters + !!type->fixed_ctr_bits;
}

/* Of the type's counters that have @bits bits. */
static inline u64 pmubox_max_rate(const struct pmubox_type *type, unsigned int bits)
{
	return type->max_rate ?: bits >= 48 ? PMUBOX_WIDE_RATE : PMUBOX_DEFAULT_RATE;
}

static inline bool pmubox_can_poll(const struct pmubox_type *type, unsigned int bits)
{
	u64 wrap_ns = pmubox_time_for(pmubox_mask(bits), pmubox_max_rate(type, bits));

	return pmubox_poll_period(wrap_ns) >= PMUBOX_MIN_POLL_NS;
}

/* The bits of config1, or of config2, that go to a shared register. */
static inline u64 pmubox_shared_fields(const struct pmubox_shared_reg *reg, bool config2)
{
	return reg->bits && reg->config2 == config2 ? pmubox_mask(reg->bits) << reg->shift : 0;
}

/* The same for all of a type's. */
static inline u64 pmubox_filter_bits(const struct pmubox_type *type, bool config2)
{
	unsigned int i;
	u64 bits = 0;

	for (i = 0; i < PMUBOX_MAX_SHARED_REGS; i++)
		bits |= pmubox_shared_fields(&type->shared_regs[i], config2);
	return bits;
}

/* @field is adjacent bits, and not none. */
static inline u64 pmubox_field_value(u64 word, u64 field)
{
	return (word & field) >> __ffs64(field);
}

unsigned int pmubox_total_counters(const struct pmubox_type *type);
struct pmubox_layout pmubox_counter_layout(const struct pmubox_type *type,
					   u32 box_id, unsigned int counter);

/*
 * What a die's CPUID says of a type with a cpuid_leaf. @regs is ECX << 32 | EBX.
 * Returns 0, or -ENODEV if that makes no sense.
 */
int pmubox_count_boxes(const struct pmubox_type *type, u64 regs, unsigned int *boxes,
		       unsigned int *counters, struct pmubox_reason *why);
/* From one box of so many counters to the next, if nothing lies between. */
u64 pmubox_box_length(const struct pmubox_type *type, unsigned int counters);

/* Fills @list, of PMUBOX_MAX_REGISTERS entries, and returns its length. */
unsigned int pmubox_list_registers(const struct pmubox_type *type, u32 box_id,
				   struct pmubox_register *list);

#endif
