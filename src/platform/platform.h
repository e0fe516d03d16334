/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_PLATFORM_H
#define PMUBOX_PLATFORM_H

/*
 * Finds this machine's units and registers their types. It leaves nothing
 * behind on failure, and gives -ENODEV, with a message, if there is no uncore.
 */
int pmubox_platform_init(void);
void pmubox_platform_exit(void);

#endif
