# SPDX-License-Identifier: GPL-2.0
# Lists, for each work, the kernel symbols that ran the most instructions.

$1 == "profile" {
	section = $2 " CHAs, " title[$3] ", " ($4 in title ? title[$4] : $4)
	if (!(section in total))
		sections[++section_count] = section
	total[section] += $5
	if ($7 != "")
		in_module[section] += $5
	lines[section] = lines[section] sprintf("%12.0f %s %s\n", $5, $6, $7)
}

END {
	hottest = "sort -rn | sed 25q"
	for (i = 1; i <= section_count; i++) {
		section = sections[i]
		printf "%s: %s instructions, %.0f%% in the module\n", section,
		       number(total[section]),
		       100 * in_module[section] / total[section]
		fflush()
		printf "%s", lines[section] | hottest
		close(hottest)
		print ""
	}
}
