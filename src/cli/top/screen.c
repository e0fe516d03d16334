// SPDX-License-Identifier: GPL-2.0
/* pmubox top on a terminal: the sockets' figures first, so that a small one shows them all. */
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/kernel/cpu.h"
#include "cli/kernel/sysfs.h"
#include "cli/measure/value.h"
#include "cli/top/paint.h"
#include "cli/top/rows.h"
#include "cli/top/screen.h"

#define LABEL_WIDTH 15
#define CELL_WIDTH 10

struct screen {
	struct monitor *monitor;
	struct rows rows;
	bool sampled;
	bool hide_idle;
	char *title;
	int bar_width;
	int history_width;
	int scroll;	/* lines above the first one shown */
	int height;	/* laid out so far */
};

static const struct {
	enum topic topic;
	const char *title;
} gauge_blocks[] = {
	{ TOPIC_PEAK, "Utilisation" }, { TOPIC_CACHE, "Cache" },
	{ TOPIC_HBM, "HBM" }, { TOPIC_CXL, "CXL" }, { TOPIC_PMEM, "Persistent" },
};

/* Moves to the next line. False if it is scrolled out of sight. */
static bool next_line(struct screen *screen)
{
	int y = 1 + screen->height++ - screen->scroll;

	return y >= 1 && y < LINES - 1 && move(y, 0) != ERR;
}

static void draw_row(struct screen *screen, const struct row *row)
{
	struct scale scale;

	if (!next_line(screen))
		return;
	scale = find_scale(&screen->rows, row);
	put(A_NORMAL, LABEL_WIDTH, row->label);
	for (int i = 0; i < DIRECTIONS; i++) {
		const struct flow *flow = &row->flows[i];

		put(flow_is_estimate(flow) ? STYLE_ESTIMATE : A_NORMAL, RATE_WIDTH,
		    row->meter->directions[i] ? format_rate(flow).text : "");
		put_bar(STYLE_BAR(i), screen->bar_width, flow->rate / scale.bar);
	}
	put(A_NORMAL, 2, "");
	for (int age = screen->history_width; age--;)
		put_level(STYLE_HISTORY, (row->rates[age][0] + row->rates[age][1]) / scale.history);
}

static void draw_heading(struct screen *screen, const struct meter *meter, const char *title)
{
	if (!next_line(screen))
		return;
	put(A_BOLD, LABEL_WIDTH + 1, title);
	for (int i = 0; i < DIRECTIONS; i++) {
		auto_char *text = xasprintf("%*s", RATE_WIDTH - 2, meter->directions[i] ?: "");

		put(A_BOLD, RATE_WIDTH + screen->bar_width, text);
	}
	put(A_BOLD, screen->history_width ? COLS : 0, " history");
}

static void draw_totals(struct screen *screen)
{
	const struct row *row;

	for_each_row(row, &screen->rows) {
		enum traffic_kind kind = row->meter->kind;

		if (row == screen->rows.rows || row[-1].meter->kind != kind)
			draw_heading(screen, row->meter, traffic_names[kind].title);
		if (row->level != BOX_ROW)
			draw_row(screen, row);
	}
}

static void draw_boxes(struct screen *screen)
{
	const struct row *row, *headed = NULL, *socket = NULL;

	for_each_row(row, &screen->rows) {
		if (row->level == SOCKET_ROW)
			socket = row;
		if (row->level != BOX_ROW || (screen->hide_idle && is_idle(row)))
			continue;
		if (headed != socket) {
			auto_char *title = xasprintf("%s socket %d",
						     traffic_names[row->meter->kind].title,
						     row->meter->socket);

			next_line(screen);
			draw_heading(screen, row->meter, title);
			headed = socket;
		}
		draw_row(screen, row);
		if (row->devices && next_line(screen)) {
			put(A_NORMAL, 4, "");
			put(A_DIM, COLS, row->devices);
		}
	}
}

static bool has_column(const struct panel *panel, const struct metric *metric, enum topic topic)
{
	const struct gauge *gauge;

	if (metric->builtin->topic != topic || metric->builtin == sleep_share)
		return false;
	for_each_gauge(gauge, panel)
		if (gauge->metric == metric && !gauge->absent && !is_dull(gauge))
			return true;
	return false;
}

/* The heading, if there is no @socket. */
static void draw_cells(const struct panel *panel, enum topic topic, const struct place *socket)
{
	const struct metric *metric;

	for_each_metric(metric, &panel->metrics) {
		const struct gauge *gauge = socket ? find_gauge(panel, metric->name, socket) : NULL;
		int width = strcmp(metric->unit, UNIT_BANDWIDTH) ? CELL_WIDTH : RATE_WIDTH;
		auto_char *text = gauge ? xasprintf("%*s", width, format_value(gauge).text) :
					  xasprintf("%*s ", width - 1, metric->builtin->heading);

		if (has_column(panel, metric, topic))
			put(!gauge ? A_BOLD : gauge->estimate ? STYLE_ESTIMATE : A_NORMAL,
			    width, text);
	}
}

static void draw_gauges(struct screen *screen, enum topic topic, const char *title)
{
	const struct panel *panel = &screen->monitor->panel;
	const struct metric *metric, *any = NULL;
	const struct gauge *gauge;

	for_each_metric(metric, &panel->metrics)
		if (has_column(panel, metric, topic))
			any = metric;
	if (any && next_line(screen)) {
		put(A_BOLD, LABEL_WIDTH, title);
		draw_cells(panel, topic, NULL);
	}
	for_each_gauge(gauge, panel) {
		if (gauge->metric == any && next_line(screen)) {
			auto_char *label = xasprintf("  socket %d", gauge->place.socket);

			put(A_NORMAL, LABEL_WIDTH, label);
			draw_cells(panel, topic, &gauge->place);
		}
	}
}

static void draw(struct screen *screen)
{
	int spare = MAX(COLS - LABEL_WIDTH - DIRECTIONS * RATE_WIDTH - 3, 0);
	int visible = MAX(LINES - 2, 1);
	auto_char *footer = NULL;

	screen->history_width = spare < 24 ? 0 : MIN(spare / 3, HISTORY);
	screen->bar_width = (spare - screen->history_width) / DIRECTIONS;
	screen->scroll = MAX(MIN(screen->scroll, screen->height - visible), 0);
	screen->height = 0;

	erase();
	move(0, 0);
	put(A_REVERSE, COLS, screen->title);
	if (screen->sampled) {
		draw_totals(screen);
		for (size_t i = 0; i < ARRAY_SIZE(gauge_blocks); i++)
			draw_gauges(screen, gauge_blocks[i].topic, gauge_blocks[i].title);
		draw_boxes(screen);
	}
	footer = xasprintf(" q quit   z %s idle   * estimate%s",
			   screen->hide_idle ? "show" : "hide",
			   screen->height > visible ? "   arrows scroll" : "");
	move(LINES - 1, 0);
	put(A_REVERSE, COLS, footer);
	refresh();
}

/* Returns false to quit. */
static bool read_keys(struct screen *screen)
{
	for (int key; (key = getch()) != ERR;) {
		if (key == 'q' || key == 'Q')
			return false;
		if (key == KEY_DOWN || key == 'j')
			screen->scroll++;
		else if (key == KEY_UP || key == 'k')
			screen->scroll--;
		else if (key == KEY_NPAGE || key == ' ')
			screen->scroll += LINES - 2;
		else if (key == KEY_PPAGE)
			screen->scroll -= LINES - 2;
		else if (key == KEY_HOME)
			screen->scroll = 0;
		else if (key == KEY_END)
			screen->scroll = screen->height;
		else if (key == 'z')
			screen->hide_idle = !screen->hide_idle;
		else if (key == ('L' & 0x1f))
			clearok(stdscr, true);
	}
	return true;
}

static void start_rows(struct screen *screen)
{
	screen->rows = make_rows(screen->monitor);
	screen->sampled = false;
	monitor_sample(screen->monitor);
}

bool run_screen(unsigned int topics, struct pace *pace, bool hide_idle)
{
	struct cpu_identity cpu = identify_cpu();
	struct monitor monitor;
	struct screen screen = { .monitor = &monitor, .hide_idle = hide_idle };
	enum pace_event event;

	if (!enter_screen())
		return false;
	pace_start(pace);
	/* An error must not vanish with the screen. */
	leave_screen();
	monitor_open(&monitor, topics);
	screen.title = xasprintf(" pmubox top   %s   %s driver   every %g s",
				 *cpu.name ? cpu.name : "unknown CPU",
				 sysfs_exists(MODULE_DIR) ? "pmubox" : "in-tree", pace->interval);
	start_rows(&screen);
	pace_begin(pace);
	do {
		draw(&screen);
		event = pace_wait(pace, STDIN_FILENO);
		if (event != PACE_SAMPLE)
			continue;
		monitor_sample(&monitor);
		update_rows(&screen.rows);
		screen.sampled = true;
		if (monitor_is_stale(&monitor)) {
			leave_screen();
			free_rows(&screen.rows);
			monitor_reopen(&monitor);
			start_rows(&screen);
		}
	} while (event != PACE_STOP && read_keys(&screen));

	leave_screen();
	free_rows(&screen.rows);
	free(screen.title);
	monitor_close(&monitor);
	return true;
}
