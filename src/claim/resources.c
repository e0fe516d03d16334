// SPDX-License-Identifier: GPL-2.0
/* Checking a list of resources, which needs no PMU and changes nothing. */
#include <linux/string.h>

#include "claim/resources.h"
#include "engine/log.h"
#include "lib/reason.h"

static int add_block(struct pmubox_needs *needs, u32 first, u32 last,
		     struct pmubox_reason *why)
{
	u64 range;

	if (first > last)
		return pmubox_because(why, -EINVAL, "the range %u-%u is reversed",
				      first, last);
	if (last >= PMUBOX_MAX_COUNTERS)
		return pmubox_because(why, -ERANGE, "there is no counter %u",
				      last);

	range = GENMASK_ULL(last, first);
	if (needs->counters & range)
		return pmubox_because(why, -EINVAL, "counter %u is named twice",
				      (u32)__ffs64(needs->counters & range));
	needs->counters |= range;
	return 0;
}

static int add_overflow(struct pmubox_needs *needs, pmubox_overflow_fn handler,
			struct pmubox_reason *why)
{
	if (!handler || needs->overflow)
		return pmubox_because(why, -EINVAL,
				      "the overflow handler is NULL, or not the only one");
	needs->overflow = handler;
	return 0;
}

static int add_buffer(struct pmubox_needs *needs,
		      const struct pmubox_resource *resource,
		      struct pmubox_reason *why)
{
	const u32 least = sizeof(struct pmubox_buffer_entry);
	u32 size = resource->buffer.entry_size ?: least;
	u32 threshold = resource->buffer.threshold;

	if (!resource->buffer.handler || needs->drain)
		return pmubox_because(why, -EINVAL,
				      "the event buffer has no handler, or is not the only one");
	if (size < least || size % sizeof(u64))
		return pmubox_because(why, -EINVAL,
				      "the entry size must be 0, or a multiple of 8 from %u",
				      least);
	if (!threshold)
		return pmubox_because(why, -EINVAL, "the event buffer's threshold is 0");
	if (threshold > PMUBOX_MAX_BUFFER / size)
		return pmubox_because(why, -E2BIG, "an event buffer holds at most %u bytes",
				      PMUBOX_MAX_BUFFER);

	needs->drain = resource->buffer.handler;
	needs->entry_size = size;
	needs->threshold = threshold;
	return 0;
}

static int add_tag(struct pmubox_needs *needs, const char *tag,
		   struct pmubox_reason *why)
{
	if (needs->tag[0])
		return pmubox_because(why, -EINVAL, "there are two tags");
	if (tag)
		pmubox_copy_name(needs->tag, tag, PMUBOX_TAG_SIZE);
	if (!needs->tag[0] || strncmp(needs->tag, tag, PMUBOX_TAG_SIZE))
		return pmubox_because(why, -EINVAL,
				      "a tag has 1 to %u bytes and no control characters",
				      PMUBOX_TAG_SIZE - 1);
	return 0;
}

static int add_resource(struct pmubox_needs *needs,
			const struct pmubox_resource *resource,
			struct pmubox_reason *why)
{
	if (resource->flags)
		return pmubox_because(why, -EINVAL, "a resource's flags must be 0");

	switch (resource->type) {
	case PMUBOX_RESOURCE_COUNTER:
		return add_block(needs, resource->counter, resource->counter,
				 why);
	case PMUBOX_RESOURCE_RANGE:
		return add_block(needs, resource->range.first,
				 resource->range.last, why);
	case PMUBOX_RESOURCE_EXTENDED:
		return pmubox_because(why, -EOPNOTSUPP,
				      "extended counter configuration cannot be claimed");
	case PMUBOX_RESOURCE_OVERFLOW:
		return add_overflow(needs, resource->overflow, why);
	case PMUBOX_RESOURCE_BUFFER:
		return add_buffer(needs, resource, why);
	case PMUBOX_RESOURCE_TAG:
		return add_tag(needs, resource->tag, why);
	}
	return pmubox_because(why, -EINVAL, "there is no resource of type %u",
			      resource->type);
}

int pmubox_check_count(bool has_list, unsigned int count,
		       struct pmubox_reason *why)
{
	if (has_list && !count)
		return pmubox_because(why, -EINVAL,
				      "the list of resources is empty; give none to claim the whole PMU");
	if (!has_list && count)
		return pmubox_because(why, -EINVAL, "there is a number of resources, but no list");
	if (count > PMUBOX_MAX_RESOURCES)
		return pmubox_because(why, -E2BIG, "a list has at most %u resources",
				      PMUBOX_MAX_RESOURCES);
	return 0;
}

int pmubox_check_resources(const struct pmubox_resource *list,
			   unsigned int count, struct pmubox_needs *needs,
			   struct pmubox_reason *why)
{
	int err = pmubox_check_count(list, count, why);
	unsigned int i;

	memset(needs, 0, sizeof(*needs));
	for (i = 0; !err && i < count; i++)
		err = add_resource(needs, &list[i], why);
	return err;
}
