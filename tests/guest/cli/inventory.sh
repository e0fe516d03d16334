#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The lists in /sys/module/pmubox and the catalogue, as the command reads them.
#
# lab: --machine spr,small

# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh

module=/sys/module/pmubox

# rewrite FILE SCRIPT: as sed would have it, until this case ends.
rewrite() {
	local copy

	copy=$(mktemp -p "$work")
	sed -E "$2" "$1" >"$copy"
	fails cmp "$copy" "$1"
	mount --bind "$copy" "$1"
	at_end "umount $1"
}

test_family_and_units_are_published() {
	equal "$(<$module/family)" 'Sapphire Rapids'
	matches "$(<$module/units)" \
		'^unit=cha state=live listed=1 use=always clock=event=0x01 totals=llc_lookups,llc_misses(,llc_[a-z_]+){9}$' \
		'^unit=upi state=live listed=0 use=link ' '^unit=ubox state=absent '
}

test_lists_are_whole_beyond_a_page() {
	local file

	pmubox dump cha | jq '.types[0].num_boxes = 300 | .types[0].boxes |= [.[0],
		{die: 1, id: 0, count: 300, base: 0, step: 16, unreachable: true}]' >"$work/cha.json"
	modprobe -r pmubox
	at_end 'pmubox unload cha; modprobe -r pmubox_runtime; reload'
	modprobe pmubox uncore=0
	modprobe pmubox_runtime
	mountpoint -q /sys/kernel/config || mount -t configfs none /sys/kernel/config
	pmubox load "$work/cha.json"

	for file in boxes dead_boxes; do
		(($(wc -c <$module/$file) > 3 * 4096))
	done
	diff <(grep -v domain=0 $module/boxes) \
		<(printf 'pmu=uncore_cha_%d scope=die domain=1 state=broken\n' {0..299})
	diff <(cut -d: -f1 $module/dead_boxes) <(printf 'uncore_cha_%d die 1\n' {0..299})
	exits 0 pmubox doctor
	diff <(sed -n 's/^warning *dead-boxes *\(.*\), so its socket.*/\1/p' <<<"$output") \
		$module/dead_boxes
}

test_fields_of_a_later_driver_are_skipped() {
	local before

	before=$(pmubox list --json imc && pmubox doctor)
	rewrite /sys/devices/uncore_imc_0/catalogue \
		's/^(name imc|terms .*)$/later 1\n&\nmetrics {\nname x\nparts {\n}\n}/'
	rewrite $module/domains 's/^| /&later=1 /g'
	equal "$(pmubox list --json imc && pmubox doctor)" "$before"

	# Without one of its fields, a dump might drive the hardware wrongly.
	rewrite /sys/devices/uncore_imc_0/descriptor '1i later 1'
	exits 1 pmubox dump imc
	printed 'later: there is no such field; is pmubox.ko newer'
}

test_state_comes_from_its_keyword_and_not_from_the_cause() {
	at_end 'labctl reset; reload'
	labctl fault imc:0:1 dead
	labctl fault imc:1:1 ram-address
	reload
	rewrite $module/dead_boxes '/die 0/s/: .*/: other words/; /die 1/s/: .*/: all ones/'
	rewrite $module/boxes 's/^(.*) (state=.*)/\2 later=1 \1/'
	exits 0 pmubox doctor
	printed '^note +dead-boxes +uncore_imc_1 die 0: other words' \
		'^warning +dead-boxes +uncore_imc_1 die 1: all ones' '!^warning +load +uncore_'
	exits 0 pmubox export -i 0.1
	printed 'incomplete\{socket="0",kind="memory"\} 0' 'incomplete\{socket="1",kind="memory"\} 1'
}

test_two_boxes_of_a_pmu_on_one_die_make_no_whole_total() {
	rewrite /sys/devices/uncore_imc_0/cpumask 's/^0/0-1/'
	exits 0 pmubox export -i 0.1
	printed 'incomplete\{socket="0",kind="memory"\} 1' 'incomplete\{socket="1",kind="memory"\} 0'
}

run_tests
