/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_SLAB_H
#define PMUBOX_SHIM_SLAB_H

#include <stdlib.h>

#define kcalloc(count, size, ...)	calloc(count, size)
#define kvzalloc(size, ...)		calloc(1, size)
#define kfree				free
#define kvfree				free

#endif
