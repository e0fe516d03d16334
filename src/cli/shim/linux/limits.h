/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_LIMITS_H
#define PMUBOX_SHIM_LIMITS_H

#include_next <linux/limits.h>
#include <stdint.h>

#define U8_MAX	UINT8_MAX
#define U32_MAX	UINT32_MAX
#define U64_MAX	(~0ULL)
#define S64_MAX	INT64_MAX

#endif
