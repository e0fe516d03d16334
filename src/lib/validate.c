// SPDX-License-Identifier: GPL-2.0
/*
 * Whether a descriptor makes sense. Descriptors come from firmware and from
 * users, and nothing else checks them. No kernel state is used here.
 */
#include "lib/layout.h"
#include "lib/names.h"
#include "lib/ops.h"
#include "lib/scope.h"
#include "lib/validate.h"

static bool is_one_run(u64 mask)
{
	return !((mask + (mask & -mask)) & mask);
}

static int check_width(const struct pmubox_type *type, const char *field,
		       unsigned int bits, struct pmubox_reason *why)
{
	if (!bits || bits > 64)
		return invalid(why, "%s: a counter has 1 to 64 bits, not %u",
			       field, bits);
	if (!pmubox_can_poll(type, bits))
		return invalid(why, "%s: at a max_rate of %llu, %u bits wrap too fast to poll",
			       field, pmubox_max_rate(type, bits), bits);
	return 0;
}

static int check_counters(const struct pmubox_type *type,
			  struct pmubox_reason *why)
{
	unsigned int total = pmubox_controlled_counters(type);
	const struct pmubox_free_running *row;

	if (type->num_counters &&
	    check_width(type, "perf_ctr_bits", type->perf_ctr_bits, why))
		return -EINVAL;
	if (type->fixed_ctr_bits &&
	    check_width(type, "fixed_ctr_bits", type->fixed_ctr_bits, why))
		return -EINVAL;
	if (type->fixed_ctr_bits && !type->fixed_enable)
		return invalid(why, "fixed_enable: a fixed counter needs a value that starts it");

	for (row = type->free_running; row && row->count; row++) {
		if (check_width(type, "free_running", row->bits, why))
			return -EINVAL;
		if (row->count > 1 && !row->config_step)
			return invalid(why, "free_running: a row of counters needs a config_step");
		total += row->count;
	}
	if (!total || total > PMUBOX_MAX_COUNTERS)
		return invalid(why, "num_counters: a box has 1 to %u counters of all kinds, not %u",
			       PMUBOX_MAX_COUNTERS, total);
	return 0;
}

static int check_controls(const struct pmubox_type *type,
			  struct pmubox_reason *why)
{
	u64 mask = type->event_mask;

	if (type->num_counters && !mask)
		return invalid(why,
			       "event_mask: general counters need config bits that select their event");
	if (type->enable & mask)
		return invalid(why, "enable: overlaps event_mask");
	if (type->ignored_config & (mask | type->counter_field))
		return invalid(why, "ignored_config: overlaps event_mask or counter_field");
	if ((type->counter_field & mask) || !is_one_run(type->counter_field))
		return invalid(why, "counter_field: must be adjacent bits outside event_mask");
	if (type->two_schedulers &&
	    ((mask & 0xff) != 0xff || type->num_counters < 2 ||
	     type->counter_field))
		return invalid(why,
			       "two_schedulers: needs an event code in bits 0-7 and two free counters");
	if (type->box_reset && !type->box_freeze)
		return invalid(why, "box_reset: goes together with box_freeze");
	if (type->box_always &&
	    (!type->box_freeze || (type->box_always & (type->box_freeze | type->box_reset))))
		return invalid(why,
			       "box_always: needs box_freeze, and none of its or box_reset's bits");
	if (type->write_twice && !type->enable)
		return invalid(why, "write_twice: needs enable bits to leave out");
	if (type->saturates && type->read_only_counters)
		return invalid(why, "saturates: counters that are read-only cannot be rewound");
	if (!type->global_ctl != !type->global_enable)
		return invalid(why, "global_ctl: goes together with global_enable");
	if (type->global_ctl && type->scope != PMUBOX_SCOPE_DIE)
		return invalid(why, "global_ctl: needs the scope die");

	if (!type->selector_bits)
		return 0;
	if (!type->num_counters ||
	    type->selector_bits * type->num_counters > 64 ||
	    type->selector_bits > 32)
		return invalid(why,
			       "selector_bits: %u selectors of %u bits do not make one register",
			       type->num_counters, type->selector_bits);
	if (mask != pmubox_mask(type->selector_bits) * (mask & -mask) ||
	    hweight64(mask) != type->selector_bits)
		return invalid(why, "event_mask: must be selector_bits adjacent bits");
	if (type->enable)
		return invalid(why, "enable: packed selectors use enable_reg instead");
	return 0;
}

static int check_cpuid(const struct pmubox_type *type, struct pmubox_reason *why)
{
	if (!type->cpuid_leaf && !type->cpuid_counters && !type->cpuid_boxes)
		return 0;
	if (!type->cpuid_leaf || type->ops != &pmubox_msr_ops || !type->num_counters ||
	    type->msr_offsets)
		return invalid(why,
			       "cpuid_leaf: needs a leaf, msr access and general counters, and no msr_offsets");
	if (!type->cpuid_counters || !is_one_run(type->cpuid_counters) ||
	    (type->cpuid_counters & type->cpuid_boxes))
		return invalid(why, "cpuid_counters: must be adjacent bits outside cpuid_boxes");
	return 0;
}

static int check_sums(const struct pmubox_type *type, struct pmubox_reason *why)
{
	const struct pmubox_addend *addend, *other;
	u64 used = type->event_mask | type->enable | type->counter_field | type->ignored_config;
	u64 field = type->sum_field;
	unsigned int count;

	if (!is_one_run(field) || (field & used))
		return invalid(why, "sum_field: must be adjacent bits that have no other use");
	for (addend = type->addends; addend && addend->sum; addend++) {
		if (!field || addend->sum > pmubox_field_value(field, field))
			return invalid(why, "addends: sum %u does not fit in sum_field",
				       addend->sum);
		if (addend->config & ~(type->event_mask | type->counter_field))
			return invalid(why, "addends: %#llx has bits outside event_mask",
				       addend->config);
		for (count = 0, other = type->addends; other <= addend; other++)
			count += other->sum == addend->sum;
		if (count > PMUBOX_MAX_ADDENDS)
			return invalid(why, "addends: sum %u has more than the limit of %u",
				       addend->sum, PMUBOX_MAX_ADDENDS);
	}
	return 0;
}

static int check_defaults(const struct pmubox_type *type, struct pmubox_reason *why)
{
	const struct pmubox_default *rule;

	for (rule = type->defaults; rule && rule->set; rule++) {
		if (((rule->unless & ~type->enable) | rule->clear | rule->set) & ~type->event_mask)
			return invalid(why,
				       "defaults: the rule for %#llx has bits outside event_mask",
				       rule->set);
		if (rule->if_config1 & ~pmubox_filter_bits(type, false))
			return invalid(why,
				       "defaults: the rule for %#llx has config1 bits outside shared_regs",
				       rule->set);
	}
	return 0;
}

static int check_constraints(const struct pmubox_type *type,
			     struct pmubox_reason *why)
{
	u64 missing = ~pmubox_general_counters(type);
	const struct pmubox_constraint *rule;

	if (type->unconstrained & missing)
		return invalid(why, "unconstrained: names a counter that the box lacks");
	for (rule = type->constraints; rule && rule->counters; rule++) {
		if (rule->first > rule->last || (rule->first & ~rule->mask))
			return invalid(why,
				       "constraints: the rule for %#llx to %#llx matches no event",
				       rule->first, rule->last);
		if (!(rule->counters & ~missing))
			return invalid(why,
				       "constraints: the rule for %#llx allows no counter that the box has",
				       rule->first);
	}
	return 0;
}

static int check_filters(const struct pmubox_type *type,
			 struct pmubox_reason *why)
{
	const struct pmubox_filter *rule;
	unsigned int i;
	u64 fields, taken[2] = {};

	for (i = 0; i < PMUBOX_MAX_SHARED_REGS; i++) {
		const struct pmubox_shared_reg *reg = &type->shared_regs[i];

		if (reg->shift + reg->bits > 64 ||
		    (taken[reg->config2] & pmubox_shared_fields(reg, reg->config2)))
			return invalid(why,
				       "shared_regs: each takes its own part of config1's 64 bits");
		taken[reg->config2] |= pmubox_shared_fields(reg, reg->config2);
		if (type->filter_elsewhere &&
		    (type->ops != &pmubox_pci_ops || reg->offset % type->ops->dword ||
		     reg->offset > type->ops->limit - sizeof(u64)))
			return invalid(why,
				       "filter_elsewhere: needs pci access, and aligned offsets in configuration space");
	}
	fields = taken[0];
	if (taken[1] && type->two_schedulers)
		return invalid(why, "shared_regs: config2 is taken by two_schedulers");
	for (rule = type->filters; rule && rule->fields; rule++) {
		if (rule->match & ~rule->mask)
			return invalid(why, "filters: the rule for %#llx matches no event",
				       rule->match);
		if (rule->fields & ~fields)
			return invalid(why, "filters: no shared register takes config1 bits %#llx",
				       rule->fields & ~fields);
	}
	return 0;
}

static int check_register_list(const struct pmubox_type *type,
			       const struct pmubox_register *list,
			       unsigned int count, struct pmubox_reason *why)
{
	const struct pmubox_register *reg, *other;
	u64 limit = type->ops->limit;

	if (type->ops == &pmubox_mmio_ops)
		limit = type->window ?: PMUBOX_MAX_WINDOW;

	for (reg = list; reg < list + count; reg++) {
		if (reg->offset + reg->size > limit)
			return invalid(why,
				       "%s: the register at %#llx lies outside the box, which ends at %#llx",
				       reg->field, reg->offset, limit);
		if (reg->offset & (type->ops->dword - 1))
			return invalid(why, "%s: the register at %#llx is not aligned",
				       reg->field, reg->offset);
		for (other = list; other < reg; other++) {
			if (reg->offset < other->offset + other->size &&
			    other->offset < reg->offset + reg->size)
				return invalid(why,
					       "%s: the register at %#llx overlaps %s at %#llx",
					       reg->field, reg->offset,
					       other->field, other->offset);
		}
	}
	return 0;
}

int pmubox_check_registers(const struct pmubox_type *type, u32 box_id,
			   struct pmubox_reason *why)
{
	const struct pmubox_free_running *row;
	struct pmubox_register *list;
	int err;

	for (row = type->free_running; row && row->count; row++) {
		if (row->box_offsets && box_id >= type->num_boxes)
			return invalid(why, "free_running: box_offsets has no entry for box %u",
				       box_id);
	}

	list = kcalloc(PMUBOX_MAX_REGISTERS, sizeof(*list), GFP_KERNEL);
	if (!list)
		return pmubox_because(why, -ENOMEM, "out of memory");
	err = check_register_list(type, list,
				  pmubox_list_registers(type, box_id, list),
				  why);
	kfree(list);
	return err;
}

int pmubox_check_type(const struct pmubox_type *type, struct pmubox_reason *why)
{
	if (!type->ops)
		return invalid(why, "ops: there is no access method");
	if (type->scope >= PMUBOX_NUM_SCOPES)
		return invalid(why, "scope: there is no scope %u", type->scope);
	if (!type->num_boxes || type->num_boxes > PMUBOX_MAX_BOXES)
		return invalid(why, "num_boxes: a die has 1 to %u boxes, not %u",
			       PMUBOX_MAX_BOXES, type->num_boxes);
	if (type->window > PMUBOX_MAX_WINDOW)
		return invalid(why, "window: is larger than %#x",
			       PMUBOX_MAX_WINDOW);

	return pmubox_check_names(type, why) ?:
	       check_counters(type, why) ?:
	       check_controls(type, why) ?:
	       check_cpuid(type, why) ?:
	       check_sums(type, why) ?:
	       check_defaults(type, why) ?:
	       check_constraints(type, why) ?:
	       check_filters(type, why) ?:
	       pmubox_check_registers(type, 0, why);
}
EXPORT_SYMBOL_GPL(pmubox_check_type);
