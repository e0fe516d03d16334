// SPDX-License-Identifier: GPL-2.0
#include "lib/layout.h"
#include "lib/reason.h"
#include "lib/request.h"
#include "lib/schedule.h"

#define EVENT_CODE	0xffULL
#define BOTH_SCHEDULERS	BIT_ULL(0)

static u64 free_running_counter(const struct pmubox_type *type, u64 config)
{
	unsigned int i, counter = pmubox_controlled_counters(type);
	const struct pmubox_free_running *row;

	for (row = type->free_running; row && row->count; row++) {
		for (i = 0; i < row->count; i++, counter++) {
			if (config == row->config + (u64)i * row->config_step)
				return BIT_ULL(counter);
		}
	}
	return 0;
}

static u64 with_defaults(const struct pmubox_type *type, u64 config, const u64 words[3])
{
	const struct pmubox_default *rule;

	for (rule = type->defaults; rule && rule->set; rule++) {
		if (!((config | (words[0] & type->enable)) & rule->unless) &&
		    (!rule->if_config1 || (words[1] & rule->if_config1)))
			config = (config & ~rule->clear) | rule->set;
	}
	return config;
}

/* Adds a request for a general counter. @config replaces the first of @words. */
static int add_general(const struct pmubox_type *type, u64 config, const u64 words[3],
		       struct pmubox_encoding *encoding, struct pmubox_reason *why)
{
	struct pmubox_request *request = &encoding->requests[encoding->count++];
	u64 unknown = config & ~(type->event_mask | type->counter_field);
	const struct pmubox_filter *rule;

	if (unknown)
		return pmubox_because(why, -EINVAL,
				      "this unit has no config bits %#llx; use the fields in format/",
				      unknown);
	if ((config & EVENT_CODE) == EVENT_CODE && !type->counter_field && !type->plain_ff)
		return pmubox_because(why, -EINVAL,
				      "config %#llx names a fixed or free-running counter that this unit lacks; see events/",
				      config);

	config = with_defaults(type, config, words);
	*request = (struct pmubox_request) { .counters = pmubox_allowed_counters(type, config) };
	if (type->counter_field) {
		u64 counter = pmubox_field_value(config, type->counter_field);

		if (counter >= type->num_counters ||
		    !(request->counters & BIT_ULL(counter)))
			return pmubox_because(why, -EINVAL,
					      "this unit has no counter %llu for the event; see events/",
					      counter);
		request->counters = BIT_ULL(counter);
	}

	if (type->selector_bits)
		request->control = pmubox_field_value(config, type->event_mask) |
				   PMUBOX_PACKED_ENABLE;
	else
		request->control = (config & type->event_mask) | type->enable;

	/* PCM gives a box's filter to all of its events, used or not. */
	for (rule = type->filters; rule && rule->fields; rule++) {
		if ((config & rule->mask) == rule->match)
			request->fields |= rule->fields;
	}
	request->filter = words[1] & request->fields;
	if (request->fields && !type->two_schedulers)
		request->filter2 = words[2];
	return 0;
}

static int encode_sum(const struct pmubox_type *type, u64 event, const u64 words[3],
		      struct pmubox_encoding *encoding, struct pmubox_reason *why)
{
	u64 sum = pmubox_field_value(event, type->sum_field);
	const struct pmubox_addend *addend;

	for (addend = type->addends; addend && addend->sum; addend++) {
		if (addend->sum == sum &&
		    add_general(type, (event & ~type->sum_field) | addend->config, words,
				encoding, why))
			return -EINVAL;
	}
	if (!encoding->count)
		return pmubox_because(why, -EINVAL, "this unit has no sum %llu; see events/", sum);
	return 0;
}

static int check_other_words(const struct pmubox_type *type,
			     const u64 config[3], struct pmubox_reason *why)
{
	u64 unknown = config[1] & ~(type->ignored_config1 | pmubox_filter_bits(type, false));

	if (unknown)
		return pmubox_because(why, -EINVAL,
				      "this unit has no config1 bits %#llx; use the fields in format/",
				      unknown);

	unknown = config[2] & ~(type->two_schedulers ? BOTH_SCHEDULERS :
						       pmubox_filter_bits(type, true));
	if (unknown)
		return pmubox_because(why, -EINVAL,
				      "this unit has no config2 bits %#llx; use the fields in format/",
				      unknown);
	return 0;
}

int pmubox_encode(const struct pmubox_type *type, const u64 config[3],
		  struct pmubox_encoding *encoding, struct pmubox_reason *why)
{
	u64 event = config[0] & ~(type->ignored_config | type->enable);
	bool both = type->two_schedulers && (config[2] & BOTH_SCHEDULERS);
	struct pmubox_request request = {};

	encoding->count = 0;
	if ((config[1] | config[2]) && check_other_words(type, config, why))
		return -EINVAL;

	if (both && (event & EVENT_CODE) >= EVENT_CODE - 1)
		return pmubox_because(why, -EINVAL,
				      "event %#llx has no twin on the other scheduler; leave out both_sch",
				      event & EVENT_CODE);
	if (both)
		return add_general(type, event, config, encoding, why) ?:
		       add_general(type, event + 1, config, encoding, why);
	if (event & type->sum_field)
		return encode_sum(type, event, config, encoding, why);

	if (type->fixed_ctr_bits && event == PMUBOX_FIXED_CONFIG) {
		request.control = type->fixed_enable;
		request.counters = BIT_ULL(type->num_counters);
	} else {
		request.counters = free_running_counter(type, event);
	}
	if (request.counters) {
		encoding->requests[encoding->count++] = request;
		return 0;
	}
	if (!type->num_counters)
		return pmubox_because(why, -EINVAL,
				      "config %#llx names none of this unit's fixed or free-running counters; see events/",
				      config[0]);
	return add_general(type, event, config, encoding, why);
}
EXPORT_SYMBOL_GPL(pmubox_encode);

bool pmubox_trial_add(struct pmubox_trial *trial,
		      const struct pmubox_request *request)
{
	unsigned int i;

	for (i = 0; i < trial->count; i++) {
		if (pmubox_same_request(trial->requests[i], request))
			return true;
		if (!pmubox_filters_agree(trial->requests[i], request))
			return false;
	}
	if (trial->count == PMUBOX_MAX_COUNTERS)
		return false;
	trial->requests[trial->count++] = request;
	return true;
}

bool pmubox_trial_fits(const struct pmubox_trial *trial, u64 usable)
{
	u64 allowed[PMUBOX_MAX_COUNTERS];
	s8 counter[PMUBOX_MAX_COUNTERS];
	unsigned int i;

	for (i = 0; i < trial->count; i++) {
		allowed[i] = trial->requests[i]->counters & usable;
		counter[i] = PMUBOX_NO_COUNTER;
	}
	return pmubox_schedule(allowed, counter, trial->count) == trial->count;
}
