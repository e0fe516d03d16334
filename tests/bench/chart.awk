# SPDX-License-Identifier: GPL-2.0
# Renders the main figures as an SVG bar chart.

BEGIN {
	colour["in-tree"] = "#8c8c8c"
	colour["box"] = "#e69f00"
	colour["socket"] = "#0072b2"
	shown_count = split("enable every-1s poll steady", shown, " ")

	top = 96
	left = 200
	panel = 310
	longest_bar = 200
	bar = 16
	group = 4 * bar
}

function text(x, y, words, style)
{
	printf "<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, style, words
}

function box(x, y, w, h, fill)
{
	printf "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" " \
	       "fill=\"%s\"/>\n", x, y, w, h, fill
}

function draw_group(x, y, work, metric,    s, value, most, w)
{
	most = 1
	for (s = 1; s <= 3; s++) {
		value[s] = figure(main_size, subjects[s], work, metric)
		if (value[s] > most)
			most = value[s]
	}
	for (s = 1; s <= 3; s++) {
		w = value[s] > 0 ? longest_bar * value[s] / most : 0
		box(x, y, w, bar - 2, colour[subjects[s]])
		text(x + w + 5, y + bar - 5, number(value[s]))
		y += bar
	}
}

END {
	bold = " font-weight=\"bold\""
	page_width = left + 2 * panel
	page_height = top + shown_count * group
	printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" " \
	       "height=\"%d\" font-family=\"sans-serif\" font-size=\"12\">\n",
	       page_width, page_height
	box(0, 0, page_width, page_height, "white")
	text(10, 22, "Cost on " main_size " emulated CHAs, Linux " kernel \
	     ". Shorter is better; each group has its own scale.", bold)
	for (s = 1; s <= 3; s++) {
		box(10 + 120 * (s - 1), 38, 12, 12, colour[subjects[s]])
		text(28 + 120 * (s - 1), 48, title[subjects[s]])
	}
	text(left, top - 12, title["accesses"], bold)
	text(left + panel, top - 12, title["instructions"], bold)
	for (i = 1; i <= shown_count; i++) {
		y = top + (i - 1) * group
		label = title[shown[i]]
		sub(/them/, "4 events", label)
		text(10, y + 2 * bar - 5, label)
		draw_group(left, y, shown[i], "accesses")
		draw_group(left + panel, y, shown[i], "instructions")
	}
	print "</svg>"
}
