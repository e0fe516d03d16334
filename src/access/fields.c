// SPDX-License-Identifier: GPL-2.0
#include "access/fields.h"
#include "lib/layout.h"
#include "lib/request.h"

struct field {
	u32 reg;
	bool wide;
	u64 bits;
};

static int read_field(const struct pmubox_type *type,
		      const struct pmubox_window *window, struct field field,
		      u64 *value)
{
	if (pmubox_read_or_fail(type->ops, window, field.reg, field.wide, value))
		return -EIO;
	*value = pmubox_field_value(*value, field.bits);
	return 0;
}

static int write_field(const struct pmubox_type *type,
		       const struct pmubox_window *window, struct field field,
		       u64 value)
{
	u64 old, again;

	/* One bad read must not spoil the fields of the other counters. */
	if (pmubox_read_or_fail(type->ops, window, field.reg, field.wide, &old) ||
	    pmubox_read_or_fail(type->ops, window, field.reg, field.wide, &again))
		return -EIO;
	return type->ops->write(window, field.reg, field.wide,
				(old & again & ~field.bits) |
				(value << __ffs64(field.bits) & field.bits));
}

static struct field selector(const struct pmubox_type *type, unsigned int index)
{
	return (struct field) {
		type->event_ctl, type->selector_bits * type->num_counters > 32,
		pmubox_mask(type->selector_bits) << index * type->selector_bits
	};
}

static struct field enable_bit(const struct pmubox_type *type, unsigned int index)
{
	return (struct field) { type->enable_reg, type->num_counters > 32, BIT_ULL(index) };
}

int pmubox_read_packed(const struct pmubox_type *type,
		       const struct pmubox_window *window, unsigned int index,
		       u64 *value)
{
	u64 enabled;

	if (read_field(type, window, enable_bit(type, index), &enabled) ||
	    read_field(type, window, selector(type, index), value))
		return -EIO;
	if (enabled)
		*value |= PMUBOX_PACKED_ENABLE;
	return 0;
}

/* A stopped counter keeps its selector, which nobody looks at. */
int pmubox_write_packed(const struct pmubox_type *type,
			const struct pmubox_window *window, unsigned int index,
			u64 value)
{
	if (value && write_field(type, window, selector(type, index),
				 value & ~PMUBOX_PACKED_ENABLE))
		return -EIO;
	return write_field(type, window, enable_bit(type, index), !!value);
}

int pmubox_read_filter(const struct pmubox_type *type, const struct pmubox_window *window,
		       bool config2, u64 fields, u64 *value)
{
	const struct pmubox_shared_reg *reg = type->shared_regs;
	u64 part;

	for (*value = 0; reg < type->shared_regs + PMUBOX_MAX_SHARED_REGS; reg++) {
		struct field whole = { reg->offset, reg->bits > 32, pmubox_mask(reg->bits) };

		if (!(fields & pmubox_shared_fields(reg, config2)))
			continue;
		if (read_field(type, window, whole, &part))
			return -EIO;
		*value |= part << reg->shift & fields;
	}
	return 0;
}

int pmubox_write_filter(const struct pmubox_type *type, const struct pmubox_window *window,
			bool config2, u64 fields, u64 value)
{
	const struct pmubox_shared_reg *reg = type->shared_regs;

	for (; reg < type->shared_regs + PMUBOX_MAX_SHARED_REGS; reg++) {
		u64 mine = pmubox_shared_fields(reg, config2);

		if ((fields & mine) &&
		    type->ops->write(window, reg->offset, reg->bits > 32,
				     (value & mine) >> reg->shift))
			return -EIO;
	}
	return 0;
}
