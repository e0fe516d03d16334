/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_COMPAT_LOCKDOWN_H
#define PMUBOX_COMPAT_LOCKDOWN_H

#include <linux/kernel.h>
#include <linux/security.h>

/* Whether lockdown keeps root from writing registers. RHEL 8 has a lockdown of its own. */
static inline bool pmubox_is_locked_down(void)
{
#ifdef PMUBOX_HAVE_LOCKDOWN_REASONS
	return security_locked_down(LOCKDOWN_MSR) || security_locked_down(LOCKDOWN_DEV_MEM) ||
	       security_locked_down(LOCKDOWN_PCI_ACCESS);
#else
	return kernel_is_locked_down("pmubox types");
#endif
}

#endif
