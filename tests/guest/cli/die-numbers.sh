#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command gives each box its own socket, node and root bus, whichever CPUs
# are offline or were never there, and whichever ids firmware skipped.
#
# lab-all: --machine skx,small,sockets=4,cores=2,threads=1 --append possible_cpus=12 -- socket*
# lab-all: --machine skx,small,sockets=4,cores=2,threads=1 --kernel newest -- socket*
# lab-all: --machine skx,sockets=4,cores=2,threads=1 --kernel newest --driver in-tree -- socket_!(*_and_*|*_list)
# lab-all: --machine spr,small,dies=2 {--append possible_cpus=12|--kernel newest} -- die*

# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh

cpus=/sys/devices/system/cpu

# The labels of every box in the export.
boxes() {
	pmubox export -i 0.01 -m memory,pcie | grep -o '{socket=.*,die=.*}'
}

take_offline() {
	local cpu

	for cpu; do
		at_end "echo 1 >$cpus/cpu$cpu/online"
		echo 0 >"$cpus/cpu$cpu/online"
	done
}

# give_id ID CPU...: as firmware that skips ids would.
give_id() {
	local cpu file

	echo "$1" >"$work/id$1"
	for cpu in "${@:2}"; do
		file=$cpus/cpu$cpu/topology/physical_package_id
		mount --bind "$work/id$1" "$file"
		at_end "umount $file"
	done
}

# Sockets 2 and 3 become 3 and 4.
skip_an_id() {
	give_id 3 4 5
	give_id 4 6 7
	expected=${expected//socket=\"3\"/socket=\"4\"}
	expected=${expected//socket=\"2\"/socket=\"3\"}
}

begin() {
	# Newer kernels allow for no more CPUs than firmware lists.
	[[ $(</proc/cmdline) != *possible_cpus* ]] || equal "$(<$cpus/offline)" 8-11
	expected=$(boxes)
	matches "$expected" 'socket="1".*bus="0000:'
}

# same_but REGEX: the boxes that do not match it are labelled as before.
same_but() {
	diff <(grep -vE "$1" <<<"$expected") <(boxes)
}

test_socket_after_a_skipped_id() {
	begin
	skip_an_id
	same_but '^$'
}

# As with SMT switched off.
test_socket_after_a_skipped_id_with_a_cpu_offline() {
	begin
	take_offline 1
	skip_an_id
	same_but '^$'
}

# The numbers are inferred, as on the in-tree driver.
test_socket_after_a_skipped_id_without_the_list() {
	begin
	take_offline 1
	skip_an_id
	mount --bind /dev/null /sys/module/pmubox/domains
	at_end 'umount /sys/module/pmubox/domains'
	same_but '^$'
}

test_socket_after_an_offline_one() {
	begin
	take_offline 2 3
	same_but 'socket="1"'
}

# sysfs alone cannot tell these two gaps apart.
test_socket_after_an_offline_one_and_a_skipped_id() {
	begin
	take_offline 2 3
	skip_an_id
	same_but 'socket="1"'
	equal "$(grep scope=die /sys/module/pmubox/domains)" "$(printf 'scope=die %s\n' \
		'domain=0 socket=0 cpus=0-1' 'domain=1 socket=1 cpus=' \
		'domain=2 socket=2 cpus=4-5' 'domain=3 socket=3 cpus=6-7')"
}

test_die_offline_in_every_socket() {
	begin
	take_offline 2 3 4 5
	same_but 'socket="0",die="1"|socket="1",die="0"'
	exits 0 pmubox export -i 0.01
	printed 'incomplete\{socket="0",kind="memory"\} 1' \
		'incomplete\{socket="1",kind="memory"\} 1'
}

run_tests
