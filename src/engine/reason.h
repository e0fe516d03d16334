/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_REASON_H
#define PMUBOX_REASON_H

#include <linux/kernel.h>
#include <pmubox/type.h>

/* Fills in @why and yields @error. */
#define pmubox_because(why, error, ...)					\
	(snprintf((why)->text, sizeof_field(struct pmubox_reason, text),\
		  __VA_ARGS__), (error))

#endif
