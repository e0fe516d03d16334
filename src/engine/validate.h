/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of pmubox_check_type(). */
#ifndef PMUBOX_VALIDATE_H
#define PMUBOX_VALIDATE_H

#include <linux/bitops.h>

#include "engine/reason.h"

#define invalid(why, ...) pmubox_because(why, -EINVAL, __VA_ARGS__)

/* All that becomes the name or the text of a file in sysfs. */
int pmubox_check_names(const struct pmubox_type *type,
		       struct pmubox_reason *why);

/* Free-running counters lie elsewhere for each box id. */
int pmubox_check_registers(const struct pmubox_type *type, u32 box_id,
			   struct pmubox_reason *why);

#endif
