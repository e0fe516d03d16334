#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmubox top as lines, CSV and JSON.
#
# lab: -- @(lines|odd*|driver_marks*|descriptor*)
# lab-all: -- @(csv|json|full_disk*|missing*)
# lab-all: --kernel @ends --driver in-tree -- !driver_*
# lab-all: --machine spr,snc=2 --kernel newest -- driver_*
# shellcheck disable=SC2016

# shellcheck source=tests/guest/lib/traffic.sh
. tests/guest/lib/traffic.sh

# The jq filter holds for the array of all samples in $output.
samples_are() {
	jq -es 'def flow($kind; $socket; $name; $direction): .traffic[] |
			select([.kind, .socket, .name, .direction] ==
			       [$kind, $socket, $name, $direction]);
		def near($rate): (.bytes_per_second / $rate - 1 | fabs) < 0.05;
		'"$1" <<<"$output" || fail "$output"
}

test_lines() {
	start_traffic
	eventually prints 'pmubox top --count 1' \
		'^[0-9:]{8} memory socket 0 total +read +12\.80 GB/s +write +3\.20 GB/s$' \
		"upi +socket 1 link 0 +receive $mb320" $'!\e' \
		"pcie +socket 1 bus $device_bus +read $mb100 +write +2\\.00 GB/s"
}

test_csv() {
	start_traffic
	eventually prints 'pmubox top --count 1 --csv --measure Memory' \
		'^time,kind,socket,die,node,name,direction,bytes_per_second,running_share,estimate$' \
		'^[0-9.]+,memory,1,0,1,"3",read,(640|639)[0-9]{6},1,false$' \
		'^[0-9.]+,memory,1,,,"total",write,0,1,false$' '!upi'
}

test_json() {
	start_traffic
	exits 0 pmubox top --json --count 2 --interval 0.5
	samples_are 'length == 2 and all(.seconds > 0.24) and
		all(flow("memory"; 0; "total"; "read") |
		    near(12.8e9) and .running_share == 1) and
		all(flow("upi"; 0; "0"; "transmit") | near(640e6) and .node == 0)'
}

test_odd_name_stays_text() {
	start_traffic
	name_bus "$odd_name"$'\xff'
	exits 0 pmubox top -n 1 -m pcie
	contains "$output" 'bus =a"b\c,\x0a\x1b[31m{d}\xff     read '
	exits 0 pmubox top -n 1 -m pcie --csv
	contains "$output" ",\"'"'=a""b\c,\x0a\x1b[31m{d}\xff",write,'
	name_bus "$odd_name"
	exits 0 pmubox top -n 1 -m pcie --json
	samples_are '.[0] | flow("pcie"; 1; "=a\"b\\c,\n\u001b[31m{d}"; "write") |
		near(2e9)'
}

test_driver_marks_a_disturbed_value() {
	start_traffic
	pmubox top -n 4 -m memory --json >"$work/json" &
	eventually test -s "$work/json"
	labctl reset-box imc:1:3
	wait $!
	output=$(<"$work/json")
	samples_are 'map(flow("memory"; 1; "3"; "read")) |
		any(.running_share < 1) and
		all(.bytes_per_second == null or near(640e6))'
}

test_driver_knows_snc_nodes() {
	exits 0 pmubox top -n 1 -i 0.1 -m memory --json
	samples_are '[.[0].traffic[] | select(.name != "total") | [.socket, .node]] |
		group_by(.) | map(.[0] + [length]) ==
		[[0, 0, 8], [0, 1, 8], [1, 2, 8], [1, 3, 8]]'
}

test_full_disk_is_a_failure() {
	exits 1 sh -c 'pmubox top -i 0.1 >/dev/full'
	printed 'cannot write the output'
}

test_descriptor_limit_never_hides_boxes() {
	exits 0 sh -c 'ulimit -Sn 16 && pmubox top -n 1'
	printed 'pcie +socket 1 total'
	exits 1 sh -c 'ulimit -n 16 && pmubox top -n 1'
	printed 'ulimit -n' '!total'
}

test_missing_privilege_is_named() {
	exits 1 unprivileged top -n 1
	printed CAP_PERFMON
}

run_tests
