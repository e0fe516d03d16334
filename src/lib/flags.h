/* SPDX-License-Identifier: GPL-2.0 */
/* The bits of &pmubox_named_event.flags that the command knows. The others are the user's. */
#ifndef PMUBOX_FLAGS_H
#define PMUBOX_FLAGS_H

/* Its count is only roughly what its name says, however long it has run. */
#define PMUBOX_APPROXIMATE	0x80000000U

#endif
