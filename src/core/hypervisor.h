/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CORE_HYPERVISOR_H
#define PMUBOX_CORE_HYPERVISOR_H

#include <linux/types.h>

void core_hypervisor_init(void);
void core_hypervisor_exit(void);
/* False only if the kernel has not told us that it is going to sleep. */
bool core_hypervisor_allows_sleep(void);

#endif
