#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmubox doctor names each cause that a running spr can be given, and --test
# passes and fails when it should. doctor-machines.sh has the other causes.
#
# lab: --machine spr
# lab-all: --kernel @stock

# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh

# with_fault BOX FAULT: from load until this case ends.
with_fault() {
	at_end 'labctl reset; reload'
	labctl fault "$@"
	reload
}

# set_kernel NAME VALUE: a sysctl, until this case ends.
set_kernel() {
	at_end "echo $(</proc/sys/kernel/"$1") >/proc/sys/kernel/$1"
	echo "$2" >/proc/sys/kernel/"$1"
}

test_healthy_machine() {
	reload
	labctl option traffic=1
	labctl option idle-clocks=0
	at_end 'labctl reset'
	exits 0 pmubox doctor --test
	printed '^ok +cpu +Sapphire Rapids' '^ok +units .*8 imc' \
		'!^(warning|PROBLEM)' '!as that of an unused box' \
		'^ok +clock-test +imc: 80 counters .* 1\.20 to 2\.40 GHz' \
		'^ok +clock-test +iio_free_running: 24 counters' \
		'^untested +clock-test +mdf: no clock event .* 4 of a box.s 4 ' \
		'^ok +memory-test +wrote 64 MiB on node 0: socket 0 counted 6[45]\.' \
		'^ok +memory-test +read 64 MiB on node 1: socket 1 counted 6[45]\.'
}

test_idle_machine_with_empty_channels_and_an_unused_link() {
	local option

	for option in traffic=1 idle-clocks still={imc:all:{6,7},{upi,m3upi}:all:2,m2m:1:3}; do
		labctl option "$option"
	done
	labctl fault imc:1:2 inert
	labctl fault upi:0:1 inert
	with_fault imc:0:1 dead
	exits 0 pmubox doctor --test
	printed '!^(warning|PROBLEM)' '^ok +clock-test +imc: 50 counters' \
		'^untested +clock-test +uncore_imc_7 on socket 1, die 0: its clock stands still' \
		'^untested +clock-test +uncore_upi_2 on socket 0, die 0: its clock stands still' \
		'^untested +clock-test +uncore_imc_1 die 0: .*all ones' \
		'^untested +clock-test +uncore_imc_2 die 1: .*holds no write' \
		'^note +dead-boxes +uncore_upi_1 die 0: .*holds no write' \
		'!uncore_imc_(1 on socket 0|2 on socket 1)' \
		'^ok +memory-test +read 64 MiB on node 0' '^ok +memory-test +read 64 MiB on node 1'

	# A disabled box would open and count 0, but is neither shown nor missed.
	exits 0 pmubox export -i 0.1 -m memory,upi
	printed 'socket="0".*channel="2"' '!socket="1".*channel="2"' \
		'socket="1".*link="1"' '!socket="0".*link="1"' \
		'incomplete\{.*\} 0' '!incomplete\{.*\} 1'
}

# Memory-mapped, in a PCI function, and twice among the MSRs.
test_wrong_address_fails_and_names_the_box() {
	labctl fault m2m:0:1 wrong-address
	labctl fault cha:0:9 wrong-address
	labctl fault irp:1:1 wrong-address
	with_fault imc:1:3 wrong-address
	labctl option traffic=1
	labctl option still=imc:0:7
	exits 1 pmubox doctor --test
	printed '^PROBLEM +clock-test +uncore_imc_3 on socket 1, die 0: counter 0 .* counter fixed ' \
		'^PROBLEM +clock-test +uncore_m2m_1 on socket 0, .*its address is unlike' \
		'^PROBLEM +clock-test +uncore_cha_9 on socket 0, .*runs whenever a core does' \
		'^PROBLEM +clock-test +uncore_irp_1 on socket 1, .*its address is unlike' \
		'^ok +memory-test +read 64 MiB on node 0' \
		'^PROBLEM +memory-test +read 64 MiB on node 1'
	equal "$(grep -c '^PROBLEM *clock-test' <<<"$output")" 4
}

# A wrong table entry is wrong for every box, which leaves none to compare with.
test_unit_with_no_box_that_counts_fails() {
	labctl option still=m2m:all:all
	labctl option still=upi:1:all
	labctl option traffic=1
	labctl fault hbm dead
	with_fault m3upi inert
	exits 1 pmubox doctor --test
	printed '^PROBLEM +clock-test +uncore_m2m_0 on socket 0, .*no box of this unit counts' \
		'^PROBLEM +clock-test +m3upi: every box is disabled' \
		'^untested +clock-test +hbm: every box is disabled' \
		'^PROBLEM +clock-test +uncore_upi_0 on socket 1, .*no link of its socket counts' \
		'!uncore_upi_. on socket 0'
}

# A wrong address may read as zero and hold no write, just as a disabled box does.
test_disabled_box_that_must_be_in_use_fails() {
	local last

	last=$(($(grep -c 'pmu=uncore_cha_.* domain=1 ' /sys/module/pmubox/boxes) - 1))
	labctl option traffic=1
	labctl fault cha:0:3 inert
	labctl fault "cha:1:$last" inert
	labctl fault pcu:1 inert
	labctl option inert-decoys
	labctl fault m2m:0:1 wrong-address
	labctl option inert=m2m:1:2
	with_fault upi:1:all inert
	exits 1 pmubox doctor --test
	printed '^PROBLEM +clock-test +uncore_cha_3 die 0: .*runs whenever a core does' \
		"^untested +clock-test +uncore_cha_$last die 1: " \
		'^PROBLEM +clock-test +uncore_pcu(_0)? die 1: .*runs whenever a core does' \
		'^PROBLEM +clock-test +uncore_m2m_1 die 0: .*its address is unlike' \
		'^untested +clock-test +uncore_m2m_2 die 1: ' \
		'^PROBLEM +clock-test +uncore_upi_0 die 1: .*no link of its socket counts'
}

test_unit_whose_boxes_all_crawl_fails() {
	at_end 'labctl reset'
	labctl option traffic=1
	labctl option still=m2m:all:all
	labctl steady m2m 0x01 1000
	exits 1 pmubox doctor --test
	printed '^PROBLEM +clock-test +uncore_m2m_0 on socket 0, .*runs at 0\.00.*no box of this unit counts'
}

test_background_traffic_does_not_hide_a_missing_channel() {
	with_fault imc:1:3 unlisted
	labctl option traffic=1
	labctl steady imc:1:0 0xcf05 2000000
	exits 1 pmubox doctor --test
	printed '^PROBLEM +memory-test +read 64 MiB on node 1: socket 1 counted (6[1-9]|7)'
}

test_socket_with_no_channel_in_reach_still_shows() {
	with_fault imc:1 ram-address
	exits 0 pmubox export -i 0.1
	printed 'incomplete\{socket="1",kind="memory"\} 1'
}

test_dead_boxes() {
	labctl fault imc:0:2 dead
	with_fault cha:1:5 faulting
	exits 0 pmubox doctor
	printed '^note +dead-boxes +uncore_imc_2 die 0: .*all ones' \
		'^warning +dead-boxes +uncore_cha_5 die 1: .*fault'
}

test_in_tree_driver() {
	local index

	index=/lib/modules/$(uname -r)/modules.dep
	at_end 'modprobe -r intel_uncore; modprobe pmubox'
	modprobe -r pmubox
	exits 1 pmubox doctor
	printed '^PROBLEM +driver +pmubox is not loaded' 'fix: modprobe pmubox'
	modprobe intel_uncore
	exits 1 pmubox doctor --test
	printed '^PROBLEM +driver .*intel_uncore, is active' 'fix: pmubox switch' \
		'^PROBLEM +clock-test +nothing was tested' '!not installed'

	# A driver that is built in has PMUs, and no initstate.
	mount -t tmpfs tmpfs /sys/module/intel_uncore
	at_end 'umount /sys/module/intel_uncore'
	mount --bind /dev/null "$index"
	at_end "umount $index"
	exits 1 pmubox doctor
	printed 'built into this kernel' 'fix: to count beside it' \
		'not installed for the running kernel' 'fix: .*dkms autoinstall'
}

test_nmi_watchdog() {
	set_kernel nmi_watchdog 1
	exits 0 pmubox doctor
	printed '^note +nmi-watchdog'
	at_end 'modprobe -r pmubox_core; modprobe pmubox'
	modprobe pmubox_core
	exits 1 pmubox doctor
	printed '^PROBLEM +nmi-watchdog' 'fix: sysctl kernel.nmi_watchdog=0'
}

test_perf_event_paranoid() {
	set_kernel perf_event_paranoid 2
	exits 1 unprivileged doctor
	printed '^PROBLEM +permission +perf_event_paranoid is 2' \
		'fix: .*sysctl kernel.perf_event_paranoid=0'
	set_kernel perf_event_paranoid 0
	exits 0 unprivileged doctor
	printed '^ok +permission .*every user'
}

# It all shows in the text. The report must not say whose machine this is.
test_conflict_starvation_refusal_and_report() {
	reload
	at_end reload
	hostname secret-host
	pmubox top -n 3 -m upi >"$work/upi" &
	eventually test -s "$work/upi"
	labctl reset-box upi:1:1
	wait $!
	pmubox claim --tag 'secret"tag' uncore_imc_0 -- \
		pmubox top -n 1 -i 0.1 -m memory >"$work/top"
	matches "$(<"$work/top")" 'socket 0 total +read +--\*' \
		'socket 0 channel 1 +read +0\.00'
	perf stat -a -o /dev/null -e uncore_cha_0/config=0x1,config2=0x2/ true ||
		true

	exits 0 pmubox doctor
	printed '^warning +conflicts .*: uncore_upi_1 \([1-9]\)$' 'fix: .*pmubox claim ' \
		'^warning +starved .*uncore_imc_0' 'fix: .*pmubox claims' \
		'^warning +refusals +uncore_cha_0: .*config2' \
		'^warning +refusals .*secret"tag'

	exits 0 pmubox doctor --json
	printed '!secret' "!$(uname -r)"
	jq -e --arg word "$(printf 0x%x "$(labctl table 1 0 1)")" '
		.format == 1 and .cpu.model == 143 and
		any(.findings[]; .check == "starved" and .level == "warning") and
		any(.pmus[]; .name == "socket_imc" and .dies == 2) and
		any(.discovery_tables | to_entries[];
		    (.key | endswith("die1")) and .value[1] == $word)' <<<"$output"
}

run_tests
