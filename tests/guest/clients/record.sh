#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record, with a software leader and uncore members.
#
# lab: --kernel newest --clients
# lab-all: --kernel @ends --clients
# lab-all: --kernel @stock --clients
# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

# recorded PERF PMU EVENT [COMMAND]: what the samples of socket 1 add up to, when
# 1,000 reads are injected on each of its eight channels, or COMMAND is run.
recorded() {
	local cpus

	cpus=$(<"/sys/bus/event_source/devices/$2/cpumask")
	# The loop keeps the CPU awake, so that it takes a last sample.
	# shellcheck disable=SC2016
	"$1" record -q -o /tmp/perf.data -N -B --synth=no --no-bpf-event \
		-c 2000000 -C "$cpus" -e "{cpu-clock,$2/$3/}:S" -- \
		taskset -c "${cpus#*,}" sh -c "${4-labctl inject imc:1:all 0xcf05 1000}"'
			i=0; while [ $((i += 1)) -lt 3000 ]; do :; done'
	"$1" script -i /tmp/perf.data -F period,event |
		awk -v event="$3" '$2 ~ event { sum += $1 } END { print sum + 0 }'
}

test_box_member() {
	equal "$(recorded perf uncore_imc_0 cas_count_read)" 1000
}

test_no_sample_has_the_counts_of_another_tool() {
	equal "$(recorded perf uncore_imc_0 cas_count_read '
		labctl steady imc:1:0 0xf005 100000000
		labctl poke imc:1:0 control 0 0xf005')" 0
	labctl reset
	labctl poke imc:1:0 control 0 0
}

test_socket_member() {
	equal "$(recorded perf socket_imc memory_read_bytes)" 8000
}

test_socket_member_with_the_newest_perf() {
	equal "$(recorded perf-newest socket_imc memory_read_bytes)" 8000
}

run_tests
