// SPDX-License-Identifier: GPL-2.0
/* From a perf_event_attr to a request. */
#include "compat/perf.h"
#include "core/encode.h"
#include "lib/reason.h"
#include "lib/schedule.h"

/* What a fixed counter has no bits for. */
#define GENERAL_ONLY	(PMUBOX_CORE_EDGE | PMUBOX_CORE_PC | PMUBOX_CORE_INV | \
			 PMUBOX_CORE_CMASK | PMUBOX_CORE_COUNTER_MASK)

#define DRIVERS_BITS	(CORE_SELECT_USR | CORE_SELECT_OS | CORE_SELECT_INT | CORE_SELECT_ENABLE)
#define EVEN_COUNTERS	(0x5555 & CORE_GENERAL_MASK)

static int check_attr(const struct core_hardware *hw,
		      const struct perf_event_attr *attr,
		      struct pmubox_reason *why)
{
	if (attr->config & DRIVERS_BITS)
		return pmubox_because(why, -EINVAL,
				      "config sets usr, os, int or en; leave those bits to the driver and use :u or :k");
	if (pmubox_later_configs(attr))
		return pmubox_because(why, -EINVAL,
				      "no field lies beyond config2; clear the later words");
	if (attr->exclude_host || attr->exclude_idle)
		return pmubox_because(why, -EINVAL,
				      "the host and the idle task cannot be excluded; drop :G and :I");
	if (attr->precise_ip || attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
		return pmubox_because(why, -EOPNOTSUPP,
				      "there are no precise samples or branch records; use the cpu PMU for :p and -b");
	if (pmubox_wants_sigtrap(attr))
		return pmubox_because(why, -EOPNOTSUPP,
				      "a module cannot deliver sigtrap; use notify");
	if (attr->config & PMUBOX_CORE_ANY && !hw->any_thread)
		return pmubox_because(why, -EINVAL,
				      "this CPU does not support any=1; count on each thread and add");
	if (attr->config & PMUBOX_CORE_PC & ~hw->type.event_mask)
		return pmubox_because(why, -EINVAL,
				      "this CPU has no pin control; clear bit 19 of config");
	if (hw->merge_event && (attr->config & hw->event_field) == hw->merge_event)
		return pmubox_because(why, -EINVAL,
				      "the Merge event counts nothing; the driver adds it to the event that needs it");
	return 0;
}

/* Such an event would count by whatever its MSR happens to hold. */
static int check_extra_msr(const struct core_model *model, u64 config,
			   struct pmubox_reason *why)
{
	unsigned int event = FIELD_GET(PMUBOX_CORE_EVENT, config);
	unsigned int umask = FIELD_GET(PMUBOX_CORE_UMASK, config);
	const u16 *code;

	for (code = model->extra_msr; code && *code; code++)
		if (*code == CORE_CODE(event, umask))
			return pmubox_because(why, -EOPNOTSUPP,
					      "event=%#x,umask=%#x needs an extra MSR%s; use the cpu PMU for it",
					      event, umask,
					      model->name ? "" : " on some cores");
	return 0;
}

static struct core_period_rule period_rule(const struct core_model *model,
					   u64 config)
{
	const struct core_period_rule *rule = model->periods;

	if (!rule)
		return (struct core_period_rule) { .least = CORE_MIN_PERIOD };
	while (rule->code && rule->code != (config & CORE_CODE_MASK))
		rule++;
	return *rule;
}

/* Event 0 stands for the fixed counters, which its unit mask counts from 1. */
static int choose_fixed(const struct core_hardware *hw, u64 config,
			u64 *counters, struct pmubox_reason *why)
{
	unsigned int umask = FIELD_GET(PMUBOX_CORE_UMASK, config);

	*counters = 0;
	if (umask >= 1 && umask <= CORE_MAX_FIXED)
		*counters = hw->counters & BIT_ULL(CORE_FIXED + umask - 1);
	if (!*counters)
		return pmubox_because(why, -EINVAL,
				      "event=0,umask=%#x is no fixed counter of this CPU; see events/fixed_*",
				      umask);
	if (config & GENERAL_ONLY)
		return pmubox_because(why, -EINVAL,
				      "a fixed counter takes no edge, pc, inv, cmask or counter_mask; use events/arch_*");
	return 0;
}

/* The fixed counter that counts just what @config would on a general one. */
static u64 fixed_equivalent(u64 config)
{
	switch (config & (CORE_CODE_MASK | GENERAL_ONLY)) {
	case CORE_CODE(0xc0, 0x00):
		return BIT_ULL(CORE_FIXED);
	case CORE_CODE(0x3c, 0x00):
		return BIT_ULL(CORE_FIXED + 1);
	default:
		return 0;
	}
}

static bool needs_pair(const struct core_hardware *hw, u64 config)
{
	return hw->merge_event && (config & hw->event_field) == hw->wide_event;
}

static int choose_counters(const struct core_hardware *hw, u64 config,
			   u64 *counters, struct pmubox_reason *why)
{
	u64 asked = (config & hw->counter_field) >> __ffs64(hw->counter_field);
	u64 allowed;

	if (hw->fixed_codes && !(config & hw->event_field))
		return choose_fixed(hw, config, counters, why);

	if (asked & ~hw->counters)
		return pmubox_because(why, -EINVAL,
				      "counter_mask=%#llx names a counter that this CPU lacks; it has %#llx",
				      asked, hw->counters & CORE_GENERAL_MASK);

	allowed = pmubox_allowed_counters(&hw->type, config) |
		  fixed_equivalent(config);
	allowed &= hw->counters;
	if (needs_pair(hw, config))
		allowed &= EVEN_COUNTERS & (hw->counters >> 1);
	*counters = asked ? asked & allowed : allowed;
	if (!*counters)
		return pmubox_because(why, -EINVAL,
				      "this event runs only on counters %#llx; change counter_mask",
				      allowed);
	return 0;
}

static const char *contradiction(const struct core_request *request,
				 const struct perf_event_attr *attr)
{
	if (!attr->sample_period &&
	    (request->notify || request->switch_after || request->random_mask ||
	     request->record || request->reset))
		return "notify, switch_after, random_mask, record and reset need a sample period";
	if (attr->freq && (request->random_mask || request->long_period))
		return "random_mask and long_period need a fixed period; use -c or period=, not -F";
	if (request->random_seed && !request->random_mask)
		return "random_seed does nothing alone; add random_mask";
	if (request->long_period && !request->notify)
		return "long_period is the period after a pause; add notify";
	if (request->notify && attr->inherit)
		return "an inherited event cannot be restarted; drop notify or inherit";
	if (request->record && !(attr->sample_type & PERF_SAMPLE_RAW))
		return "record needs PERF_SAMPLE_RAW; add it, with perf record -R";
	return NULL;
}

int core_encode(const struct core_hardware *hw,
		const struct perf_event_attr *attr,
		struct core_request *request, struct pmubox_reason *why)
{
	u64 config = attr->config;
	u64 config1 = attr->config1;
	u64 config2 = attr->config2;
	const char *fault;
	int error;

	error = check_attr(hw, attr, why) ?:
		check_extra_msr(hw->model, config, why);
	if (error)
		return error;

	*request = (struct core_request) {
		.select = (config & hw->type.event_mask) |
			  (attr->exclude_user ? 0 : CORE_SELECT_USR) |
			  (attr->exclude_kernel ? 0 : CORE_SELECT_OS),
		.pair = needs_pair(hw, config),
		.exclude_guest = attr->exclude_guest,
		.period_rule = period_rule(hw->model, config),
		.notify = FIELD_GET(PMUBOX_CORE_NOTIFY, config),
		.set = FIELD_GET(PMUBOX_CORE_SET, config),
		.switch_after = FIELD_GET(PMUBOX_CORE_SWITCH_AFTER, config),
		.long_period = FIELD_GET(PMUBOX_CORE_LONG_PERIOD, config1),
		.random_mask = FIELD_GET(PMUBOX_CORE_RANDOM_MASK, config1),
		.random_seed = FIELD_GET(PMUBOX_CORE_RANDOM_SEED, config2),
		.record = FIELD_GET(PMUBOX_CORE_RECORD, config2),
		.reset = FIELD_GET(PMUBOX_CORE_RESET, config2),
	};

	fault = contradiction(request, attr);
	if (fault)
		return pmubox_because(why, -EINVAL, "%s", fault);
	return choose_counters(hw, config, &request->counters, why);
}
