/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_MINMAX_H
#define PMUBOX_SHIM_MINMAX_H

#include <sys/param.h>

#define min			MIN
#define max			MAX
#define min_t(type, a, b)	MIN((type)(a), (type)(b))

#endif
