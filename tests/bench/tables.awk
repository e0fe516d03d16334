# SPDX-License-Identifier: GPL-2.0
# Renders the figures as tables of reStructuredText.

function goal(work, metric, box, socket)
{
	goals[work, metric, "box"] = box
	goals[work, metric, "socket"] = socket
	goal_work[++goal_count] = work
	goal_metric[goal_count] = metric
}

BEGIN {
	goal("multiplex", "accesses", 4, 4)
	goal("multiplex", "instructions", 1.4, 10)
	goal("enable", "accesses", 3, 3)
	goal("enable", "instructions", 1.1, 10)
	goal("reads", "accesses", 0.9, 0.9)
	goal("reads", "instructions", 0.9, 10)
	goal("open", "descriptors", 1, 56)
}

# Adds a row, whose cells have "|" between them, to the table.
function row(text,    cells, i)
{
	columns = split(text, cells, "|")
	rows++
	for (i = 1; i <= columns; i++) {
		cell[rows, i] = cells[i]
		if (length(cells[i]) > width[i])
			width[i] = length(cells[i])
	}
}

function print_row(r,    i, text, line)
{
	for (i = 1; i <= columns; i++) {
		text = sprintf("%-" width[i] "s", r ? cell[r, i] : "")
		if (!r)
			gsub(/ /, "=", text)
		line = line (i > 1 ? " " : "") text
	}
	sub(/ +$/, "", line)
	print line
}

function print_table(caption,    r)
{
	print "\n" caption "\n"
	print_row(0)
	for (r = 1; r <= rows; r++) {
		print_row(r)
		if (r == 1 || r == rows)
			print_row(0)
	}
	rows = 0
	split("", width)
}

function ratio(size, subject, work, metric,    ours)
{
	ours = figure(size, subject, work, metric)
	return ours > 0 ? figure(size, "in-tree", work, metric) / ours : 0
}

# Rounds down, so that a miss never looks like the goal.
function ratio_text(value)
{
	if (value <= 0)
		return "n/a"
	if (value < 10)
		return sprintf("%.2f", int(100 * value) / 100)
	return sprintf("%.1f", int(10 * value) / 10)
}

function cost_row(label, work, metric, unit,    s, text)
{
	for (s = 1; s <= 3; s++) {
		text = text "|" number(figure(main_size, subjects[s], work,
					      metric) / unit)
		if (s > 1)
			text = text "|" ratio_text(ratio(main_size, subjects[s],
							 work, metric))
	}
	row(label text)
}

function cost_heading(first)
{
	row(first "|In-tree|Box PMUs|Ratio|Socket PMU|Ratio")
}

function cost_table(metric,    w)
{
	cost_heading("Work")
	for (w = 1; w <= work_count; w++)
		cost_row(title[works[w]], works[w], metric, 1)
	print_table(title[metric] ", for " main_size " CHAs:")
}

function resource_table()
{
	cost_heading("Resource")
	cost_row("Descriptors for 4 events", "open", "descriptors", 1)
	cost_row("KiB for 4 events", "open", "memory", 1024)
	cost_row("KiB for the module", "load", "memory", 1024)
	cost_row("Calls to load", "load", "calls", 1)
	cost_row("Calls to open", "open", "remote-calls", 1)
	cost_row("Calls to enable", "enable", "remote-calls", 1)
	cost_row("Calls to read", "read", "remote-calls", 1)
	cost_row("Calls to close", "close", "remote-calls", 1)
	cost_row("Calls to multiplex", "multiplex", "calls", 1)
	print_table("Descriptors, kernel memory and cross-CPU calls, for " \
		    main_size " CHAs:")
}

function goal_row(subject, work, metric,    i, text, wanted, verdict)
{
	for (i = 1; i <= size_count; i++)
		text = text "|" ratio_text(ratio(sizes[i], subject, work, metric))
	wanted = goals[work, metric, subject]
	if (main_size == 56)
		verdict = ratio(56, subject, work, metric) >= wanted ? \
			  ", met" : ", MISSED"
	row(title[work] "|" metric "|" subject text "|" wanted verdict)
}

function goal_table(    i, text)
{
	for (i = 1; i <= size_count; i++)
		text = text "|" sizes[i] " CHAs"
	row("Work|Cost|PMUs" text "|Goal at 56")
	for (i = 1; i <= goal_count; i++) {
		goal_row("box", goal_work[i], goal_metric[i])
		goal_row("socket", goal_work[i], goal_metric[i])
	}
	print_table("Ratios by size of socket, beside the project's goals:")
}

function growth_table(    i, s, w, text)
{
	for (i = 1; i <= size_count; i++)
		text = text "|" sizes[i] " CHAs"
	row("Work|PMUs" text)
	for (w = 2; w <= work_count; w++) {
		for (s = 2; s <= 3; s++) {
			text = title[works[w]] "|" subjects[s]
			for (i = 1; i <= size_count; i++)
				text = text "|" number(figure(sizes[i],
					subjects[s], works[w],
					"instructions") / sizes[i])
			row(text)
		}
	}
	print_table("pmubox's kernel instructions for each CHA:")
}

function interrupts_table(size,    s, w, text)
{
	row("Work|In-tree|Box PMUs|Socket PMU")
	for (w = 1; w <= work_count; w++) {
		text = title[works[w]]
		for (s = 1; s <= 3; s++)
			text = text "|" number(figure(size, subjects[s],
						works[w], "interrupts-off"))
		row(text)
	}
	print_table("The longest stretch with interrupts off, in " \
		    "instructions, for " size " CHAs:")
}

END {
	print "\nBoth drivers ran on Linux " kernel ". A ratio is the " \
	      "in-tree cost over ours,\nrounded down."
	cost_table("accesses")
	cost_table("instructions")
	resource_table()
	goal_table()
	growth_table()
	interrupts_table(sizes[size_count])
	print ""
}
