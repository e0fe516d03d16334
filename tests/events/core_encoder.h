/* SPDX-License-Identifier: GPL-2.0 */
/* The core PMU's own encoder, compiled for the host. */
#ifndef EVENTS_CORE_ENCODER_H
#define EVENTS_CORE_ENCODER_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/encode.h"
#include "core/intel.h"
#include "core/models.h"

/* A model number that no CPU has. */
#define UNKNOWN_MODEL 0xfe

struct encoded {
	int error;
	struct core_request request;
	struct pmubox_reason why;
};

/* What the driver makes of @config on a hybrid CPU's core, with ten general counters. */
struct encoded encode_on_core(unsigned int family, unsigned int model, u32 core_type,
			      u64 config);
/* The same on a CPU that is not hybrid, with eight. */
struct encoded encode_on(unsigned int family, unsigned int model, u64 config);

#endif
