# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The modules build with clang and LLVM's tools, without a warning, and count.
#
# lab-all:
# reads: Makefile

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=scripts/lib/kernel.sh
. scripts/lib/kernel.sh
# shellcheck source=scripts/lib/modules.sh
. scripts/lib/modules.sh
# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

set -e
need llvm
# Debian configures its kernels for gcc, and its 6.1 passes flags that clang refuses.
kernel_prepare 6.12
# The guest sees the cache. ccache needs the same path each time.
copy=$cache/work/llvm

# Debian's headers name gcc whatever LLVM says, so CC must be given too.
build() {
	rm -rf "$copy"
	sync_module_sources "$copy"
	cp -r Makefile scripts "$copy"
	env -u MAKEFLAGS -u MAKELEVEL make -s -j"$JOBS" -C "$copy" modules LLVM=1 \
		CC='ccache clang' KDIR="$kernel_dir/headers" KCFLAGS=-g1 \
		CONFIG_DEBUG_INFO_BTF_MODULES= 2>&1
}

build_and_count() {
	local output module

	output=$(build) || fail "$output"
	equal "$output" ''
	for module in "$copy"/pmubox{,_core,_runtime}.ko; do
		output=$(readelf -p .comment "$module")
		contains "$output" clang
		[[ $output != *GCC* ]] || fail "gcc built some of $module"
	done
	# shellcheck disable=SC2016
	output=$(scripts/lab --kernel 6.12 --driver none -- sh -ec '
		for module in pmubox pmubox_core pmubox_runtime; do insmod "$0/$module.ko"; done
		perf stat -a -x, -e uncore_imc_2/event=5,umask=0xcf/ \
			labctl inject imc:1:2 0xcf05 123456' "$copy" 2>&1) || fail "$output"
	equal "${output%%,*}" 123456
}

test_modules_build_cleanly_and_count() {
	locked work-llvm build_and_count
}

run_tests
