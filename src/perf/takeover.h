/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_TAKEOVER_H
#define PMUBOX_TAKEOVER_H

/* Keeps the in-tree driver from loading while we own the uncore. */
int pmubox_takeover_init(void);
void pmubox_takeover_exit(void);

#endif
