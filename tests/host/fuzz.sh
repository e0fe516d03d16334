# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The fuzz targets, under the sanitizers: on their seeds and on what they once
# found, and for a short search.
#
# check: -- replay*
# lab-all: -- search*

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

# gcc 12's sanitizers cannot start if the kernel randomises 32 address bits.
replay() {
	make_programs "build/replay/$1"
	setarch -R "build/replay/$1" "tests/fuzz/corpus/$1"/*
}

test_replay_type_files() {
	replay type_file
}

test_replay_descriptors() {
	replay descriptor
}

test_replay_intel_files() {
	replay intel_file
}

test_replay_metric_files() {
	replay metric_file
}

test_replay_mapfiles() {
	replay mapfile
}

test_search() {
	scripts/fuzz 20
}

run_tests
