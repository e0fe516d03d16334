#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the pmubox command does before it needs a PMU: help, usage errors, the
# export's file, and the man page and completion that go with it.

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh
# shellcheck source=src/cli/dist/pmubox.bash
. src/cli/dist/pmubox.bash

make_programs build/pmubox || exit
PATH=$top/build:$PATH
mapfile -t commands < <(sed -n 's/^\t&\(.*\)_command,/\1/p' src/cli/main.c)

# refused REGEX ARGUMENT...
refused() {
	exits 2 pmubox "${@:2}"
	printed "$1" "^Try 'pmubox .*--help'"
}

# Prints the completions of the last word.
completions() {
	COMP_WORDS=(pmubox "$@") COMP_CWORD=$#
	_pmubox pmubox "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
	echo "${COMPREPLY[*]}"
}

test_version() {
	exits 0 pmubox --version
	printed '^pmubox [0-9]+\.[0-9]+\.[0-9]+$'
	exits 1 sh -c 'pmubox --version >/dev/full'
}

test_every_command_has_help_with_examples() {
	local name

	for name in "${commands[@]}"; do
		exits 0 pmubox "$name" --help
		printed "^Usage: pmubox $name" '^Examples?:' '!^.{81}'
		equal "$(pmubox help "$name")" "$output"
		matches "$(pmubox --help)" "^  $name +[a-z]"
		refused "unknown option '--nonsense'" "$name" --nonsense
	done
}

test_wrong_usage_is_status_2_with_the_cause() {
	local value

	exits 2 pmubox
	refused "unknown command 'tpo'; did you mean 'top'\\?" tpo
	refused "unknown command 'doc'; did you mean 'doctor'" help doc
	refused "unknown command 'xyzzy'\$" xyzzy
	refused "unknown option '--verison'; did you mean '--version'" --verison
	refused "'--intreval=1'; did you mean '--interval'" top --intreval=1
	refused 'metrics needs --perfmon' list --metrics
	refused 'only once' encode -P a -P b name
	refused "unknown option '-x'" top -x
	refused "'--count' needs a value" top --count
	refused 'takes no value' top --csv=1
	refused "unexpected argument 'now'" doctor now
	refused 'choose one of' top --csv --json
	refused "'disk' is not memory" top --measure memory,disk
	refused 'only a terminal' top --csv --measure memory,cache
	refused 'is empty' export --measure ,
	refused 'is empty' export ''
	refused 'needs a file' export --count 2
	for value in '' 0 -1 nan inf 1s 1,5 1e9; do
		refused 'interval must be 0.01 to 86400' top --interval "$value"
	done
	for value in '' 0 -1 1.5 0x 18446744073709551616; do
		refused 'count must be' top --count "$value"
	done
}

# -e is --events FILE where that was released, and otherwise as in perf.
test_a_letter_means_the_same_in_every_command() {
	local name pairs

	pairs=$(for name in "${commands[@]}"; do
		pmubox help "$name" |
			sed -nE 's/^  (-.|  )[, ] (--[a-z-]+).*/\2 \1/p'
	done | sed 's/^--events /--event /; s/ *$//' | sort -u)
	contains "$pairs" '--json -j'
	equal "$(awk 'seen[$1]++ || ($2 && seen[$2]++)' <<<"$pairs")" ''
}

test_export_leaves_other_files_alone() {
	local content

	for content in 'node_load1 3' 'pmubox_x_total -1' 'pmubox_x_total' '\0\1'; do
		printf '# HELP\n%b\n' "$content" | tee "$work/copy" >"$work/other.prom"
		exits 1 pmubox export -n 1 "$work/other.prom"
		printed 'other.prom:2: not from pmubox export'
		cmp "$work/other.prom" "$work/copy"
	done
	ln -s copy "$work/link.prom"
	exits 1 pmubox export -n 1 "$work/link.prom"
	printed 'not a regular file'
	exits 1 pmubox export -n 1 "$work/absent/x.prom"
	printed 'No such file or directory'
}

test_man_page_has_every_command_and_option() {
	local page name option

	page=$(groff -man -ww -Tascii -P-cbou -rLL=400n Documentation/pmubox.8 \
		2>"$work/warnings")
	equal "$(<"$work/warnings")" ''
	for name in "${commands[@]}"; do
		matches "$page" "^   pmubox $name( |\$)"
		for option in $(_pmubox_options pmubox "$name"); do
			contains "$page" "$option"
		done
	done
}

test_completion() {
	equal "$(completions doc)" doctor
	equal "$(completions --v)" --version
	equal "$(completions top --c)" '--count --csv'
	equal "$(completions export -m p)" 'pmem peak pcie'
	equal "$(completions help exp)" export
	equal "$(completions export '')" ''
}

test_only_one_file_has_event_codes() {
	equal "$(grep -rlE '(event|umask)=0x[0-9a-f]' src/cli --include='*.c')" \
		src/cli/kernel/intree.c
}

# The list is for the in-tree driver, so it may lack a newer family.
test_driver_knows_each_cpu_of_the_command() {
	local models model

	models=$(sed -n '/ cpus\[\] = {/,/^};/p' src/cli/kernel/intree.c | grep -o '0x[0-9a-f]*')
	for model in $models; do
		grep -qE "^MODEL\([0-9]+, $model," src/platform/intel/models.def
	done
}

run_tests
