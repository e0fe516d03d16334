# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Builds the debug kernel, since Debian's have neither KUnit nor sanitizers.

# debug_options NAME: "built-in" is the same kernel with intel_uncore in it, as
# Ubuntu and SUSE have theirs.
debug_options() {
	local edit=''

	[[ $1 == debug ]] || edit='s/\(INTEL_UNCORE\)=m/\1=y/'
	grep ^CONFIG_ "$top/tests/lab/debug.config" | sed "$edit"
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

# configure_debug_kernel DIR NAME
configure_debug_kernel() {
	local refused

	quietly make -C "$linux_source" O="$1" tinyconfig
	debug_options "$2" >>"$1/.config"
	quietly make -C "$1" olddefconfig
	refused=$(debug_options "$2" | grep -v '=n$' | grep -vxFf "$1/.config") ||
		return 0
	die "Kconfig refused these options: $refused"
}

# The objects outlive an interruption or a change of options.
compile_debug_kernel() {
	local work=$cache/work/debug-kernel

	configure_debug_kernel "$work" "$1"
	# Under one name for all checkouts. gcc cannot tell that a header's options have changed.
	install -D -t "$work/precompiled" "$top/scripts/lib/debug-cc"
	rm -f "$work"/precompiled/*.gch
	# Under -Os, the PVH entry calls memcmp() before KASAN is ready for it.
	quietly make -C "$work" -j"$JOBS" CC="$work/precompiled/debug-cc" \
		CFLAGS_enlighten.o=-O2 vmlinux modules
	quietly make -C "$work" INSTALL_MOD_PATH="$PWD" modules_install
	rsync -a --exclude={'*.[oa]','.*.cmd','.tmp*',vmlinux,'*.names',precompiled} \
		"$work/" headers
	cp "$work"/{vmlinux,include/config/kernel.release} .
}

build_debug_kernel() {
	unset MAKEFLAGS MAKELEVEL
	need debug
	linux_source_prepare
	say "building the debug kernel (about 6 minutes on two cores)"
	locked work-debug-kernel compile_debug_kernel "$1"
}
