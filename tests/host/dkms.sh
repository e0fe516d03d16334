# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian's DKMS and plain make, on kernels that lack configfs or are too old.
# DKMS works in private directories. The kernels have the configuration of the
# lab's 6.1, and our Kbuild says which modules there are, but only the argument
# "compile" has them compiled.
#
# lab:
# lab-all: compile -- *without_configfs_installs*
# reads: scripts/make scripts/package

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=scripts/lib/kernel.sh
. scripts/lib/kernel.sh
# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

# It is not installed, since it would then hook this machine's kernel packages.
fetch_dkms() {
	archive_open bookworm
	unpack dkms
}

set -e
compile=${1-}
kernel_prepare 6.1
cached "$cache/dkms" fetch_dkms
version=$(sed -n 's/.*PMUBOX_VERSION "\(.*\)"/\1/p' src/lib/version.h)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
env -u MAKEFLAGS -u MAKELEVEL make -s install-source DESTDIR="$work"
mkdir "$work"/{dkms,modules}

# No real kernel has such a name, so DKMS finds nothing to sign modules with.
full=6.1.0.full bare=6.1.0.bare old=5.4.0.old

# A kernel's Makefile that makes each module of our Kbuild from no code.
empty_modules() {
	cat <<'END'
include include/config/auto.conf
src := $(M)
CONFIG_SHELL := :
.DEFAULT_GOAL := modules
include $(M)/Kbuild
modules:
	for name in $(obj-m:.o=.ko); do as -o $(M)/$$name </dev/null; done
clean:
END
}

# add_kernel RELEASE [OPTION THAT IT LACKS]
add_kernel() {
	local real headers=$work/headers-$1

	real=$(realpath "$kernel_dir/headers")
	mkdir -p "$headers"/include/{config,generated} "$work/modules/$1"
	if [[ $compile ]]; then
		cp -r "$real"/{.kernelvariables,Makefile,Module.symvers,arch,include} \
			"$headers"
		ln -s "$real"/{scripts,tools} "$headers"
	else
		empty_modules >"$headers/Makefile"
	fi
	for file in .config include/config/auto.conf include/generated/autoconf.h; do
		grep -v "CONFIG_${2:-NOTHING}" "$real/$file" >"$headers/$file"
	done
	echo "#define UTS_RELEASE \"$1\"" >"$headers/include/generated/utsrelease.h"
}

# dkms ACTION RELEASE
dkms() {
	fakeroot "$cache/dkms/usr/sbin/dkms" "$1" "pmubox/$version" -k "$2" \
		--dkmstree "$work/dkms" --sourcetree "$work/usr/src" \
		--installtree "$work/modules" --kernelsourcedir "$work/headers-$2" \
		--no-depmod -j "$JOBS"
}

installed() {
	find "$work/modules/$1" -name '*.ko*' -printf '%f\n' | LC_ALL=C sort | xargs
}

test_kernel_with_configfs_gets_every_module() {
	add_kernel $full
	dkms install $full
	equal "$(installed $full)" "pmubox.ko pmubox_core.ko pmubox_runtime.ko"
}

test_kernel_without_configfs_installs_the_rest() {
	add_kernel $bare CONFIGFS_FS
	dkms install $bare
	equal "$(installed $bare)" "pmubox.ko pmubox_core.ko"
	equal "$(dkms status $bare)" "pmubox/$version, $bare, $(uname -m): installed"
}

test_modules_go_after_their_headers() {
	local release

	for release in $full $bare; do
		[[ $(installed "$release") ]]
		rm -r "$work/headers-$release"
		dkms remove "$release"
		equal "$(installed "$release")" ""
	done
}

# The package's scripts take this status for a skip.
# shellcheck disable=SC2154
assert_skipped() {
	fails dkms build "$1"
	equal "$status" 77
}

test_old_kernel_is_skipped() {
	add_kernel $old
	assert_skipped $old
}

test_kernel_of_another_architecture_is_skipped() {
	add_kernel 6.1.0.other X86_64
	assert_skipped 6.1.0.other
}

test_make_refuses_an_old_kernel_in_one_line() {
	add_kernel $old
	fails env -u MAKEFLAGS -u MAKELEVEL make KDIR="$work/headers-$old"
	# shellcheck disable=SC2154
	equal "${output#*\*\*\* }" \
		"Linux $old is too old: pmubox needs 5.10 or later, or that of RHEL 8.10.  Stop."
	equal "$(wc -l <<<"$output")" 1
}

test_releases_are_told_apart() {
	local release

	for release in 6.1.0-59-amd64 6.8.0-45-generic 6.10.3 6.12.107+deb13-amd64 \
		7.0.1 10.0.0 5.14.0-362.8.1.el9_3.x86_64 5.14.0-700.el9_10.x86_64 \
		5.14.0-570.el9.x86_64 5.14.0-284.11.1.el9_2.x86_64 6.0.19 5.10.0-46-amd64 \
		5.15.0-91-generic 4.18.0-553.el8_10.x86_64 4.18.0-553.16.1.el8_10.x86_64; do
		scripts/package/check-kernel $release
	done
	for release in 5.9.16 5.4.0-200-generic 5.1.10 4.18.0-513.5.1.el8_9.x86_64 2.6.32 \
		4.18.0-5530.el8.x86_64 4.18.20; do
		fails scripts/package/check-kernel $release
	done
}

run_tests
