#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmubox doctor where the cause lies in the machine or cannot be undone, and
# --test and top on every family.
#
# lab: --machine unsupported --driver none --append modprobe.blacklist=a,pmubox --alone -- unsupported_cpu_and_lockdown
# lab: --machine spr,small,hypervisor,no-table --driver none -- virtual_machine
# lab-all: --machine {@desktops|skx|icx|gnr|gnr,srf|spr,snc=2|spr,dies=2|spr,numa-off|spr,dead=imc:all:2} -- self_test
# lab-all: --machine {@others|@successors} -- self_test
# lab-all: --machine skx,small,sockets=4,cores=2,threads=1 --append possible_cpus=12 -- short_total*
# lab-all: --machine spr,small,dies=2 -- offline_die*
# lab-all: --machine spr,small --driver none --append module_blacklist=a,pmubox -- barred*
# lab-all: --machine {dmr|unknown} -- no_known_events
# lab-all: --machine spr --alone -- faults_*

# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh

lock_down() {
	[[ -e /sys/kernel/security/lockdown ]] ||
		mount -t securityfs securityfs /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
}

test_unsupported_cpu_and_lockdown() {
	fails modprobe pmubox
	exits 1 pmubox doctor
	printed '^PROBLEM +cpu +family 6, model 0x25 is not supported' \
		'fix: .*modprobe intel_uncore' '^warning +load +unsupported CPU' \
		"!the kernel's command line" '!secure-boot'
	exits 1 pmubox top
	printed "'pmubox doctor' says why"
	lock_down
	exits 1 pmubox doctor
	printed '^PROBLEM +secure-boot .*Secure Boot' 'fix: .*mokutil --import'
}

test_virtual_machine() {
	fails modprobe pmubox
	exits 1 pmubox doctor
	printed '^PROBLEM +hypervisor +this is a virtual machine' 'fix: .*host'
}

test_barred_at_boot() {
	fails modprobe pmubox
	exits 1 pmubox doctor
	printed "^PROBLEM +driver +the kernel's command line"
}

# Here the memory events are found by their names, which socket PMUs lack.
test_short_total_is_marked() {
	at_end 'echo 1 >/sys/bus/pci/rescan; reload'
	remove_function imc:1:1
	exits 0 pmubox top -n 1 -i 0.1 -m memory
	printed 'socket 1 total +read +--\*' '!socket 0 .*\*'
}

test_offline_die_keeps_its_number() {
	local cpu

	for cpu in /sys/devices/system/cpu/cpu{4,5}/online; do
		at_end "echo 1 >$cpu"
		echo 0 >"$cpu"
	done
	exits 0 pmubox export -i 0.1
	printed 'socket="1",die="1"' '!socket="1",die="0"' \
		'incomplete\{socket="1",kind="memory"\} 1' \
		'incomplete\{socket="0",kind="memory"\} 0'
}

test_self_test() {
	labctl option traffic=1
	exits 0 pmubox doctor --test
	printed '^ok +clock-test' '^ok +memory-test +wrote' '^ok +memory-test +read' \
		'!^(warning|PROBLEM)' '!^untested +memory-test'
	exits 0 pmubox top -n 1 -i 0.1
	printed 'memory socket 0 total'
	case $LAB_MACHINE in
	# There the PCIe events take turns on one filter.
	snbep* | hsx*) printed ' pcie .*\*' '! (memory|upi) .*\*' ;;
	*) printed '!\*' ;;
	esac
}

test_no_known_events() {
	exits 0 pmubox doctor --test
	printed '^untested +clock-test' '^untested +memory-test'
	exits 1 pmubox top
	printed 'no event is known'
}

test_faults_in_the_hardware() {
	labctl option traffic=1
	labctl option clocks=0
	labctl steady upi 0x01 2000000000
	labctl steady upi:1:2 0x01 1000000
	labctl steady pcu:1 0x01 1000000
	labctl fault imc:1:5 ram-address
	reload
	exits 1 pmubox doctor --test
	printed 'uncore_cha_0 on socket 0, die 0: counter 0 stands still' \
		'^untested .*uncore_upi_2 on socket 1, die 0: its clock crawls' \
		'^PROBLEM .*uncore_pcu(_0)? on socket 1, die 0: counter 0 runs at (1|1\.00[0-9]*|0\.99[0-9]*) MHz' \
		'^PROBLEM +clock-test +uncore_imc_5 die 1' '^warning +load +discovery'
	exits 0 pmubox top -n 1 -m memory
	printed 'socket 1 total +read +--\*' '!socket 0 .*\*'
	exits 0 pmubox export
	printed '^pmubox_socket_incomplete\{socket="1",kind="memory"\} 1' \
		'^pmubox_socket_incomplete\{socket="0",kind="memory"\} 0'
	labctl reset
	reload
}

test_faults_not_found_in_busy_counters() {
	in_background pmubox export -i 0.1 "$work/x.prom"
	eventually test -e "$work/x.prom"
	labctl option traffic=1
	# The export gives way, and a claim does not.
	exits 1 pmubox claim socket_upi -- pmubox doctor --test
	printed '^PROBLEM +clock-test +upi cannot be tested now' '^ok +clock-test +imc:' \
		'^ok +clock-test +cha' '!uncore_upi_. on socket' '!PROBLEM +memory'
}

test_faults_not_found_under_lockdown() {
	labctl option traffic=1
	lock_down
	exits 0 pmubox doctor --test
	printed '^note +secure-boot .*counting works'
}

run_tests
