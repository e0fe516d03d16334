/* SPDX-License-Identifier: GPL-2.0 */
/* The terminal, and drawing text, bars and histories on it. */
#ifndef PMUBOX_CLI_TOP_PAINT_H
#define PMUBOX_CLI_TOP_PAINT_H

#include <curses.h>

#define STYLE_BAR(direction) COLOR_PAIR(1 + (direction))
#define STYLE_HISTORY COLOR_PAIR(3)
#define STYLE_ESTIMATE (COLOR_PAIR(4) | A_BOLD)

/* False if the terminal cannot show a screen. */
bool enter_screen(void);
void leave_screen(void);

/* These draw at the cursor, and clip at the right edge. A @share of 1 fills the room. */
void put(attr_t style, int width, const char *text);
void put_bar(attr_t style, int width, double share);
void put_level(attr_t style, double share);

#endif
