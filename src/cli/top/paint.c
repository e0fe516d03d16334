// SPDX-License-Identifier: GPL-2.0
#include <langinfo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/top/paint.h"

#define LEVELS 8

/* By eighths of a cell, from none to all. */
struct glyphs {
	const char *bar[LEVELS + 1];
	const char *history[LEVELS + 1];
};

static const struct glyphs unicode_glyphs = {
	{ " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" },
	{ " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" },
};

static const struct glyphs ascii_glyphs = {
	{ " ", "|", "|", "|", "#", "#", "#", "#", "#" },
	{ " ", "_", ".", ",", "-", "=", "+", "%", "#" },
};

static const struct glyphs *glyphs;

void leave_screen(void)
{
	if (!isendwin())
		endwin();
}

bool enter_screen(void)
{
	const char *no_color = getenv("NO_COLOR");

	if (!isatty(STDIN_FILENO) || !newterm(NULL, stdout, stdin))
		return false;
	if (!tigetstr("cup")) {
		endwin();
		return false;
	}
	atexit(leave_screen);
	glyphs = strcmp(nl_langinfo(CODESET), "UTF-8") ? &ascii_glyphs : &unicode_glyphs;
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	nodelay(stdscr, true);
	if (has_colors() && !(no_color && *no_color)) {
		start_color();
		use_default_colors();
		init_pair(PAIR_NUMBER(STYLE_BAR(0)), COLOR_GREEN, -1);
		init_pair(PAIR_NUMBER(STYLE_BAR(1)), COLOR_MAGENTA, -1);
		init_pair(PAIR_NUMBER(STYLE_HISTORY), COLOR_CYAN, -1);
		init_pair(PAIR_NUMBER(STYLE_ESTIMATE), COLOR_YELLOW, -1);
	}
	return true;
}

/* curses would wrap at the edge. */
void put(attr_t style, int width, const char *text)
{
	int y, x, start = getcurx(stdscr);

	attrset(style);
	for (y = getcury(stdscr), x = start; x < MIN(start + width, COLS - 1);
	     x = getcurx(stdscr)) {
		int length = *text ? MAX(mblen(text, MB_CUR_MAX), 1) : 0;

		if (mvaddnstr(y, x, length ? text : " ", MAX(length, 1)) == ERR ||
		    getcury(stdscr) != y)
			break;
		text += length;
	}
	attrset(A_NORMAL);
}

/* Any traffic at all gets one step. */
static int steps(double share, int most)
{
	return share > 0 ? MAX(1, lround(fmin(share, 1) * most)) : 0;
}

void put_bar(attr_t style, int width, double share)
{
	for (int filled = steps(share, width * LEVELS); width > 0; width--, filled -= LEVELS)
		put(style, 1, glyphs->bar[MAX(MIN(filled, LEVELS), 0)]);
}

void put_level(attr_t style, double share)
{
	put(style, 1, glyphs->history[steps(share, LEVELS)]);
}
