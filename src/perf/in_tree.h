/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_IN_TREE_H
#define PMUBOX_IN_TREE_H

/* Each pair does nothing unless pmubox_beside says that it applies. */
int pmubox_takeover_init(void);
void pmubox_takeover_exit(void);
int pmubox_beside_init(void);
void pmubox_beside_exit(void);

#endif
