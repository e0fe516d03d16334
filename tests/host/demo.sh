# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What "make demo" prints must be true.

# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

demo=$(scripts/demo "$@" 2>&1)
demo_status=$?

# mib SOCKET EVENT
mib() {
	awk -v socket="$1" -v event="$2" \
		'$1 == socket && $4 == "MiB" && $5 ~ event { print $3 }' <<<"$demo"
}

test_succeeds_and_says_that_it_is_emulated() {
	((demo_status == 0)) || fail "$demo"
	contains "$demo" EMULATED
}

test_stat_comes_first_and_shows_the_workload() {
	contains "$(grep -m 2 '^\$ ' <<<"$demo")" 'pmubox stat'
	within "$(awk '/^Share of that peak/ { print $NF + 0 }' <<<"$demo")" 80 2
	within "$(awk '/^Read latency/ { print $(NF - 1) }' <<<"$demo")" 190 2
}

test_traffic_is_within_5_percent() {
	within "$(mib S1 cas_count_read)" 1024 5
	within "$(mib S1 cas_count_write)" 512 5
}

test_other_socket_is_quiet() {
	local reads writes

	reads=$(mib S0 cas_count_read) writes=$(mib S0 cas_count_write)
	[[ $reads && $writes ]] || fail "$demo"
	((${reads%.*} < 1024 / 20 && ${writes%.*} < 512 / 20))
}

# One load or store for each word, and a little for the loops around them.
test_instructions_are_counted() {
	local count words=$(((1024 + 512) << 17))

	count=$(awk '$2 ~ /arch_instructions/ { print $1 }' <<<"${demo//,/}")
	((count > words && count < 3 * words)) || fail "$demo"
}

run_tests
