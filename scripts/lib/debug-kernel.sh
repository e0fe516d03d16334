# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Builds the debug kernel, since Debian's have neither KUnit nor sanitizers.

debug_options() {
	grep ^CONFIG_ "$top/tests/lab/debug.config"
}

fetch_linux_source() {
	say "fetching the source of Linux 6.12 (about a minute)"
	archive_open bookworm
	unpack linux-source-6.12
	tar -xf usr/src/linux-source-6.12.tar.xz --strip-components=1 \
		--exclude={drivers/gpu/drm/amd/include,'arch/arm*/boot/dts'}
	rm -r usr/src usr/share
}

# Sets linux_source.
linux_source_prepare() {
	linux_source=$cache/linux-source
	cached "$linux_source" fetch_linux_source
}

configure_debug_kernel() {
	local refused

	quietly make -C "$linux_source" O="$PWD/headers" tinyconfig
	debug_options >>headers/.config
	quietly make -C headers olddefconfig
	refused=$(debug_options | grep -v '=n$' | grep -vxFf headers/.config) ||
		return 0
	die "Kconfig refused these options: $refused"
}

build_debug_kernel() {
	need debug
	linux_source_prepare
	say "building the debug kernel (about 8 minutes on two cores)"
	configure_debug_kernel
	quietly make -C headers -j"$JOBS" vmlinux modules
	quietly make -C headers INSTALL_MOD_PATH="$PWD" modules_install
	cp headers/vmlinux headers/include/config/kernel.release .
}
