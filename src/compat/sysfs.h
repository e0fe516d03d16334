/* SPDX-License-Identifier: GPL-2.0 */
/* The attribute that a binary file's callback gets became const. */
#ifndef PMUBOX_COMPAT_SYSFS_H
#define PMUBOX_COMPAT_SYSFS_H

#include <linux/sysfs.h>

#ifdef PMUBOX_HAVE_CONST_BIN_READ
#define PMUBOX_BIN_READ_CONST	const
#else
#define PMUBOX_BIN_READ_CONST
#endif

#endif
