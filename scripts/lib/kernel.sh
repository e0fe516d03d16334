# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# The lab's kernels. Each is a directory of the cache that holds vmlinux,
# kernel.release, headers/ and lib/modules/RELEASE/.

# shellcheck source=scripts/lib/archive.sh
. "$top/scripts/lib/archive.sh"
# shellcheck source=scripts/lib/trixie.sh
. "$top/scripts/lib/trixie.sh"
# shellcheck source=scripts/lib/debug-kernel.sh
. "$top/scripts/lib/debug-kernel.sh"

# A bzImage says where its payload is; booting that directly saves seconds.
extract_vmlinux() {
	local sectors offset length unpacker=zstd

	sectors=$(od -An -tu1 -j $((0x1f1)) -N1 "$1")
	read -r offset length < <(od -An -tu4 -j $((0x248)) -N8 "$1")
	# The last four bytes are the unpacked size.
	dd if="$1" of=payload iflag=skip_bytes,count_bytes status=none \
		skip=$(((sectors + 1) * 512 + offset)) count=$((length - 4))
	xz --list payload &>/dev/null && unpacker=xz
	"$unpacker" -dc <payload >vmlinux
	rm payload
}

# release_up_to LATEST FLAVOUR: the last such kernel of that series that apt knows.
release_up_to() {
	{
		apt-cache pkgnames "linux-image-${1%.*}." |
			sed -nE "s/^linux-image-([0-9.]+\+[a-z0-9]+-$2)\$/\1/p"
		echo "$1+z"
	} | sort -V | sed '/+z$/,$d' | tail -n 1
}

# fetch_kernel RELEASE FLAVOUR [SUITE [LATEST]]: through the flavour's
# metapackages, unless the archive still has a version up to LATEST.
fetch_kernel() {
	local suite=${3:+/$3} image headers parts release

	say "fetching linux-image-$2$suite (about 30 seconds)"
	archive_open "$1"
	image=$(depends_on linux-image- "linux-image-$2$suite")
	headers=$(depends_on linux-headers- "linux-headers-$2$suite")
	if [[ ${4-} ]] && release=$(release_up_to "$4" "$2") && [[ $release ]]; then
		image=linux-image-$release headers=linux-headers-$release
	fi
	mapfile -t parts < <(
		depends_on 'linux-(base|binary|modules)-' "$image"
		depends_on 'linux-(headers|kbuild)-' "$headers"
	)
	release=${image#linux-image-}
	mkdir -p usr/lib
	ln -s usr/lib lib
	unpack "$image" "$headers" "${parts[@]}"

	echo "$release" >kernel.release
	extract_vmlinux "$(find . -type f -name 'vmlinuz*' -print -quit)"
	ln -s "usr/src/$headers" headers
	sed -i "s|/usr/src/|$PWD&|" headers/Makefile
	if [[ $1 == trixie ]]; then
		use_trixie_libraries usr/lib/linux-kbuild-*
	fi
}

# kernel_prepare NAME: fetches or builds the kernel if need be. Sets kernel_dir,
# kernel_release, and kernel_make, the command that builds modules for it.
kernel_prepare() {
	local compiler=gcc path=$PATH recipe

	need lab
	kernel_dir=$cache/kernel-$1
	case $1 in
	5.10) recipe=(fetch_kernel bullseye amd64) ;;
	6.1) recipe=(fetch_kernel bookworm amd64) ;;
	6.12) recipe=(fetch_kernel bookworm 6.12-amd64) ;;
	backports)
		# The last 6.12 known to embed perf's contexts: tests/host/kernels.sh.
		recipe=(fetch_kernel bookworm-backports amd64 bookworm-backports 6.12.95)
		;;
	rt) recipe=(fetch_kernel bookworm rt-amd64) ;;
	newest | trixie)
		trixie_prepare
		kernel_dir+=-${trixie##*-}
		recipe=(fetch_kernel trixie amd64)
		[[ $1 == trixie ]] || recipe+=(trixie-backports)
		compiler=x86_64-linux-gnu-gcc-14
		path=$trixie/toolchain:$PATH
		;;
	debug | built-in)
		kernel_dir+=-$(debug_options "$1" | digest)
		recipe=(build_debug_kernel "$1")
		;;
	*) die "unknown kernel '$1': see --help" ;;
	esac
	cached "$kernel_dir" "${recipe[@]}"
	kernel_release=$(<"$kernel_dir/kernel.release")
	kernel_make=(env PATH="$path" make -s -j"$JOBS" -C "$kernel_dir/headers"
		CC="ccache $compiler" CONFIG_DEBUG_INFO_BTF_MODULES=
		CONFIG_PAHOLE_VERSION=0)
}
