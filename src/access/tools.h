/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_TOOLS_H
#define PMUBOX_TOOLS_H

#include <linux/types.h>

/*
 * True if, a moment ago, no process was able to write the registers. Any context
 * will do. The answer is found in the background, so ask again a second later.
 */
bool pmubox_tools_are_gone(void);
void pmubox_tools_exit(void);

#endif
