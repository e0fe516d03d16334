#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# stat, top and export give back the lab's workload on the families whose totals are
# unlike the others': on other units, in several parts, or of 32 bytes.
#
# lab-all: --machine {@rings|snbep,ivb-ex|snr} -- server*
# lab-all: --machine {hsx,chas=3|snr,chas=4},absent-holds -- server_stat
# lab-all: --machine {mtl|ptl} -- ultra*
# lab-all: --machine hsx --kernel newest --driver in-tree -- in_tree*
# lab-all: --machine mtl --kernel newest --driver in-tree -- ultra*

# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh
# shellcheck source=tests/guest/lib/workload.sh
. tests/guest/lib/workload.sh

# exported KIND DIRECTION: socket 0's bytes a second in $output, by the manual's query.
exported() {
	awk -F '[{}]' -v kind="pmubox_$1" -v labels="^socket=\"0\".*direction=\"$2\"" '
		$2 ~ labels && $1 == kind "_bytes_total" { bytes[$2] = $3 }
		$2 ~ labels && $1 == kind "_running_seconds_total" { seconds[$2] = $3 }
		END { for (box in bytes) sum += bytes[box] / seconds[box]; printf "%.0f", sum }
	' <<<"$output"
}

test_server_stat() {
	start_workload
	case $LAB_MACHINE in
	snbep) wanted+=', local_read_latency: null, remote_read_latency: null, remote_read_share: null' ;;
	hsx*) wanted+=', upi_receive_utilisation: null' ;;
	snr*) wanted+=', local_read_latency: null' ;;
	esac
	exits 0 pmubox stat --json --count 1 --interval 2
	gives_the_workload
	# A cache slice watches no bus.
	[[ $LAB_MACHINE == snr* ]] || records_are 'all(.[]; .bus == null)'
}

test_server_top_and_export() {
	start_workload
	exits 0 pmubox top -n 1 -i 2
	printed 'memory socket 0 total +read +(19\.9.|20\.0.) GB/s' \
		'pcie +socket 0 total +read +(39.|40.)\... MB/s.* write +(1\.9[89]|2\.0[012]) GB/s'
	[[ $LAB_MACHINE == snr ]] ||
		printed 'upi +socket 0 total +receive +(2\.99|3\.00) GB/s.* transmit +(7\.99|8\.00) GB/s'
	exits 0 pmubox export --measure all -i 2
	within "$(exported memory write)" 5e9 2
	within "$(exported pcie read)" 4e8 2
	within "$(exported pcie write)" 2e9 2
	[[ $LAB_MACHINE == snr ]] || within "$(exported upi receive)" 3e9 2
}

test_in_tree_driver_gives_memory_and_links() {
	start_workload
	exits 0 pmubox stat -m memory,upi --json --count 1 --interval 0.3
	records_are '(at("memory_read") | near(2e10)) and (at("upi_receive") | near(3e9)) and
		(at("upi_transmit") | near(8e9))'
}

# The free-running counters would give half as much again.
test_ultra() {
	at_end 'labctl reset'
	labctl workload 0 read=2e10 write=5e9
	exits 0 pmubox stat --json --count 1 --interval 0.3
	records_are '(at("memory_read") | near(2e10)) and (at("memory_write") | near(5e9))'
	exits 0 pmubox top -n 1 -i 0.3
	printed 'memory socket 0 total +read +(19\.9.|20\.0.) GB/s'
	exits 0 pmubox export -i 2
	within "$(exported memory write)" 5e9 2
}

run_tests
