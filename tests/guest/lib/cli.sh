# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Checks for the tests of the pmubox command, in the guest or on the host.

# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkfifo "$work/silence"

# Starting a program, such as sleep, is the dearest thing to do in the lab.
pause() {
	read -rt "$1" <>"$work/silence" || true
}

reload() {
	modprobe -r pmubox
	modprobe pmubox
}

# remove_function BOX: takes a PCI box off its bus, until a rescan.
remove_function() {
	local at

	at=$(labctl address "$1" control)
	echo 1 >"$(printf /sys/bus/pci/devices/0000:%02x:%02x.%x/remove \
		$((at >> 20)) $((at >> 15 & 31)) $((at >> 12 & 7)))"
}

# at_end COMMAND: runs it when this case ends, before those given earlier.
at_end() {
	endings="$1; ${endings-}"
	trap 'set +e; trap - ERR; eval "$endings"' EXIT
}

# in_background COMMAND...: until this case ends. Leaves its id in $!.
in_background() {
	"$@" &
	at_end "kill $! 2>/dev/null && wait $!"
}

# matches TEXT REGEX...: each must match a line. With "!" before it, none.
matches() {
	local regex wanted found

	for regex in "${@:2}"; do
		wanted=0 found=0
		[[ $regex != !* ]] || wanted=1
		grep -qaE -e "${regex#!}" <<<"$1" || found=$?
		((found != wanted)) || continue
		printf '%s\n' "wanted $regex in:" "${1:0:8000}"
		return 1
	done
}

# exits STATUS COMMAND...: leaves all that it printed in $output.
exits() {
	local status=0

	output=$("${@:2}" 2>&1) || status=$?
	((status == $1)) || fail "'${*:2}' gave $status, not $1: $output"
}

# printed REGEX...: as matches, on $output.
printed() {
	matches "$output" "$@"
}

# eventually COMMAND...: tries for 20 seconds of pauses.
eventually() {
	local try

	for ((try = 0; try < 20; try++)); do
		"$@" >/dev/null 2>&1 && return
		pause 1
	done
	"$@"
}

# prints COMMAND REGEX...: succeeds, and the output is as for matches.
prints() {
	output=$(eval "$1") && printed "${@:2}"
}

# unprivileged ARGUMENT...: pmubox, from where any user can reach it.
unprivileged() {
	install build/pmubox /tmp/pmubox
	setpriv --reuid nobody /tmp/pmubox "$@"
}
