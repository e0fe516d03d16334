#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command on AMD's CPUs, with the names and labels that it has on Intel's.
#
# lab: --machine {rome|genoa} -- any_metrics
# lab-all: --machine genoa -- @(any_!(metrics)|genoa_*|complex_*)
# lab-all: --machine rome -- @(any_!(metrics)|rome_*)
# lab-all: --machine {turin|ryzen|rome,milan|turin,venice} -- any_@(metrics|self_test|estimates*)
# lab-all: --machine genoa,bergamo -- @(any_@(metrics|self_test|estimates*)|bergamo_*)
# lab-all: --machine rome,model=0x71 -- cache_only*
# lab-all: --machine rome,naples --kernel @ends -- @(any_@(metrics|self_test|estimates*)|naples_*)
# lab-all: --machine genoa --kernel newest -- @(any_metrics|genoa_labels|complex_*)
# lab-all: --machine genoa,snc=2 -- nodes_*
# lab-all: --machine rome,cpuid-bits=0 --driver none -- no_counters*
# shellcheck disable=SC2016

# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh
# shellcheck source=tests/guest/lib/workload.sh
. tests/guest/lib/workload.sh

cpus=/sys/devices/system/cpu
load=(read=2e10 write=5e9 lookups=2e8 miss-ratio=0.4 local-ns=80 remote=0.25 remote-ns=200
	upi-transmit=8e9 upi-receive=3e9 pcie-read=4e8 pcie-write=2e9)

# On each node of socket 0. Sets "wanted" as start_workload does.
start_load() {
	local node share=1 nodes=0

	at_end 'labctl reset'
	[[ $LAB_MACHINE != *naples* ]] || nodes='0 1' share=2
	for node in $nodes; do
		if [[ $LAB_MACHINE == ryzen* ]]; then
			labctl workload "$node" "${load[@]:0:4}" local-ns=110
		else
			labctl workload "$node" "${load[@]}"
		fi
	done

	wanted='llc_miss_ratio: 0.4, upi_receive: null, upi_transmit: null, pcie_read: null'
	if [[ $LAB_MACHINE == rome* ]]; then
		wanted+=", memory_total: ($share * 25e9), memory_read: null, memory_write: null,
			read_latency: null, read_latency_cycles: 275"
	else
		wanted+=', memory_read: 2e10, memory_write: 5e9, read_latency: 110'
	fi
	case $LAB_MACHINE in
	*naples* | *venice* | ryzen*) return ;;
	rome*) ;;
	turin*) wanted+=', upi_receive: 3e9' ;&
	*) wanted+=', pcie_read: 4e8, pcie_write: 2e9' ;;&
	genoa | turin) wanted+=", memory_peak: $(fact 0 memory-peak)" ;;
	esac
	wanted+=', upi_transmit: 8e9'
}

take_offline() {
	local cpu

	for cpu; do
		at_end "echo 1 >$cpus/cpu$cpu/online"
		echo 0 >"$cpus/cpu$cpu/online"
	done
}

test_any_metrics() {
	start_load
	exits 0 pmubox stat --json --count 1 --interval 0.5
	gives_the_workload
	records_are 'all(.[]; .bus == null) and (at("llc_miss_ratio").estimate | not)'
	if [[ $LAB_MACHINE == rome* ]]; then
		records_are 'at("memory_total").estimate'
	else
		records_are 'all(.[]; .metric != "memory_total" and .metric != "read_latency_cycles")'
	fi
}

test_any_self_test() {
	at_end 'labctl reset'
	labctl option traffic=1
	exits 0 pmubox doctor --test
	[[ $LAB_MACHINE == *bergamo* ]] || printed '^ok +clock-test +(imc|df): ' '!left out'
	printed '^ok +cpu +Zen [1-6]' '^ok +driver .*amd_\*' \
		'^ok +memory-test +wrote 64 MiB on node 0: socket 0 counted 6[45]\.' \
		'^ok +memory-test +read 64 MiB on node 0: socket 0 counted 6[45]\.'
}

# marked KIND true|false: each output says so of that kind, when it is measured alone.
marked() {
	local kind=$1 mark=$2 other=false shown='B/s\*' absent='B/s( |$)' flag=1

	[[ $mark == true ]] || other=true absent=$shown shown='B/s( |$)' flag=0
	prints "pmubox stat -n 1 -i 0.3 -m $kind" "$shown" "!$absent"
	prints "pmubox stat -n 1 -i 0.3 -m $kind --csv" "[0-9],\"B/s\",$mark," "![0-9],\"B/s\",$other,"
	exits 0 pmubox stat -n 1 -i 0.3 -m "$kind" --json
	records_are "map(select(.value) | .estimate) | unique == [$mark]"
	prints "pmubox top -n 1 -i 0.3 -m $kind" "$shown" "!$absent"
	prints "pmubox top -n 1 -i 0.3 -m $kind --csv" ",$mark\$" "!,$other\$"
	prints "pmubox top -n 1 -i 0.3 -m $kind --json" "\"estimate\": ?$mark" "!\"estimate\": ?$other"
	prints "pmubox export -i 0.3 -m $kind" "^pmubox_${kind}_estimate.* $flag\$" \
		"!^pmubox_${kind}_estimate.* $((!flag))\$"
}

test_any_estimates_are_marked_in_every_output() {
	start_load
	case $LAB_MACHINE in
	rome* | *bergamo*) marked memory true ;;&
	*naples*) ;;
	rome*) marked upi true ;;
	*bergamo*) marked upi false ;;
	ryzen* | *venice*) marked memory false ;;
	*)
		marked memory false
		marked upi false
		;;
	esac
}

# The alert PmuboxNotCounting compares these two figures.
test_any_estimates_have_the_time_that_the_export_expects() {
	local topics wanted

	for topics in memory all; do
		case $LAB_MACHINE:$topics in
		*naples*) wanted=1 ;;
		rome*:memory) wanted=0.5 ;;
		rome*:all | *bergamo:memory) wanted=0.333333 ;;
		*bergamo:all) wanted=0.2 ;;
		*) wanted=1 ;;
		esac
		exits 0 pmubox export --interval 5 --measure $topics
		printed "^pmubox_socket_expected_ratio\\{socket=\"0\",kind=\"memory\"\\} $wanted\$"
		awk -v wanted=$wanted '/^pmubox_memory_running_seconds/ {
			seen = 1; if ($2 < 0.95 * 5 * wanted) { print; short = 1 } }
			END { exit short || !seen }' <<<"$output"
	done
}

test_any_list_and_claim() {
	exits 0 pmubox list
	printed '^l3: msr, 6 counters of 48 bits' '^  l3 3: box 0' '^  fabric 1: box 0' \
		'socket_l3/llc_misses/' 'socket_df/upi_transmit_bytes/' 'uncore_df/link3_transmit_bytes/'
	exits 0 pmubox claim -C 2 uncore_l3:1-5 -- pmubox stat --json -n 1 -i 0.2 -e llc_lookups,llc_misses
	records_are 'at("llc_misses").estimate and all(.[] | select(.socket == 1); .estimate | not)'
}

test_any_switch_leaves_the_kernels_pmus() {
	at_end 'modprobe pmubox'
	contains "$(pmubox switch)" 'already counts beside'
	contains "$(pmubox switch --back)" 'leaves the uncore'
	equal "$(cd /sys/bus/event_source/devices && echo *_l3)" amd_l3
	exits 1 pmubox doctor
	printed '^ok +cpu +supported' '^PROBLEM +driver +pmubox is not loaded' '!intel_uncore'
	modprobe pmubox uncore=0
	contains "$(pmubox switch)" 'now counts beside'
	equal "$(cd /sys/bus/event_source/devices && echo *_l3)" 'amd_l3 socket_l3 uncore_l3'
}

test_any_module_matches_the_cpu() {
	matches "$(modprobe --resolve-alias "$(<$cpus/modalias)")" '^pmubox$'
}

test_genoa_labels() {
	at_end 'labctl reset'
	labctl steady imc:1:11 0x10a 10000000
	labctl steady df:1:0 0xd0f003e1f 5000000
	exits 0 pmubox export --measure all --interval 0.5
	printed '^pmubox_memory_bytes_total\{socket="1",die="0",node="1",channel="11",direction="read"\} 3[12][0-9]{7}$' \
		'^pmubox_upi_bytes_total\{socket="1",die="0",node="1",link="7",direction="transmit"\} [1-9]' \
		'^pmubox_pcie_bytes_total\{socket="0",die="0",node="0",bus="stack3",direction="write"\} 0' \
		'^pmubox_events_total\{socket="1",event="llc_miss_sampled_ns"\} 0' \
		'^pmubox_events_total\{socket="1",event="llc_miss_samples"\} 0' \
		'!die="[^0]' '!direction="receive"' '!incomplete.*\} 1'
	exits 0 pmubox top --count 1
	printed 'memory socket 1 total +read 6(39|40)\... MB/s +write +0\.00  B/s$' \
		'upi +socket 1 link 7 +transmit 3(19|20)\... MB/s\*$' '!receive'
}

test_genoa_links_or_stacks_alone_are_exact() {
	local kind

	start_load
	for kind in upi pcie; do
		exits 0 pmubox stat --json -n 1 -i 0.2 -m $kind
		records_are 'any(.value > 0) and all(.estimate | not)'
	done
}

test_genoa_total_of_both_directions_by_name() {
	start_load
	exits 0 pmubox stat --json -n 1 -i 0.2 -M memory_total
	records_are 'at("memory_total") | near(25e9) and (.estimate | not)'
}

# load_from_dump TYPE...
load_from_dump() {
	at_end "pmubox unload $*; modprobe -r pmubox_runtime; reload"
	pmubox dump "$@" >"$work/amd.json"
	modprobe -r pmubox
	modprobe pmubox uncore=0
	modprobe pmubox_runtime
	pmubox load "$work/amd.json"
	pmubox dump "$@" | diff "$work/amd.json" -
}

test_genoa_types_load_from_their_dump() {
	load_from_dump imc df l3
	start_load
	exits 0 pmubox stat --json --count 1 --interval 0.5
	gives_the_workload
}

# screen_shows REGEX...
screen_shows() {
	local tmux=(env LANG=C.UTF-8 tmux -u -f /dev/null -S "$work/tmux-$BASHPID")

	"${tmux[@]}" new-session -d -x 100 -y 60 'pmubox top'
	at_end "${tmux[*]} kill-server"
	pause 1.2
	eventually prints "${tmux[*]} capture-pane -p" "$@"
}

test_rome_memory_is_a_marked_estimate() {
	start_load
	exits 0 pmubox stat -n 1 -i 0.5
	printed '^Memory read and write +2[45]\... GB/s\*' '^Read latency in cycles +27[45] ' '!^Memory read  '
	exits 0 pmubox top --count 1 --measure memory
	printed 'socket 0 total +both +2[45]\... GB/s\*$' 'socket 0 channel 7 +both +[0-9.]+ GB/s\*$' '!read'
	exits 0 pmubox export
	printed '^pmubox_memory_running_ratio\{socket="0",die="0",node="0",channel="7",direction="both"\} 0\.[45]'
	screen_shows '^Memory +both +history' 'socket 0 +2[45]\... GB/s\* ?█' \
		'^UPI +transmit +history' 'socket 0 +27[45] +40\.0%'
}

test_rome_links_are_an_estimate_though_they_fit() {
	at_end 'labctl reset'
	exits 0 pmubox stat --json -e upi_transmit_bytes -- labctl inject df:0:0 0x7000002c7 1000
	records_are 'at("upi_transmit_bytes") | .value == 32000 and .running_share == 1 and .estimate'
	prints 'pmubox stat -n 1 -i 0.1 -m upi' 'seconds; \* is an estimate from approximate events$'
	prints 'pmubox stat -n 1 -i 0.1' 'from approximate events or part of that time$'
}

test_rome_says_what_it_has_instead() {
	exits 1 pmubox stat -n 1 -M memory_write
	printed 'this CPU gives only memory_total'
	prints 'pmubox stat -n 1 -i 0.1' '^-- this CPU gives only memory_total: memory_read memory_write$' \
		'^-- this CPU gives only read_latency_cycles: read_latency$'
	exits 0 pmubox export -i 0.1 -m memory,pcie
	printed 'no event is known that counts pcie traffic' '!counts memory'
	exits 0 pmubox top -n 1 -i 0.1 -m memory,pcie
	printed 'no event is known that counts pcie traffic'
	exits 0 pmubox export -i 0.1 -m all
	printed '!no event is known'
}

test_rome_estimates_stay_marked_in_a_type_file() {
	load_from_dump df l3
	exits 0 pmubox stat --json -n 1 -i 0.1 -m upi
	records_are 'at("upi_transmit") | .running_share == 1 and .estimate'
}

test_bergamo_says_why_it_has_no_controllers() {
	at_end 'labctl reset'
	labctl option traffic=1
	exits 0 pmubox stat -n 1 -i 0.3 -M memory_total
	exits 0 pmubox doctor
	printed '^note +units +imc is left out, since this CPU does not say where .* is estimated' \
		'^warning +load +imc skipped: CPUID gives 32 counters for 12 boxes' '^ok +refusals'
	prints 'pmubox stat -n 1 -i 0.3' "^-- the driver refused its unit; 'pmubox doctor' says why"

	in_background pmubox export --interval 1 "$work/export.prom"
	eventually test -s "$work/export.prom"
	exits 0 pmubox doctor --test
	printed '^untested +clock-test +imc: it is left out'
	# The last four channels' events can then not be selected.
	labctl option stuck-at-0=df:1:0:control:0x200000000
	exits 1 pmubox doctor --test
	printed '^PROBLEM +memory-test +read 64 MiB on node 1' '^ok +memory-test +read 64 MiB on node 0'
}

test_rome_self_test_finds_wrong_events_beside_an_export() {
	at_end 'labctl reset'
	labctl option traffic=1
	in_background pmubox export --interval 1 "$work/export.prom"
	eventually test -s "$work/export.prom"
	exits 0 pmubox doctor --test
	# No channel's event can then be selected.
	labctl option stuck-at-0=df:1:0:control:0x800
	exits 1 pmubox doctor --test
	printed '^PROBLEM +memory-test +read 64 MiB on node 1' '^ok +memory-test +read 64 MiB on node 0'
}

test_cache_only_where_no_traffic_is_known() {
	start_load
	exits 1 pmubox export
	printed 'no event is known that counts this traffic'
	exits 1 pmubox stat -n 1 -M memory_read
	printed 'no event is known for it'
	exits 0 pmubox export --measure all
	printed 'event="llc_misses"\} [1-9]' '!pmubox_memory'
	screen_shows 'socket 0 +27[45] +40\.0%' '!Memory'
	exits 0 pmubox doctor --test
	printed '^untested +memory-test'
}

test_naples_has_a_die_for_each_fabric() {
	start_load
	exits 0 pmubox export
	printed 'socket="0",die="1",node="1",channel="1",direction="both"\} [1-9]' \
		'socket="1",die="1",node="3",channel="1"' '!channel="2"' '!incomplete.*\} 1'
	# No multiplexing is needed here, and yet it is only an estimate.
	exits 0 pmubox top --count 1
	printed 'socket 0 total +both +(49|50)\... GB/s\*$'
	prints "pmubox top -n 1 -i 0.1 --json | jq -c '.traffic | map([.estimate, .running_share]) | unique'" \
		'^\[\[true,1\]\]$'
	exits 0 pmubox stat --json -n 1 -i 0.2 --per-node -m memory
	records_are '[at("memory_total")] | map(.node) == [0, 1] and all(near(25e9) and .estimate)'
}

test_naples_memory_of_an_offline_fabric_is_missed() {
	start_load
	take_offline 4 5 6 7
	exits 0 pmubox stat --json -n 1 -i 0.2
	records_are 'at("memory_total").value == null and (at("llc_miss_ratio") | near(0.4))'
	exits 0 pmubox export -i 0.1
	printed 'incomplete\{socket="0",kind="memory"\} 1' 'incomplete\{socket="1",kind="memory"\} 0'
}

# lookups SCRIPT: counts them while it runs. Complex 0 has 64, and complex 1 has 6400.
lookups() {
	exits 0 pmubox stat --json -e llc_lookups,memory_read_bytes -- sh -c "$1
		labctl inject l3:0:0 0xff04 64; labctl inject l3:0:1 0xff04 6400
		labctl inject imc:0 0x10a 1"
}

test_complex_sums() {
	lookups :
	records_are 'at("llc_lookups") | .value == 6464 and (.estimate | not)'
}

test_complex_that_is_offline_leaves_the_totals_whole() {
	take_offline 2 3
	lookups :
	records_are '[at("llc_lookups", "memory_read_bytes")] |
		map(.value) == [64, 768] and all(.estimate | not)'
}

test_complex_that_comes_or_goes_makes_an_estimate() {
	take_offline 2 3
	lookups "echo 1 >$cpus/cpu2/online"
	records_are 'map(select(.estimate) | [.metric, .socket]) == [["llc_lookups", 0]]'
	lookups "echo 0 >$cpus/cpu2/online; sleep 1"
	records_are 'map(select(.estimate) | [.metric, .socket]) == [["llc_lookups", 0]]'
}

# No source says which memory controllers serve which node.
test_nodes_of_one_fabric_label_no_channel() {
	prints 'pmubox export -i 0.1' 'socket="0",die="0",node="",channel="0"' '!node="[0-9]'
	take_offline 2 3
	prints 'pmubox export -i 0.1' 'socket="0",die="0",node="",channel="0"' '!node="[0-9]'
}

test_no_counters_in_cpuid() {
	exits 1 pmubox switch
	exits 1 pmubox doctor
	printed '^PROBLEM +cpu .*CPUID shows no uncore counters' '^warning +load .*no such counters'
}

run_tests
