// SPDX-License-Identifier: GPL-2.0
#include "lib/layout.h"
#include "lib/ops.h"
#include "lib/reason.h"

unsigned int pmubox_total_counters(const struct pmubox_type *type)
{
	unsigned int total = pmubox_controlled_counters(type);
	const struct pmubox_free_running *row;

	for (row = type->free_running; row && row->count; row++)
		total += row->count;
	return total;
}

/* An MSR holds 64 bits in one address. */
static unsigned int register_size(const struct pmubox_type *type, bool wide)
{
	return type->ops->dword << (wide && type->ops->dword > 1);
}

static u64 step_or_default(const struct pmubox_type *type, u32 step, bool wide)
{
	return step ?: register_size(type, wide) << type->pair_ctr_ctl;
}

static struct pmubox_layout general_layout(const struct pmubox_type *type,
					   unsigned int counter)
{
	struct pmubox_layout layout = {
		.ctr = type->perf_ctr +
		       counter * step_or_default(type, type->ctr_step, true),
		.ctl = type->event_ctl,
		.bits = type->perf_ctr_bits,
		.has_ctl = true,
	};

	if (type->selector_bits) {
		layout.wide_ctl = type->selector_bits * type->num_counters > 32;
	} else {
		layout.wide_ctl = (type->event_mask | type->enable) >> 32;
		layout.ctl += counter *
			      step_or_default(type, type->ctl_step, false);
	}
	return layout;
}

struct pmubox_layout pmubox_counter_layout(const struct pmubox_type *type,
					   u32 box_id, unsigned int counter)
{
	const struct pmubox_free_running *row = type->free_running;

	if (counter < type->num_counters)
		return general_layout(type, counter);

	if (counter < pmubox_controlled_counters(type)) {
		bool absent = type->single_fixed && box_id;

		return (struct pmubox_layout) {
			.ctr = type->fixed_ctr,
			.ctl = type->fixed_ctl,
			.bits = type->fixed_ctr_bits,
			.has_ctl = !absent,
			.absent = absent,
		};
	}

	counter -= pmubox_controlled_counters(type);
	for (; counter >= row->count; row++)
		counter -= row->count;
	return (struct pmubox_layout) {
		.ctr = row->offset + (u64)counter * row->step +
		       (row->box_offsets ? row->box_offsets[box_id] :
					   (u64)box_id * row->box_step),
		.bits = row->bits,
	};
}
EXPORT_SYMBOL_GPL(pmubox_counter_layout);

/* A guess at the step between boxes would count one box twice, and miss another. */
int pmubox_count_boxes(const struct pmubox_type *type, u64 regs, unsigned int *boxes,
		       unsigned int *counters, struct pmubox_reason *why)
{
	u64 total = pmubox_field_value(regs, type->cpuid_counters);

	*boxes = type->cpuid_boxes ? hweight64(regs & type->cpuid_boxes) : type->num_boxes;
	*counters = *boxes ? min_t(u64, total, U32_MAX) / *boxes : 0;
	if (*boxes > type->num_boxes)
		return pmubox_because(why, -ENODEV, "CPUID gives %u boxes, and the most is %u",
				      *boxes, type->num_boxes);
	if (*boxes && (!total || total != (u64)*counters * *boxes))
		return pmubox_because(why, -ENODEV,
				      "CPUID gives %llu counters for %u boxes, so nothing says where each box is",
				      total, *boxes);
	return 0;
}

u64 pmubox_box_length(const struct pmubox_type *type, unsigned int counters)
{
	return counters * step_or_default(type, type->ctl_step, false);
}

static struct pmubox_register describe(const struct pmubox_type *type,
				       const char *field, u64 offset, bool wide)
{
	return (struct pmubox_register) {
		field, offset, register_size(type, wide)
	};
}

unsigned int pmubox_list_registers(const struct pmubox_type *type, u32 box_id,
				   struct pmubox_register *list)
{
	unsigned int i, total = pmubox_total_counters(type);
	struct pmubox_register *next = list;

	for (i = 0; i < total; i++) {
		struct pmubox_layout at = pmubox_counter_layout(type, box_id, i);
		const char *ctr = "free_running", *ctl = NULL;

		if (at.absent)
			continue;
		if (i < type->num_counters) {
			ctr = "perf_ctr";
			if (!i || !type->selector_bits)
				ctl = "event_ctl";
		} else if (at.has_ctl) {
			ctr = "fixed_ctr";
			ctl = "fixed_ctl";
		}
		*next++ = describe(type, ctr, at.ctr, at.bits > 32);
		if (ctl)
			*next++ = describe(type, ctl, at.ctl, at.wide_ctl);
	}

	if (type->box_freeze)
		*next++ = describe(type, "box_ctl", type->box_ctl, false);
	if (type->selector_bits)
		*next++ = describe(type, "enable_reg", type->enable_reg,
				   type->num_counters > 32);
	for (i = 0; i < PMUBOX_MAX_SHARED_REGS; i++) {
		const struct pmubox_shared_reg *reg = &type->shared_regs[i];

		if (reg->bits && !type->filter_elsewhere)
			*next++ = describe(type, "shared_regs", reg->offset,
					   reg->bits > 32);
	}
	return next - list;
}
