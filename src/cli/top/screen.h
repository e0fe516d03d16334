/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CLI_TOP_SCREEN_H
#define PMUBOX_CLI_TOP_SCREEN_H

#include "cli/measure/pace.h"

/* Run the live view. Returns false at once if the terminal cannot show it. */
bool run_screen(unsigned int topics, struct pace *pace, bool hide_idle);

#endif
