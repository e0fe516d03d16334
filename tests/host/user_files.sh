# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The commands that read files of types and of events, and need no driver.

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

need lab test
make_programs build/pmubox || exit
PATH=$top/build:$PATH
x2=Documentation/examples/x2.json
intel=tests/data/intel-events.json
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# A machine that has PMUs warns of those that it lacks.
encode() {
	pmubox encode --events "$intel" "$@" 2>/dev/null
}

as_notepad_saves() {
	printf '\xef\xbb\xbf'
	sed 's/$/\r/' "$1"
}

test_every_field_of_a_type_is_in_the_schema_and_the_manual() {
	local field fields

	fields=$(sed -n '/^struct pmubox_\(type\|format\|umask\|named_event\|constraint\|shared_reg\|filter\|free_running\) {/,/^}/s/^\t.*[ *]\([a-z0-9_]*\)\(\[.*\]\)\?;$/\1/p' \
		include/pmubox/type.h)
	contains "$fields" perf_ctr_bits
	for field in $fields; do
		# Files say "access" and "bits", and can hold no code.
		[[ ! $field =~ ^(ops|word|unnamed|attr_groups)$ ]] || continue
		grep -qE "[( ]$field, [A-Z]+\)" src/lib/schema.c ||
			fail "$field is not in src/lib/schema.c"
		grep -qE "(\`\`|\*\*)$field(\`\`|\*\*)" Documentation/reference/type-files.rst ||
			fail "$field is not in Documentation/reference/type-files.rst"
	done
}

test_a_file_as_an_editor_saves_it_is_the_same() {
	local clean

	clean=$(pmubox check $x2)
	contains "$clean" 'x2_memory: 16 boxes, 3 named events'
	equal "$(as_notepad_saves $x2 | pmubox check -)" "$clean"
	equal "$(sed 's/x2_/X2_/; s/counter=/Counter=/; s/0xc/0XC/' $x2 |
		pmubox check -)" "$clean"
	equal "$(as_notepad_saves $intel | pmubox list --json --events -)" \
		"$(pmubox list --json --events $intel)"
}

test_an_error_names_the_file() {
	as_notepad_saves $x2 | sed '12s/,//' >"$scratch/comma.json"
	fails pmubox check "$scratch/comma.json"
	contains "$output" "pmubox: $scratch/comma.json: line 13, "
	equal "$status" 1
	fails pmubox check "$scratch/none.json"
	contains "$output" 'none.json: No such file'
	fails pmubox load "$scratch"
	contains "$output" "$scratch: Is a directory"
	fails pmubox check <(iconv -t UTF-16 $x2)
	contains "$output" 'save the file as UTF-8'
	fails pmubox check - <<<'{"version": 1, "\u001b[2J": 1}'
	equal "$output" 'pmubox: standard input: \x1b[2J: there is no such field'
	fails pmubox check - <<<'{"version": 18446744073709551615}'
	contains "$output" 'put the number in quotes'
}

# limit FILTER MOST ERROR: the filter gives a type $n of something.
limit() {
	local filter=".types |= [.[2] | $1]"

	jq -c --argjson n "$2" "$filter" $x2 | pmubox check -
	fails pmubox check <(jq -c --argjson n $(($2 + 1)) "$filter" $x2)
	contains "$output" "$3"
}

# shellcheck disable=SC2016
test_limits_are_those_of_the_manual() {
	local events='.events = [range($n) | {name: "e\(.)", terms: "counter=1"}]'

	limit "$events" 4096 'events: has more than the limit of 4096'
	limit ".boxes[0].count = 1024 | $events" 256 'on 1024 boxes, the limit is 256'
	limit '.boxes[0].count = $n' 1024 'count: 1025 is above the limit of 1024'
	limit '.boxes = [range($n) | {die: (. % 9), id: ., base: (. * 4096)}]' \
		8192 'boxes: has more than the limit of 8192'
	limit '.events[0].description = "x" * $n' 2000 'above the limit of 2000'
	limit '.constraints = [range($n) | {first: 1, counters: 1}]' 256 \
		'constraints: has more than the limit of 256'
	limit 'range($n) as $i | .name = "t\($i)"' 64 'types: has more than the limit of 64'
	fails pmubox check /dev/zero
	equal "$output" 'pmubox: /dev/zero: is above the limit of 4 MiB'
	fails pmubox list --events /dev/zero
	equal "$output" 'pmubox: /dev/zero: is above the limit of 32 MiB'
}

test_intel_events_become_strings_for_perf() {
	local name string

	while read -r name string; do
		equal "$(encode "${name,,}")" "$string,name=$name/"
	done <<-END
		UNC_CHA_Wide.MISS uncore_cha/event=0x35,umask=0xc001fe01
		UNC_CHA_FILTERED uncore_cha/event=0x36,umask=0x11,config1=0x4043300000000
		UNC_IIO_BOTH uncore_iio/event=0x83,umask=0x4,ch_mask=0x1,fc_mask=0x7
		UNC_IIO_EXTENDED uncore_iio/event=0x8f,ch_mask=0xff,fc_mask=0x7
		UNC_IIO_BANDWIDTH_IN.PART3_FREERUN uncore_iio_free_running/event=0xff,umask=0x23
		UNC_M_READS uncore_imc/event=0x5,umask=0xcf
		UNC_M_FIXED uncore_imc/event=0xff
		UNC_MC1_RDCAS_COUNT_FREERUN uncore_imc_free_running_1/event=0xff,umask=0x20
		UNC_UPI_EDGES uncore_upi/event=0x2,umask=0xf,thresh=0x2,inv=0x1,edge=0x1
		UNC_ARB_ANY uncore_arb/event=0x80,umask=0x1,cmask=0x1
	END
	equal "$(encode --socket unc_cha_wide.miss unc_upi_edges | grep -o '[a-z_]*/e')" \
		$'socket_cha/e\nsocket_upi/e'
}

test_what_cannot_be_encoded_is_refused() {
	fails pmubox encode --events $intel unc_m_reads unc_m_read
	contains "$output" "there is no event 'unc_m_read'"
	[[ $output != *event=* ]]
	fails pmubox encode --events $intel unc_iio_new_freerun
	contains "$output" 'whose place the file does not give'
	fails pmubox encode --events $x2 x
	contains "$output" 'Events: is missing'
}

# bad_entry FILTER ERROR
bad_entry() {
	fails pmubox list --events - < <(jq ".Events[1] |= ($1)" $intel)
	contains "$output" "standard input: Events[1].$2"
}

test_a_bad_intel_entry_is_named() {
	bad_entry 'del(.Unit)' 'Unit: is missing; this needs a file of uncore'
	bad_entry '.EventCode = "0xB7, 0xBB"' 'EventCode: is not a decimal or 0x'
	bad_entry '.UMask = "0x100"' 'UMask: is above the limit of 0xff'
	bad_entry '.EventName = "A/,b"' 'EventName: must be a letter'
	bad_entry '.Counter = "0,x"' 'Counter: must be'
	bad_entry '.Filter = 1' 'Filter: must be a string'
	bad_entry '.Filter = "x" * 257' 'Filter: is longer than the limit of 256 bytes'
	bad_entry 'del(.EventCode)' 'EventCode: is missing'
}

test_list_shows_intel_events() {
	equal "$(pmubox list --events $intel 'wide*miss')" "cha
  UNC_CHA_Wide.MISS: code 0x35, counters 0-3
      Requests that missed
      uncore_cha/event=0x35,umask=0xc001fe01,name=UNC_CHA_Wide.MISS/"
	contains "$(pmubox list --events $intel m_reads)" 'Reads\x1b[2J'
	equal "$(pmubox list --events $intel --json cha | jq -c \
		'.units[].events | map([.counters, .deprecated])')" \
		'[[[0,1,2,3],false],[[0],true]]'
	fails pmubox list --events $intel nothing
}

run_tests
