#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmubox stat gives back what the lab's workload was set to.
#
# lab: -- @(metrics|command*|table)
# lab: --kernel newest --driver in-tree -- in_tree
# lab: --machine gnr -- @(metrics|starts*)
# lab: --machine gnr,chas=12,snc=2 -- nodes
# lab-all: -- !@(metrics|command*|table|in_tree|starts*|nodes*|guess*|client|agrees*|modifier*|no_events*)
# lab-all: --machine {skx|icx|skx,stepping=7|skx,cpx|spr,emr|spr,hbms=4,cxls=2|icx,model=0x6c} -- metrics
# lab-all: --machine gnr,chas=12{,cxls=2|,gnr-d|,srf|,cwf|,grr} --kernel newest -- metrics
# lab-all: --machine {skx|icx|gnr,chas=12|gnr,chas=12,srf,cxls=2} -- @(multiplexed|sleep*|ports)
# lab-all: --machine gnr,chas=12,{cwf|grr} --kernel newest -- multiplexed
# lab-all: --machine spr,hbms=4,cxls=2 -- @(guess*|multiplexed)
# lab-all: --machine gnr,chas=12,snc=2 -- nodes_*
# lab-all: --machine spr,snc=2 --kernel newest -- nodes
# lab-all: --machine {skx|gnr,chas=12} --kernel newest --driver in-tree -- in_tree
# lab-all: --kernel 6.12 --driver in-tree -- intel_names
# lab-all: --machine {skx|icx|spr,chas=8|gnr,chas=12} --kernel newest --clients -- agrees*
# lab-all: --machine {spr,emr|gnr,chas=12,srf|gnr,chas=12,cwf|gnr,chas=12,grr} --kernel newest --clients -- agrees*
# lab-all: --machine skx -- modifier*
# lab-all: --machine dmr -- no_events*
# lab-all: --machine @desktops -- client
# shellcheck disable=SC2016

# shellcheck source=tests/guest/lib/traffic.sh
. tests/guest/lib/traffic.sh
# shellcheck source=tests/guest/lib/workload.sh
. tests/guest/lib/workload.sh

test_metrics() {
	start_workload
	exits 0 pmubox stat --json --count 1 --interval 0.3
	gives_the_workload
}

# Other users want the counters of the same boxes, and of the socket PMUs.
test_multiplexed() {
	local unit events=()

	start_workload
	for unit in uncore_imc uncore_upi uncore_hbm uncore_cxlcm uncore_cxldp socket_cha socket_iio; do
		compgen -G "/sys/bus/event_source/devices/$unit*" >/dev/null || continue
		events+=(-e "$unit/event=0x70/,$unit/event=0x71/,$unit/event=0x72/,$unit/event=0x73/")
		# It has eight counters.
		[[ $unit != uncore_cxlcm ]] || events+=(--event=uncore_cxlcm/event=0x7{4..7}/)
	done
	exits 0 perf stat -a -o /dev/null "${events[@]}" pmubox stat --json --count 1 --interval 2
	gives_the_workload
	records_are 'all(at("memory_read", "upi_transmit", "pcie_write", "llc_miss_ratio",
		"hbm_read", "cxl_write", "pmem_read");
		.value == null or (.estimate and .running_share < 0.9))'
}

test_table() {
	start_workload
	labctl workload 1 read=1e9
	exits 0 pmubox stat -n 1 -i 0.3
	printed '^ +socket 0 +socket 1$' '^Memory read +(19\.9.|20\.0.) GB/s +(99.\... MB|1\.00 GB)/s$' \
		'^Share of that peak +8\.1% +0\.3%$' '^Read latency +110 ns\* +--$' \
		'^Uncore frequency +2\.00 GHz' '!^CXL read' '!asleep' '!.{81}' \
		"^0000:[0-9a-f]{2}, socket 0 +$mb400 +2\\.00 GB/s" '!, socket 1' \
		'^-- there were no such reads: .*read_latency' '^-- no event is known for it on this CPU: cxl_read'
}

test_command_is_run_and_its_status_passed_on() {
	local count='labctl inject imc:1:3 0xcf05 1000'

	exits 7 pmubox stat -e memory_read_bytes --csv -- sh -c "$count; exit 7"
	printed '^time,seconds,metric,socket,node,bus,port,devices,value,unit,estimate,running_share,reason$' \
		'^[0-9.]+,[0-9.]+,"memory_read_bytes",1,,,,,64000,"B",false,1.0,$'
	equal "$(pmubox stat -m memory echo only this 2>/dev/null)" 'only this'
	equal "$(ulimit -Sn 64 && taskset 4 pmubox stat -m peak -o /dev/null sh -c \
		'ulimit -n; grep ^Cpus_allowed_list /proc/$$/status')" $'64\nCpus_allowed_list:\t2'
	exits 127 pmubox stat -m memory no-such-program
	printed 'no-such-program: No such file' '!Memory'
	exits 143 pmubox stat -m memory -- sh -c 'kill $PPID; exec sleep 100'
	printed '^Memory read'
}

test_intervals_and_interrupt() {
	start_traffic
	exits 0 pmubox stat -m memory --json -i 0.4 -- sleep 1
	jq -es 'length == 3 and all(.metrics[0].value / 12.8e9 - 1 | fabs < 0.02)' <<<"$output"
	exits 0 timeout --preserve-status -s INT 2 pmubox stat -m memory
	printed '^Memory read +12\.80 GB/s' '^1\.[0-9]{3} seconds$'
	exits 1 pmubox stat -m memory -o /dev/full true
	printed 'No space left'
}

# The guest's clock counts instructions, and stands still while the host serves a file.
test_starts_quickly_with_few_descriptors() {
	local before took

	ulimit -n 256
	pmubox stat -o /dev/null bash -c :
	before=${EPOCHREALTIME/./}
	took=$(($(pmubox stat -o "$work/table" bash -c 'echo ${EPOCHREALTIME/./}') - before))
	echo "# its command ran after $took us"
	((took < 100000))
	matches "$(<"$work/table")" '^Memory peak +[1-9]' '!descriptors'
}

test_nodes() {
	at_end 'labctl reset'
	labctl workload 0:0 read=8e9 lookups=1e8 local-ns=90
	labctl workload 0:1 read=2e9 lookups=3e8 local-ns=150 upi-transmit=1e9
	exits 0 pmubox stat --per-node --json -n 1 -i 0.3
	records_are 'def on($node; $name): at($name) | select(.node == $node);
		(on(0; "memory_read") | near(8e9)) and (on(1; "memory_read") | near(2e9)) and
		(on(0; "read_latency") | near(90)) and (on(1; "read_latency") | near(150)) and
		(on(1; "uncore_frequency") | near(2e9)) and
		(on(1; "memory_peak") | near('"$(fact 0:1 memory-peak)"')) and
		(on(null; "upi_transmit") | near(1e9))'
	exits 0 pmubox stat --per-node -m memory -n 1 -i 0.3
	printed '^ +node 0 +node 1 ' '^Memory read +(7\.99|8\.00) GB/s +(1\.99|2\.00) GB/s '
}

test_nodes_keep_their_boxes_without_their_cpus() {
	local cpu

	at_end 'labctl reset'
	for cpu in /sys/devices/system/node/node1/cpu[0-9]*; do
		at_end "echo 1 >$cpu/online"
		echo 0 >"$cpu/online"
	done
	labctl workload 0:0 read=8e9
	labctl workload 0:1 read=2e9 upi-transmit=1e9
	exits 0 pmubox stat --per-node -m memory,upi --json -n 1 -i 0.3
	records_are '([at("memory_read") | [.node, (.value / 1e9 | round)]] == [[0, 8], [1, 2]]) and
		(at("upi_transmit") | .node == null)'
}

# No register says which node a channel has.
test_nodes_guessed_wrong_still_add_up() {
	at_end 'labctl reset'
	labctl option block-clusters
	labctl workload 0:0 read=8e9 lookups=1e8 local-ns=90
	labctl workload 0:1 read=2e9 lookups=3e8 local-ns=150
	exits 0 pmubox stat --per-node -m memory,cache --json -n 1 -i 0.3
	records_are '({value: [at("memory_read").value] | add} | near(1e10)) and
		([at("read_latency").value / 10 | round] == [9, 15])'
}

# Each of these changes what the manual says rests on it, and nothing else.
test_guesses_spoil_only_their_own_metrics() {
	local option

	for option in cxl-port-events inbound-reads wide-hbm fast-links; do
		labctl reset
		labctl option $option
		start_workload
		case $option in
		wide-hbm) wanted+=', hbm_read: 3.5e8, hbm_write: 1.5e8' ;;
		fast-links) wanted+=", upi_transmit_utilisation: (2 * $(fact 0 upi-transmit-utilisation)),
			upi_receive_utilisation: (2 * $(fact 0 upi-receive-utilisation))" ;;
		esac
		exits 0 pmubox stat --json --count 1 --interval 0.3
		gives_the_workload
	done
}

# perf's metrics are of the whole machine, so every socket gets the workload.
test_agrees_with_perf() {
	local ours theirs factor value compared=0 least=8 sockets=2 pmem=()
	local links=(remote=0.25 remote-ns=200 upi-transmit=8e9 upi-receive=3e9)

	at_end 'labctl reset'
	[[ $LAB_MACHINE != skx* ]] || least=4
	[[ $LAB_MACHINE != *grr* ]] || least=3 sockets=1 links=()
	if labctl workload 0 pmem-read=1 2>/dev/null; then
		pmem=(pmem-read=7e8 pmem-write=3e8) least=$((least + 2))
	fi
	labctl workload all read=2e10 write=5e9 lookups=2e8 local-ns=80 "${links[@]}" \
		pcie-read=4e8 pcie-write=2e9 "${pmem[@]}"
	exits 0 pmubox stat --json --count 1 --interval 0.3
	perf-newest list metric >"$work/metrics"
	while read -r ours theirs factor; do
		grep -qw "${theirs:-no such metric}" "$work/metrics" || continue
		# perf puts one's filter in the wrong register, and takes the cores for the slices.
		[[ $LAB_MACHINE/$ours != skx*/@(remote_read_share|uncore_frequency) ]] || continue
		value=$(perf-newest stat -a -j -M "$theirs" sleep 20 2>&1 |
			jq -rR 'fromjson? | select(."metric-unit" // "" | endswith(" '"$theirs"'")) |
				."metric-value"')
		echo "# $theirs is $value"
		records_are "at(\"$ours\") | near($value * $factor)"
		compared=$((compared + 1))
	done <<-END
		memory_read memory_bandwidth_read 1e6/$sockets
		memory_write memory_bandwidth_write 1e6/$sockets
		${pmem:+pmem_read pmem_memory_bandwidth_read 1e6/$sockets}
		${pmem:+pmem_write pmem_memory_bandwidth_write 1e6/$sockets}
		read_latency llc_demand_data_read_miss_latency 1
		local_read_latency llc_demand_data_read_miss_latency_for_local_requests 1
		remote_read_latency llc_demand_data_read_miss_latency_for_remote_requests 1
		remote_read_share numa_reads_addressed_to_remote_dram 0.01
		uncore_frequency uncore_frequency 1e9
		upi_transmit upi_data_transmit_bw 1e6/$sockets
		upi_receive upi_data_receive_bw 1e6/$sockets
		pcie_read iio_bandwidth_read 1e6/$sockets
		pcie_write iio_bandwidth_write 1e6/$sockets
	END
	((compared >= least)) || fail "perf has only $compared of the metrics"
}

test_ports() {
	at_end 'labctl reset'
	labctl workload 0 pcie-read=4e8 pcie-write=2e9 port=2
	exits 0 pmubox stat -m ports --json -n 1 -i 1
	records_are '[.[] | select(.port != null and .value != 0)] |
		map([.metric, .port]) == [["pcie_read", 2], ["pcie_write", 2]] and
		(.[0] | near(4e8)) and (.[1] | near(2e9))'
}

test_sleep_does_not_lengthen_the_latency() {
	local option

	at_end 'labctl reset'
	for option in fixed-hclk=0 fixed-hclk=1; do
		labctl option "$option"
		labctl workload 0 read=1e10 lookups=2e8 local-ns=90 duty=0.5
		exits 0 pmubox stat -m cache,peak --json -n 1
		# The guest's own work keeps the socket awake for a few percent more.
		records_are '(at("sleep_share").value | . > 0.44 and . <= 0.5) and
			(at("read_latency") | near(90)) and
			(at("uncore_frequency") | near(2e9) and .estimate) and
			(at("memory_peak") | near('"$(fact 0 memory-peak)"')) and
			all(.[] | select(.socket == 1 and .metric == "uncore_frequency");
			    .reason | test("slept"))'
	done
	# Now only the slow clock itself can tell.
	labctl option shallow-idle
	labctl workload 0 lookups=2e8 duty=0.3
	exits 0 pmubox stat -m cache --json -n 1
	records_are 'at("read_latency") | .reason | test("slept")'
}

test_unknown_sleep_gives_no_latency() {
	at_end 'labctl reset'
	labctl workload 0 lookups=2e8 duty=0.5
	exits 0 pmubox claim uncore_imc_3 -- pmubox stat -m cache --json -n 1
	records_are 'all(at("read_latency", "uncore_frequency"); .value == null and
		(.reason | test("hold"))) and (at("llc_miss_ratio") | near(0.5))'
}

test_peak_returns_after_a_claim() {
	start_workload
	in_background pmubox claim uncore_imc_3 -- sleep 2
	pause 1
	exits 0 pmubox stat -m peak,upi --json -n 5 -i 0.5
	jq -es 'map(first(.metrics[] | select(.metric == "memory_peak")).value) |
		first == null and last > 0' <<<"$output" || fail "$output"
}

test_metric_that_is_named_is_shown_at_0() {
	start_workload
	exits 0 pmubox stat -M sleep_share -n 1 -i 0.1
	printed '^Time asleep +0\.0% '
	labctl workload 0 read=1e9
	prints 'pmubox stat -n 1 -i 0.1' '!^HBM'
	prints 'pmubox stat -n 1 -i 0.1 -m hbm,cxl,pmem,cache,peak' '^HBM read +0\.00  B/s'
	prints 'pmubox stat -n 1 -i 0.1 -m hbm' '^HBM read +0\.00  B/s'
	exits 0 pmubox export -m memory,cxl -i 0.1
	printed 'socket 0 has no cxl_read: no event is known'
}

test_empty_channels_and_links_are_no_part_of_a_peak() {
	at_end 'labctl reset'
	labctl option still=imc:0:2
	labctl option still=upi:0:1
	labctl workload 0 read=1e10 upi-transmit=1e10
	exits 0 pmubox stat -m peak --json -n 1 -i 0.1
	records_are '(at("memory_peak") | near('"$(fact 0 memory-peak)"')) and
		(at("upi_transmit_utilisation") | near('"$(fact 0 upi-transmit-utilisation)"'))'
}

test_share_above_the_peak_is_refused() {
	at_end 'labctl reset'
	labctl option other-gear
	labctl workload 0 read=4e11
	exits 0 pmubox stat -M memory_utilisation --json -n 1 -i 0.1
	records_are 'at("memory_utilisation") | .reason | test("above 100%")'
}

test_no_counter_gives_a_reason() {
	start_workload
	exits 0 pmubox claim uncore_imc_3 -- pmubox stat -m memory,peak,upi --json -n 1 -i 0.1
	records_are 'all(at("memory_read", "memory_peak"); .value == null and (.reason | test("hold")))
		and (at("upi_transmit") | near(8e9))'
}

test_box_that_dies_spoils_its_socket() {
	start_workload
	at_end 'echo 1 >/sys/bus/pci/rescan; reload'
	remove_function upi:0:0
	exits 0 pmubox stat -m upi,peak --json -n 1 -i 0.1
	records_are 'all(at("upi_transmit", "upi_transmit_utilisation"); .reason | test("reached"))'
}

test_bus_is_named_by_its_devices() {
	start_traffic
	add_devices
	exits 0 pmubox stat -m pcie -n 1 -i 0.1
	printed '^0000:84, socket 1 .* GB/s +2 x Intel Corporation I350 [A-Za-z ]*$'

	name_devices_oddly
	exits 0 pmubox stat -m pcie -n 1 -i 0.1
	printed ' 2 x =A,"B" \\x1b\[31m' $'!\e'
	exits 0 pmubox stat -m pcie -n 1 -i 0.1 --csv
	printed ',"2 x =A,""B"" \\x1b\[31m' $'!\e'
	exits 0 pmubox stat -m pcie -n 1 -i 0.1 --json
	records_are 'any(.devices // "" | . == "2 x =A,\"B\" \\x1b[31m\\xff")'
}

test_odd_name_stays_text() {
	start_traffic
	name_bus "$odd_name"
	exits 0 pmubox stat -m pcie -n 1 -i 0.1
	contains "$output" '=a"b\c,\x0a\x1b[31m{d}, socket 1'
	exits 0 pmubox stat -m pcie -n 1 -i 0.1 --csv
	contains "$output" ",\"'"'=a""b\c,\x0a\x1b[31m{d}",,"",'
}

test_wrong_names_and_privilege() {
	exits 1 pmubox stat -M read_latancy true
	printed "did you mean 'read_latency'"
	exits 1 pmubox stat -e llc_mises true
	printed "did you mean 'llc_misses'"
	exits 1 pmubox stat -M cxl_read touch "$work/ran"
	printed 'nothing can be measured: no event is known'
	test ! -e "$work/ran"
	exits 1 unprivileged stat true
	printed CAP_PERFMON
}

test_intel_names() {
	local dir=$work/perfmon

	mkdir "$dir"
	printf '%s\n' 'Family-model,Version,Filename,EventType' \
		'GenuineIntel-6-8F,V1,/e.json,uncore' 'GenuineIntel-6-8F,V1,/m.json,metrics' >"$dir/mapfile.csv"
	jq -n '{Events: [["CHA", "UNC_CHA_CLOCK", "0x01", "0x00"], ["iMC", "UNC_M_READ", "0x05", "0xcf"]] |
		map({Unit: .[0], EventName: .[1], EventCode: .[2], UMask: .[3], Counter: "0,1,2,3"})}' >"$dir/e.json"
	jq -n '{Metrics: [{MetricName: "lines_in_a_cycle", UnitOfMeasure: "=lines", Formula: "a / (b / c)",
		Events: [{Name: "UNC_M_READ", Alias: "a"}, {Name: "UNC_CHA_CLOCK", Alias: "b"}],
		Constants: [{Name: "CHAS_PER_SOCKET", Alias: "c"}]}]}' >"$dir/m.json"
	at_end 'labctl reset'
	labctl workload 0 read=64e9
	exits 0 pmubox stat -P "$dir" -M Lines_In_A_Cycle -e unc_m_read --json -n 1 -i 0.5
	records_are '(at("lines_in_a_cycle") | near(0.5)) and (at("unc_m_read") | near(5e8))'
	exits 0 pmubox stat -P "$dir" -M lines_in_a_cycle --csv true
	printed ',"'"'"'=lines",'
}

test_modifier_keeps_the_other_filter() {
	local dir=$work/skx

	mkdir "$dir"
	printf '%s\n' 'Family-model,Version,Filename,EventType' \
		'GenuineIntel-6-55,V1,/e.json,uncore' >"$dir/mapfile.csv"
	jq -n '{Events: [{Unit: "CHA", EventName: "UNC_CHA_IN", EventCode: "0x35", UMask: "0x21",
		Counter: "0,1,2,3"}]}' >"$dir/e.json"
	exits 0 pmubox stat -P "$dir" -e UNC_CHA_IN:tid=2:filter1=0x33 -o /dev/null \
		sh -c 'labctl peek cha:0:0 filter 0; labctl peek cha:0:0 filter 1'
	equal "$output" $'0x2\n0x33'
}

test_in_tree() {
	at_end 'labctl reset'
	labctl workload 0 read=2e10 write=5e9 pcie-write=2e9 lookups=2e8
	exits 0 pmubox stat --json -n 1 -i 0.3
	records_are '(at("memory_read") | near(2e10)) and (at("memory_write") | near(5e9)) and
		(at("pcie_write") | near(2e9) and (.estimate | not)) and
		(at("read_latency") | .value == null and (.reason | test("driver")))'
}

test_no_events_are_a_refusal() {
	exits 1 pmubox stat true
	printed 'nothing can be measured'
}

test_client() {
	labctl option traffic=1
	at_end 'labctl reset'
	pmubox stat --json -o "$work/json" traffic 256 128
	output=$(<"$work/json")
	jq -e '.seconds as $seconds | .metrics | INDEX(.metric) |
		(.memory_read.value * $seconds / 256 / 1048576 - 1 | fabs < 0.05) and
		(.read_latency.reason | test("no event is known"))' <<<"$output" || fail "$output"
}

run_tests
