# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Programs from Debian 13: the compiler that the newest kernel's headers need,
# sparse, and the newest clients. They are unpacked with their libraries and
# pointed at them, so they run as they are, on the host and in the guest.

trixie_packages=(gcc-14 sparse linux-perf/trixie-backports pcm likwid)
trixie=$cache/trixie-$(digest <<<"${trixie_packages[*]}")

# use_trixie_libraries DIR...: for every program under those directories.
use_trixie_libraries() {
	local lib=$trixie/usr/lib/x86_64-linux-gnu file

	while read -r file; do
		patchelf --print-interpreter "$file" &>/dev/null || continue
		# Unlike RUNPATH, RPATH also serves the libraries' libraries.
		patchelf --force-rpath --set-rpath "$lib:$trixie/usr/lib" "$file"
		patchelf --set-interpreter "$lib/ld-linux-x86-64.so.2" "$file"
	done < <(find "$@" -type f -perm -u+x)
}

fetch_trixie() {
	need newest
	say "fetching Debian 13's compiler and tools (about a minute)"
	archive_open trixie
	unpack_with_dependencies "${trixie_packages[@]}"
	rm -rf usr/share/{doc,man,locale}
	use_trixie_libraries usr/{bin,sbin,libexec}
	mkdir toolchain
	ln -s "$PWD"/usr/bin/{x86_64-linux-gnu-*,as,ld,sparse} toolchain
}

trixie_prepare() {
	cached "$trixie" fetch_trixie
}
