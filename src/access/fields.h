/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Registers that several counters share: packed controls, and filters. All
 * return 0 or -EIO. In these, all ones is a proper value.
 */
#ifndef PMUBOX_FIELDS_H
#define PMUBOX_FIELDS_H

#include "lib/ops.h"

/* The control of counter @index: its selector, and PMUBOX_PACKED_ENABLE. */
int pmubox_read_packed(const struct pmubox_type *type,
		       const struct pmubox_window *window, unsigned int index,
		       u64 *value);
int pmubox_write_packed(const struct pmubox_type *type,
			const struct pmubox_window *window, unsigned int index,
			u64 value);

/* @fields and @value are laid out as config1, or as config2. */
int pmubox_read_filter(const struct pmubox_type *type, const struct pmubox_window *window,
		       bool config2, u64 fields, u64 *value);
/* Writes each register that holds one of @fields, whole. */
int pmubox_write_filter(const struct pmubox_type *type, const struct pmubox_window *window,
			bool config2, u64 fields, u64 value);

#endif
