/* SPDX-License-Identifier: GPL-2.0 */
/*
 * This directory holds as much of the kernel's headers as the command needs to
 * compile the kernel's own parser and checks.
 */
#ifndef PMUBOX_SHIM_TYPES_H
#define PMUBOX_SHIM_TYPES_H

#include_next <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

#define __iomem

typedef __s8 s8;
typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __s64 s64;
typedef __u64 u64;

#endif
