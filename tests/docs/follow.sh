#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: follow.sh DIR
# Runs each script that extract.bash left in DIR, in a shell of its own.
# Those scripts are what calls the first three functions.
# shellcheck disable=SC2317

top=$PWD

announce() {
	at=$1
	echo "$at: $2"
}

sudo() {
	"$@"
}

# A reader such as head may end a pipeline early.
check_status() {
	(($1 == 141)) && return
	echo "$at: FAILED with status $1"
	exit 1
}

# Earlier pages may have changed the machine.
enter_scratch() {
	local name

	labctl reset
	[[ -d /sys/module/pmubox ]] || {
		modprobe -rq intel_uncore
		modprobe pmubox
	}
	cd "$(mktemp -d)" || exit
	for name in "$top"/*; do
		ln -s "$name" .
	done
}

follow() (
	[[ ! $LAB_MACHINE ]] || enter_scratch
	set -o pipefail
	trap 'check_status $?' ERR
	# shellcheck source=/dev/null
	. "$1"
)

status=0
for script in "$1"/*; do
	log=$(mktemp)
	# Not in a condition, which would switch the trap off.
	follow "$script" >"$log" 2>&1 </dev/null
	result=$?
	# perf exits with 0 after an event that it could not open.
	if ((result)) || grep -q '^ *<not supported>' "$log"; then
		cat "$log"
		echo "FAILED: ${script##*/}"
		status=1
	else
		[[ ! $VERBOSE ]] || cat "$log"
		echo "passed: ${script##*/} ($(grep -c '^announce' "$script") commands)"
	fi
	rm "$log"
done
exit "$status"
