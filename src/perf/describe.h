/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_DESCRIBE_H
#define PMUBOX_DESCRIBE_H

#include <linux/sysfs.h>

/* The files "catalogue" and "descriptor" of a PMU. */
extern const struct attribute_group pmubox_describe_group;

#endif
