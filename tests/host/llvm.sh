# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The modules build with clang and LLVM's tools, without a warning.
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
need llvm debug
kernel_prepare 6.12
linux_source_prepare
unset MAKEFLAGS MAKELEVEL
headers=$cache/headers-llvm-$kernel_release
# ccache needs the same path each time.
copy=$cache/work/llvm

# Debian's headers are configured for gcc, and use it whatever LLVM says. These have
# Debian's options and symbols, as they would be in a kernel that clang had built.
prepare_headers() {
	cp "$kernel_dir"/boot/config-* .config
	"$linux_source/scripts/config" -d DEBUG_INFO_DWARF_TOOLCHAIN_DEFAULT -e DEBUG_INFO_NONE
	quietly make -C "$linux_source" O="$PWD" LLVM=1 olddefconfig
	quietly make -j"$JOBS" LLVM=1 modules_prepare
	cp "$kernel_dir/headers/Module.symvers" .
}

build() {
	rm -rf "$copy"
	sync_module_sources "$copy"
	cp -r Makefile scripts "$copy"
	PATH=/usr/lib/ccache:$PATH make -s -j"$JOBS" -C "$copy" modules LLVM=1 KDIR="$headers" 2>&1
}

build_and_check() {
	local output module

	output=$(build) || fail "$output"
	equal "$output" ''
	for module in "$copy"/pmubox{,_core,_runtime}.ko; do
		output=$(readelf -p .comment "$module")
		contains "$output" clang
		[[ $output != *GCC* ]] || fail "gcc built some of $module"
	done
}

test_modules_build_without_a_warning() {
	cached "$headers" prepare_headers
	locked work-llvm build_and_check
}

run_tests
