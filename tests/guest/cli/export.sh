#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmubox export. tests/host/prometheus.sh gives its output to the real tools.
#
# lab: -- @(exact*|restart*|driver_reload*|driver_interval*|driver_box*|driver_exports*|*claim*|odd*)
# lab: --kernel newest --driver in-tree -- exact*
# lab-all: --kernel @ends --driver in-tree -- !driver_*
# lab-all: --kernel newest -- !driver_on_gnr*
# lab-all: --machine gnr -- driver_on_gnr*

# shellcheck source=tests/guest/lib/traffic.sh
. tests/guest/lib/traffic.sh

file=$work/pmubox.prom
bytes='pmubox_memory_bytes_total{socket="1",die="0",node="1",channel="3",direction="read"}'

file_has() {
	matches "$(<"$file")" "$@"
}

bytes_are() {
	[[ $(<"$file") == *"$bytes $1"$'\n'* ]] && return
	grep -F "$bytes" "$file"
	return 1
}

add_64000_bytes() {
	labctl inject imc:1:3 $cas_read 1000
}

start_export() {
	touch "$work/started"
	umask 077
	in_background pmubox export --interval 1 "$file"
	exporter=$!
	eventually test "$file" -nt "$work/started"
}

stop_export() {
	kill "$exporter"
	wait "$exporter"
}

# Every counter of the first file is in the second, and no lower.
never_fell() {
	awk '/^#/ || !/_total\{/ { next }
	     FILENAME == ARGV[1] { before[$1] = $2; next }
	     $1 in before && $2 >= before[$1] { delete before[$1]; kept++ }
	     END { for (series in before) { print series; exit 1 }
		   exit !kept }' "$1" "$2"
}

set_socket_1() {
	local cpu

	for cpu in 2 3; do
		echo "$1" >/sys/devices/system/cpu/cpu$cpu/online
	done
}

test_exact_and_atomic() {
	rm -f "$file"
	start_export
	add_64000_bytes
	eventually bytes_are 64000
	file_has '!upi' '!pcie' '^pmubox_memory_running_ratio\{socket="0".*\} 1$'
	equal "$(stat -c %a "$file")" 644

	# What a reader has open is whole, and is never written again.
	exec 4<"$file"
	add_64000_bytes
	eventually bytes_are 128000
	matches "$(cat <&4)" '\} 64000$' '!\} 128000$' \
		'^pmubox_socket_incomplete\{socket="1",kind="memory"\} 0$'

	add_64000_bytes
	stop_export
	bytes_are 192000
	test ! -e "$file.tmp"
}

test_restart_goes_on_from_the_file() {
	rm -f "$file"
	printf '%s\r\n' '# HELP' "$bytes 5000000000000" >"$file"
	start_export
	exits 1 pmubox export "$file"
	printed 'another export is writing'
	add_64000_bytes
	eventually bytes_are 5000000064000
}

test_odd_file_of_comments_is_left_alone() {
	printf '%s\n' '' '#OPTIONS=' >"$file"
	exits 1 pmubox export -n 1 -i 0.1 "$file"
	printed ':2: not from pmubox export'
	equal "$(<"$file")" $'\n#OPTIONS='
}

test_multiplexing_shows_in_the_share() {
	rm -f "$file"
	crowd_channel
	start_export
	eventually file_has 'ratio\{socket="0",.*channel="0",direction="read"\} 0\.[45]' \
		'estimate\{socket="0",.*channel="0",direction="read"\} 1' \
		'estimate\{socket="0",.*channel="1",direction="read"\} 0' \
		'expected_ratio\{socket="0",kind="memory"\} 1$'
}

test_driver_gives_way_to_a_claim_and_recovers() {
	local share='ratio\{socket="1",.*channel="3",direction="read"\} '

	rm -f "$file"
	start_export
	in_background pmubox claim uncore_imc -- sleep 1000
	eventually file_has "${share}0\$"
	kill $!
	eventually file_has "${share}1\$"
	add_64000_bytes
	eventually bytes_are 64000
}

test_driver_gives_way_to_the_self_test() {
	rm -f "$file"
	labctl option traffic=1
	at_end 'labctl reset'
	start_export
	exits 0 pmubox doctor --test
	printed '^ok +clock-test +imc: 80 counters' '^ok +memory-test +read'
	eventually file_has 'ratio\{socket="1",.*channel="3",direction="read"\} 1$'
}

test_driver_reload_lowers_no_counter() {
	rm -f "$file"
	# The driver's statistics start at 0.
	reload
	start_export
	add_64000_bytes
	labctl reset-box imc:0:5
	eventually file_has '^pmubox_conflicts_total\{pmu="uncore_imc_5"\} [1-9]' \
		'^pmubox_bad_reads_total\{pmu="uncore_imc_0"\} 0$' \
		'^pmubox_starved_total\{pmu="uncore_imc_0"\} 0$'
	stop_export
	cp "$file" "$work/before"
	reload
	pmubox export -n 1 -i 0.1 "$file"
	never_fell "$work/before" "$file"
	bytes_are 64000
}

# The in-tree driver can oops here.
test_driver_counts_a_socket_that_returns() {
	rm -f "$file"
	start_export
	add_64000_bytes
	eventually bytes_are 64000
	at_end 'set_socket_1 1'
	set_socket_1 0
	eventually file_has '!socket="1"'
	set_socket_1 1
	eventually bytes_are 64000
	add_64000_bytes
	eventually bytes_are 128000
}

test_driver_interval_that_is_cut_short_is_not_whole() {
	pmubox export -i 40 >"$file" &
	pause 10
	at_end 'set_socket_1 1'
	set_socket_1 0
	wait $!
	file_has 'ratio\{socket="1",.*\} 0\.[12]' '!running_ratio\{socket="1",.*\} 1$' \
		'seconds_total\{socket="1",.*\} ([5-9]|1[01])\.' \
		'running_ratio\{socket="0",.*\} 1$'
}

test_driver_box_that_dies_spoils_the_total() {
	rm -f "$file"
	in_background pmubox export -m upi -i 1 "$file"
	eventually test -e "$file"
	file_has 'incomplete\{socket="1",kind="upi"\} 0'
	at_end "kill $! && wait $!; echo 1 >/sys/bus/pci/rescan; reload"
	remove_function upi:1:0
	eventually file_has 'incomplete\{socket="1",kind="upi"\} 1' \
		'incomplete\{socket="0",kind="upi"\} 0'
}

test_driver_exports_the_counts_of_other_metrics() {
	local at='\{socket="0",event="'

	at_end 'labctl reset'
	labctl workload 0 lookups=2e8 local-ns=80
	exits 0 pmubox export --measure cache,peak
	printed "^pmubox_awake_rate${at}memory_peak\"\\} 30[67][0-9]{9}\$" '!^pmubox_memory_bytes'
	equal "$(cut -d' ' -f1 <<<"$output" | grep -v '^#' | sort | uniq -d)" ''
	within "$(awk -F '[" ]' '$4 == "llc_clock" && $2 == 0 { value[++n] = $NF }
		END { print value[1] / value[2] }' <<<"$output")" 2e9 2
}

test_full_disk_keeps_the_last_file() {
	mkdir "$work/full"
	mount -t tmpfs -o size=32k tmpfs "$work/full"
	at_end "umount $work/full"
	pmubox export -n 1 -i 0.1 "$work/full/x.prom"
	cp "$work/full/x.prom" "$work/before"
	exits 1 pmubox export -n 1 -i 0.1 -m all "$work/full/x.prom"
	printed 'No space left'
	cmp "$work/before" "$work/full/x.prom"
	test ! -e "$work/full/x.prom.tmp"
}

test_odd_name_stays_text() {
	rm -f "$file"
	name_bus "$odd_name"
	exits 0 pmubox export --measure pcie --interval 0.1
	contains "$output" ',bus="=a\"b\\c,\n'$'\e''[31m{d}",direction="write"} 0'
	echo "${output//\} 0/\} 7}" >"$file"
	pmubox export -m pcie -n 1 -i 0.1 "$file"
	file_has '^pmubox_pcie_bytes.*\{d\}",direction="write"\} 7$'
}

# There the export takes every counter of a channel.
test_driver_on_gnr_shares_counters_with_perf() {
	rm -f "$file"
	start_export
	exits 0 perf stat -a -x , -e uncore_imc/cas_count_write/ \
		-e socket_imc/memory_read_bytes/ labctl inject imc:1:3 0xcf06 1000
	printed '^64000,bytes,.*,100\.00,' 'cas_count_write/,[0-9]+,100\.00,'
	add_64000_bytes
	eventually bytes_are 128000
}

run_tests
