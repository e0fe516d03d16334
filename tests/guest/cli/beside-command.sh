# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The command beside the in-tree driver.
#
# lab: --driver both --machine skx,small -- !*built_in*
# lab-all: --driver both --kernel {5.10|newest} --machine skx,small -- !*built_in*
# lab-all: --kernel built-in --machine skx,small -- *built_in*

# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh

drivers() {
	grep -oE '^(pmubox|intel_uncore) ' /proc/modules | sort | xargs
}

start_traffic() {
	at_end 'labctl reset'
	labctl steady imc:0:1 0x304 10000000
}

test_doctor_names_the_mode_and_tests_our_boxes() {
	at_end 'labctl reset'
	labctl option traffic=1
	exits 0 pmubox doctor --test
	printed '^note +driver .*beside the in-tree driver.*Alone' 'fix: pmubox switch' \
		'^ok +clock-test +cha: ' '^ok +memory-test '
}

test_top_and_stat_count() {
	start_traffic
	exits 0 pmubox stat -m memory -- sleep 1
	printed '(639|640)\.[0-9]* +MB'
	exits 0 pmubox top --count 1
	printed '(639\.9.|640\.0.) MB/s'
}

test_export_has_the_same_names() {
	start_traffic
	in_background pmubox export --interval 1 "$work/export.prom"
	eventually prints "cat $work/export.prom" 'conflicts_total\{pmu="uncore_imc_1"\} 0' \
		'^pmubox_.*socket="0".*channel="1".* [1-9]'
}

test_list_and_claim_have_the_same_names() {
	exits 0 pmubox list
	printed cas_count_read
	exits 0 pmubox claim uncore_imc:0 -- pmubox claims
	printed uncore_imc_1
}

test_claim_takes_perfs_names_and_only_our_pmus() {
	exits 0 pmubox claim box_imc_0 box_upi -- pmubox claims
	printed uncore_imc_0 uncore_upi_1 '!uncore_imc_1'
	# A PMU of the in-tree driver that we have no stand-in for.
	mkdir -p "$work/pmus/uncore_a_0"
	ln -s /sys/devices/box_imc_0 "$work/pmus"
	mount --bind "$work/pmus" /sys/bus/event_source/devices
	at_end 'umount /sys/bus/event_source/devices'
	exits 0 pmubox claim 'uncore_*' -- pmubox claims
	printed uncore_imc_0
	exits 1 pmubox claim uncore_a_0 -- true
	printed 'pmubox has no such PMU'
}

test_switch_changes_nothing_while_we_are_in_use() {
	local before

	before=$(stat -c %i /sys/module/intel_uncore)
	in_background pmubox export --interval 1 "$work/busy.prom"
	eventually test -s "$work/busy.prom"
	exits 1 pmubox switch
	printed 'pmubox is in use' "process $! \(pmubox\)" '!is back'
	equal "$(stat -c %i /sys/module/intel_uncore)" "$before"
}

test_switch_back_keeps_us_if_the_other_is_missing() {
	at_end 'modprobe -r pmubox; load-driver both'
	rmmod intel_uncore
	exits 1 env MODPROBE_OPTIONS=--dirname=/nowhere pmubox switch --back
	printed 'intel_uncore is not installed'
	equal "$(drivers) $(</sys/module/pmubox/mode)" 'pmubox beside'
}

test_switch_takes_over_or_leaves() {
	at_end 'modprobe -r pmubox; load-driver both'
	contains "$(pmubox switch --back)" 'intel_uncore now'
	equal "$(drivers)" intel_uncore
	modprobe pmubox
	contains "$(pmubox switch)" 'pmubox now'
	equal "$(drivers) $(</sys/module/pmubox/mode)" 'pmubox alone'
	exits 0 pmubox doctor
	printed '^ok +driver .*alone'
}

test_a_built_in_driver_stays() {
	exits 1 pmubox switch
	printed 'built into this kernel.*pmubox counts beside it.*initcall_blacklist='
	exits 0 pmubox doctor
	printed '^note +driver .*beside' 'fix: boot with initcall_blacklist='
	start_traffic
	exits 0 pmubox top --count 1
	printed '(639\.9.|640\.0.) MB/s'
}

run_tests
