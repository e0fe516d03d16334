/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_KINDS_H
#define PMUBOX_CORE_KINDS_H

int core_kinds_init(void);
void core_kinds_exit(void);

#endif
