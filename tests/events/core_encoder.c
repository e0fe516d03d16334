// SPDX-License-Identifier: GPL-2.0
#include <linux/perf_event.h>

#include "lib/ops.h"
#include "core_encoder.h"

/* The descriptor points to these, and nothing here calls them. */
const struct pmubox_ops pmubox_msr_ops;

struct encoded encode_on_core(unsigned int family, unsigned int model, u32 core_type,
			      u64 config)
{
	const struct core_intel_id id = {
		.family = family,
		.model = model,
		.eax = 0x08300805,
		.ecx = 0xf,
		.edx = 0x8604,
		.core_type = core_type,
		.general = core_type ? 0x3ff : 0,
		.fixed = 0xf,
		.hybrid = core_type,
	};
	const struct perf_event_attr attr = { .config = config };
	struct encoded result = { 0 };
	struct core_hardware hw;

	assert_int_equal(core_describe_intel(&hw, &id, &result.why), 0);
	result.error = core_encode(&hw, &attr, &result.request, &result.why);
	return result;
}

struct encoded encode_on(unsigned int family, unsigned int model, u64 config)
{
	return encode_on_core(family, model, 0, config);
}
