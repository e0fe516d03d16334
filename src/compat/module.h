/* SPDX-License-Identifier: GPL-2.0 */
/* Files in /sys/module/NAME. */
#ifndef PMUBOX_COMPAT_MODULE_H
#define PMUBOX_COMPAT_MODULE_H

#include <linux/module.h>

/* Qualifies the attribute that a show() callback gets. */
#ifdef PMUBOX_HAVE_CONST_MODULE_ATTR
#define PMUBOX_ATTR_CONST	const
#else
#define PMUBOX_ATTR_CONST
#endif

#endif
