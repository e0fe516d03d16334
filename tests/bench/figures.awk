# SPDX-License-Identifier: GPL-2.0
# Reads the output of "measure", for the scripts that render it.

BEGIN {
	split("in-tree box socket", subjects, " ")
	title["in-tree"] = "In-tree"
	title["box"] = "Box PMUs"
	title["socket"] = "Socket PMU"

	title["load"] = "Load the module"
	title["open"] = "Open 4 events"
	title["enable"] = "Enable them"
	title["read"] = "Read them once"
	title["reads"] = "Read them 20 times"
	title["close"] = "Close them"
	title["every-1s"] = "A minute, read each second"
	title["unverified"] = "The same with verify=0"
	title["every-10s"] = "A minute, read every 10 s"
	title["poll"] = "A minute, never read"
	title["multiplex"] = "Multiplex 8, first second"
	title["steady"] = "Multiplex 8, later second"
	work_count = split("load open enable read reads close every-1s " \
			   "unverified every-10s poll multiplex steady",
			   works, " ")

	title["accesses"] = "Register accesses"
	title["instructions"] = "Kernel instructions"
}

$1 == "kernel" {
	kernel = $2
	sub(/[-+].*/, "", kernel)
}

$1 == "figure" {
	if (!($2 in has_size))
		has_size[sizes[++size_count] = $2]
	main_size = (56 in has_size) ? 56 : $2
	figures[$2, $3, $4, $5] = $6
}

# Both kinds of PMU come from one module.
function key(size, subject, work, metric)
{
	if (work == "load" && subject == "socket")
		subject = "box"
	return size SUBSEP subject SUBSEP work SUBSEP metric
}

function measured(size, subject, work, metric)
{
	return key(size, subject, work, metric) in figures
}

function figure(size, subject, work, metric)
{
	if (!measured(size, subject, work, metric))
		return 0
	return figures[key(size, subject, work, metric)] + 0
}

function number(value,    text)
{
	text = sprintf("%.0f", int(value))
	while (match(text, /[0-9][0-9][0-9][0-9]($|,)/))
		text = substr(text, 1, RSTART) "," substr(text, RSTART + 1)
	return text
}
