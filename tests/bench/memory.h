/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_MEMORY_H
#define BENCH_MEMORY_H

#include <stdint.h>

/*
 * Bytes of kernel memory in use: slab objects, large kmalloc() blocks, vmalloc()
 * areas and modules.  It first lets deferred frees finish and empties caches.
 */
int64_t kernel_memory(void);

#endif
