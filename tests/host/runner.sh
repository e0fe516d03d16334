# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# What scripts/test runs, remembers and stops, in a tree of its own whose lab
# only notes its boots.
#
# check:

# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

# add_test NAME LINE...
add_test() {
	printf '%s\n' "${@:2}" 'echo 1..1' "[ -e ../$1.bad ] && echo not ok || echo ok" \
		>"tests/guest/area/$1.sh"
}

new_tree() {
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	mkdir -p "$work"/tree/{Documentation,scripts,src,tests/guest/{area,lib}}
	cp -r scripts/{test,lib} "$work/tree/scripts"
	cd "$work/tree" || exit
	export PMUBOX_CACHE=$work/cache JOBS=1
	touch scripts/packages src/main.c tests/guest/lib/tap.sh Documentation/{a,b}.rst
	printf '%s\n' 'old skx' 'old icx' 'all @old gnr' >tests/matrix
	cat >scripts/lab <<-'END'
		#!/bin/bash
		machine=$4
		while [[ $1 != run-tests ]]; do shift; done
		for ((; $# > 1; )); do
			echo "$(basename "$2" .sh)-$machine" >>../ran
			printf '#! start\n%s\n#! status 0\n' "$(bash "$2")"
			shift 2
		done
		[[ ! -e ../$machine.hook ]] || . "../$machine.hook"
	END
	chmod +x scripts/lab
	add_test one '# lab: --machine skx' '# lab-all: --machine @all'
	add_test two '# lab: --machine skx' ': Documentation/a.rst'
}

# ran: prints the runs since it was last called.
ran() {
	touch ../ran
	sort ../ran | xargs
	rm ../ran
}

# resume EXPECTED_RUNS
resume() {
	output=$(scripts/test --all --resume 2>&1) || fail "$output"
	equal "$(ran)" "$1"
}

every='one-gnr one-icx one-skx two-skx'

test_sets_expand_and_progress_counts() {
	new_tree
	resume "$every"
	contains "$output" '[1/3 '
	contains "$output" '[3/3 '
	contains "$output" '4 passed, 0 failed'
	add_test three '# lab: --machine @missing'
	fails scripts/test
	contains "$output" "three.sh: tests/matrix has no set 'missing'"
}

test_only_resume_leaves_out_what_has_passed() {
	new_tree
	scripts/test
	scripts/test
	equal "$(ran)" 'one-skx one-skx two-skx two-skx'
	resume 'one-gnr one-icx'
	contains "$output" '4 passed (2 of them before), 0 failed'
	resume ''
	equal "$(grep -c ' before  ' <<<"$output")" 4
}

test_an_edit_voids_the_runs_that_read_it() {
	new_tree
	resume "$every"
	echo >>Documentation/b.rst
	resume ''
	echo >>Documentation/a.rst
	resume two-skx
	echo >>tests/guest/area/two.sh
	resume two-skx
	echo >>src/main.c
	resume "$every"
	echo >>tests/guest/lib/tap.sh
	resume "$every"
	mkdir ../cache/kernel-6.1
	echo 6.1.999 >../cache/kernel-6.1/kernel.release
	resume "$every"
}

test_failure_runs_again() {
	new_tree
	touch ../two.bad
	fails scripts/test --all --resume
	contains "$output" $'failed: two --machine skx --kernel 6.1 --driver pmubox\n     | not ok'
	equal "$(ran)" "$every"
	rm ../two.bad
	resume two-skx
}

test_objection_of_the_lab_voids_the_whole_boot() {
	new_tree
	echo 'exit 125' >../skx.hook
	fails scripts/test --all --resume
	equal "$(ran)" "$every"
	rm ../skx.hook
	resume 'one-skx two-skx'
}

test_pass_during_an_edit_is_not_remembered() {
	new_tree
	echo 'echo >>src/main.c' >../skx.hook
	scripts/test
	equal "$(ran)" 'one-skx two-skx'
	rm ../skx.hook
	: >src/main.c
	resume "$every"
}

test_interrupt_ends_the_guest_and_keeps_the_rest() {
	local runner guest status=0

	new_tree
	mkfifo ../guest
	# The guest holds the pipe open for as long as it lives.
	echo '{ echo started; sleep 100; } >../guest' >../icx.hook
	env --default-signal=INT scripts/test --all --resume >../output 2>&1 &
	runner=$!
	exec {guest}<../guest
	read -r -u "$guest"
	kill -INT "$runner"
	timeout 20 cat <&"$guest"
	wait "$runner" || status=$?
	equal "$status" 130
	contains "$(<../output)" 'stopped after 2 of 3 runs'
	rm ../icx.hook ../ran
	resume one-icx
}

test_pattern_that_matches_nothing_is_an_error() {
	new_tree
	fails scripts/test --only '*vax*'
	equal "$output" 'test: no run matches these options: see --list'
}

run_tests
