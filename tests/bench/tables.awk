# SPDX-License-Identifier: GPL-2.0
# Renders the figures as tables of reStructuredText.

# Adds a row, whose cells have "|" between them, to the table.  A row in which
# nothing was measured is left out.
function row(text,    cells, i)
{
	if (rows && text !~ /\|[0-9][0-9,.%]*(\||$)/)
		return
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
	if (rows > 1) {
		print "\n" caption "\n"
		print_row(0)
	}
	for (r = 1; rows > 1 && r <= rows; r++) {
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

# Rounds down, so that it never flatters us.
function ratio_text(value)
{
	if (value <= 0)
		return "n/a"
	if (value < 10)
		return sprintf("%.2f", int(100 * value) / 100)
	return sprintf("%.1f", int(10 * value) / 10)
}

# A unit of "%" is for a figure in parts per million.
function figure_text(size, subject, work, metric, unit,    value)
{
	if (!measured(size, subject, work, metric))
		return "n/a"
	value = figure(size, subject, work, metric)
	if (unit == "%")
		return sprintf("%.1f%%", value / 10000)
	return number(value / unit)
}

function cost_row(label, work, metric, unit,    s, text)
{
	for (s = 1; s <= 3; s++) {
		text = text "|" figure_text(main_size, subjects[s], work,
					    metric, unit)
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
	cost_row("File descriptors", "open", "descriptors", 1)
	cost_row("KiB for 4 events", "open", "memory", 1024)
	cost_row("KiB for the module", "load", "memory", 1024)
	cost_row("Calls to load", "load", "calls", 1)
	cost_row("Calls to open", "open", "remote-calls", 1)
	cost_row("Calls to enable", "enable", "remote-calls", 1)
	cost_row("Calls to read", "read", "remote-calls", 1)
	cost_row("Calls to close", "close", "remote-calls", 1)
	cost_row("Calls to multiplex", "multiplex", "calls", 1)
	print_table("File descriptors, kernel memory and cross-CPU calls, for " \
		    main_size " CHAs:")
}

function ratio_rows(work, metric,    i, s, text)
{
	for (s = 2; s <= 3; s++) {
		text = title[work] "|" metric "|" subjects[s]
		for (i = 1; i <= size_count; i++)
			text = text "|" ratio_text(ratio(sizes[i], subjects[s],
							 work, metric))
		row(text)
	}
}

function ratio_table(    i, count, shown, text)
{
	for (i = 1; i <= size_count; i++)
		text = text "|" sizes[i] " CHAs"
	row("Work|Cost|PMUs" text)
	count = split("enable every-1s steady", shown, " ")
	for (i = 1; i <= count; i++) {
		ratio_rows(shown[i], "accesses")
		ratio_rows(shown[i], "instructions")
	}
	print_table("Ratios by size of socket:")
}

function error_table()
{
	cost_heading("Scaled count")
	cost_row("The sum, a later second", "error", "sum", "%")
	cost_row("The sum, a run of 0.1 s", "short-error", "sum", "%")
	cost_row("One box, a later second", "error", "one-box", "%")
	cost_row("One box, a run of 0.1 s", "short-error", "one-box", "%")
	print_table("The error of 8 multiplexed events under bursts, for " \
		    main_size " CHAs:")
}

function copies_cells(kind, step, metric)
{
	return "|" figure_text(main_size, "box", kind "-100/" step, metric, 1) \
	       "|" figure_text(main_size, "box", kind "-1600/" step, metric, 1)
}

function copies_rows(kind, label,    i, count, steps)
{
	count = split("open enable poll read close", steps, " ")
	for (i = 1; i <= count; i++)
		row(label ", " steps[i] \
		    copies_cells(kind, steps[i], "instructions") \
		    copies_cells(kind, steps[i], "interrupts-off"))
}

function copies_table()
{
	row("Work|100: all|1,600: all|100: stretch|1,600: stretch")
	copies_rows("group", "One group")
	copies_rows("single", "Ungrouped")
	print_table("Kernel instructions for 100 and 1,600 equal events on " \
		    "one of pmubox's box PMUs,\nin all and in the longest " \
		    "stretch with interrupts off:")
}

function interrupts_table(size,    s, w, text)
{
	row("Work|In-tree|Box PMUs|Socket PMU")
	for (w = 1; w <= work_count; w++) {
		text = title[works[w]]
		for (s = 1; s <= 3; s++)
			text = text "|" figure_text(size, subjects[s], works[w],
						    "interrupts-off", 1)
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
	error_table()
	resource_table()
	if (size_count > 1)
		ratio_table()
	interrupts_table(sizes[size_count])
	copies_table()
	print ""
}
