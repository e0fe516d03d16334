#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A new CPU family is one file of tables and one line in the model list. This adds
# one to a copy of the tree, and runs the unchanged command on it with scripts/lab.
#
# lab-all:

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh

# The guest has a /tmp of its own, but sees the cache.
copy=$cache/new-family-$(digest <<<"$top")

# shellcheck disable=SC2016
commands='labctl option traffic=1
	pmubox doctor --test; echo "doctor: status $?"
	labctl option traffic=0
	labctl steady imc:1:0 0xcf05 10000000
	labctl steady upi:0:0 0x0f02 90000000
	labctl steady iio:1:0 0x70ff000000183 500000000
	pmubox top --count 1
	pmubox export --measure all
	labctl option still=cha:0:1
	pmubox doctor --test | sed "s/^/with a fault: /"
	rmmod pmubox
	pmubox doctor | sed "s/^/unloaded: /"'

mkdir -p "$copy"
rsync -rlpc --delete Kbuild Makefile Documentation include scripts src tests "$copy"
cp tests/data/new-family.c.in "$copy/src/platform/intel/next.c"
echo 'MODEL(6, 0xfa, next),' >>"$copy/src/platform/intel/models.def"
output=$("$copy/scripts/lab" --machine unknown,small "$@" -- sh -c "$commands" 2>&1)
lab_status=$?

test_lab_has_no_objection() {
	((lab_status == 0)) || fail "$output"
}

test_doctor() {
	printed '^ok +cpu +Next Rapids \(family 6, model 0xfa\)' '^doctor: status 0$' \
		'^ok +memory-test +wrote 64 MiB on node 0' '^ok +memory-test +read 64 MiB on node 1' \
		'^ok +clock-test +'{slice,iio,channel,upi}': [0-9]+ counters' \
		'^with a fault: PROBLEM .*uncore_slice_1 on socket 0, .*runs whenever a core does' \
		'^unloaded: ok +cpu +supported '
}

test_top() {
	printed 'memory socket 1 total +read +(639\.9.|640\.0.) MB/s' \
		'upi +socket 0 total .* transmit +(639\.9.|640\.0.) MB/s$' \
		'pcie +socket 1 total .* write +2\.00 GB/s$'
}

test_export() {
	printed '^pmubox_memory_bytes_total\{socket="1",.*channel="0",direction="read"\} 6[3-9][0-9]{7}$' \
		'^pmubox_upi_bytes_total\{socket="0",.*link="0",direction="transmit"\} 6[3-9][0-9]{7}$' \
		'^pmubox_pcie_bytes_total\{socket="1",.*direction="write"\} (19|2[0-2])[0-9]{8}$' \
		'incomplete\{.*\} 0$' '!incomplete\{.*\} 1$'
}

run_tests
