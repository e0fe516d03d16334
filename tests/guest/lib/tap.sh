# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests in bash: define functions named test_*, then call run_tests. Each
# runs in a subshell, in the order of the file, until a command fails. Note that
# "! command" never fails: use "fails".

fail() {
	echo "$*" >&2
	exit 1
}

# equal ACTUAL EXPECTED
equal() {
	[[ $1 == "$2" ]] || fail "expected '$2', got '$1'"
}

# contains TEXT PART
contains() {
	[[ $1 == *"$2"* ]] || fail "no '$2' in: $1"
}

# within ACTUAL EXPECTED PERCENT
within() {
	awk -v a="$1" -v e="$2" -v p="$3" \
		'BEGIN { exit !(a != "" && (a - e) ^ 2 <= (e * p / 100) ^ 2) }' ||
		fail "'$1' is not within $3% of $2"
}

# fails COMMAND...: leaves what it printed in $output, and its status in $status.
# shellcheck disable=SC2034
fails() {
	status=0
	output=$("$@" 2>&1) || status=$?
	((status)) || fail "'$*' succeeded: $output"
}

selected() {
	# shellcheck disable=SC2053
	case ${TEST_CASES:-} in
	'!'*) [[ $1 != ${TEST_CASES#!} ]] ;;
	*) [[ $1 == ${TEST_CASES:-*} ]] ;;
	esac
}

run_tests() {
	local name count=0 failed=0 log

	log=$(mktemp)
	set +e
	while read -r name <&3; do
		selected "$name" || continue
		count=$((count + 1))
		(
			set -eEo pipefail
			trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
			"test_$name"
		) >"$log" 2>&1 3<&-
		# Testing the subshell itself would switch "set -e" off in it.
		# shellcheck disable=SC2181
		if (($? == 0)); then
			echo "ok $count - $name"
		else
			echo "not ok $count - $name"
			awk '{ print "# " $0 }' "$log"
			failed=1
		fi
	done 3< <(sed -n 's/^test_\([[:alnum:]_]*\) *().*/\1/p' "$0")
	rm "$log"
	echo "1..$count"
	return "$failed"
}
