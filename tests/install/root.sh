# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A clean Debian in a directory of the host, with the headers of a kernel of the lab.
# A test takes it through steps. The root after each step stays in the cache, under
# the content of all that led to it, so a step runs again only if that has changed.

# shellcheck source=scripts/lib/kernel.sh
. "$top/scripts/lib/kernel.sh"
# shellcheck source=scripts/lib/modules.sh
. "$top/scripts/lib/modules.sh"

need clean-guest
roots=$cache/roots
mkdir -p "$roots"
find "$roots" -mindepth 1 -maxdepth 1 -mtime +7 -exec rm -rf {} +
work=$(mktemp -d -p "$roots")
trap 'rm -rf "$work"' EXIT

# What a user's checkout has, as far as installing goes.
product=(.gitignore COPYING README.md Makefile Kbuild Documentation include scripts src)

# Prints a hash of the files that an installation is made from.
product_digest() {
	git -C "$top" ls-files -co --exclude-standard -- "${product[@]}" ':!*.rst' ':!*.md' |
		env -C "$top" xargs -d '\n' sha256sum 2>&1 | digest
}

# kept FUNCTION [ARGUMENT]...: has it fill a directory, once, and sets "kept" to that.
kept() {
	kept=$roots/$1-$({ echo "$*" && declare -f "$1"; } | digest)
	cached "$kept" "$@"
	touch "$kept"
}

# use_debian 12|13
use_debian() {
	case $1 in
	12) suite=bookworm kernel=6.1 root_packages=libelf1 ;;
	13) suite=trixie kernel=trixie root_packages=pahole ;;
	*) die "there is no root of Debian '$1'" ;;
	esac
	# The first are what the package of the headers would depend on.
	root_packages+=,systemd,udev,kmod,ccache,make
	as_own_root unshare --pid --fork --mount-proc true ||
		die "this test must mount, so a container must be privileged"
	kernel_prepare "$kernel"
}

# bootstrap SUITE PACKAGES
bootstrap() {
	need new-root
	say "fetching a clean Debian $1 (about a minute)"
	mkdir root
	bootstrap_debian "$1" "$2" - | tar -x -C root --exclude='./dev/*' --no-same-owner
}

# add_kernel RELEASE. Few of its modules go in, so that depmod is quick.
add_kernel() {
	local from=$kernel_dir/lib/modules/$1 tree=$root/usr/lib/modules/$1 name

	mkdir -p "$tree/kernel"
	find "$from/kernel" \( -name 'intel-uncore.ko*' -o -name 'amd-uncore.ko*' -o \
		-name 'configfs.ko*' \) -exec cp -t "$tree/kernel" {} +
	cp "$from"/modules.{builtin,builtin.modinfo,order} "$tree"
	cp "$kernel_dir"/boot/config-* "$root/boot"
	ln -s "$kernel_dir/headers" "$tree/build"
	depmod -b "$root" "$1"
	for name in cc gcc-12 gcc-14 x86_64-linux-gnu-gcc{,-14}; do
		cp "$top/tests/install/compiler" "$root/usr/sbin/$name"
	done
	# The serial ports are the lab's.
	ln -s /dev/null "$root/etc/systemd/system/serial-getty@.service"
}

# Sets "root" to a system that has no compiler and no DKMS.
clean_root() {
	kept bootstrap "$suite" "$root_packages"
	root=$kept/root
	step add_kernel "$kernel_release" "$kernel_dir" "$(digest <"$top/tests/install/compiler")"
}

# copy_root DIR: and goes on with the copy. Files of /usr are shared, since programs
# replace those and never write into them.
copy_root() {
	mkdir "$1"
	cp -al "$root/usr" "$1"
	find "$root" -mindepth 1 -maxdepth 1 ! -name usr -exec cp -a -t "$1" {} +
	root=$1
}

# Goes on with a copy that is not kept.
scratch_root() {
	copy_root "$(mktemp -d -p "$work")/root"
}

run_step() {
	copy_root "$PWD/root"
	"$@"
	rm -f "$root"/var/{lib/apt/lists/*_*,cache/apt/*.bin,cache/apt/archives/*.deb}
}

# step FUNCTION [ARGUMENT]...: goes on with the root that it makes of this one. The
# arguments must differ whenever what it reads does.
step() {
	local dir

	dir=$roots/$1-$({ echo "$root $*" && declare -f "$1"; } | digest)
	cached "$dir" run_step "$@"
	touch "$dir"
	root=$dir/root
}

# in_root SCRIPT. Afterwards the files are ours again, so that QEMU can read them.
# The shell stays outside as process 1, which is how a program tells a chroot.
in_root() {
	local settings=(PATH=/usr/sbin:/usr/bin HOME=/root "JOBS=$JOBS" "LANG=${LANG-}"
		${LC_ALL+"LC_ALL=$LC_ALL"} DEBIAN_FRONTEND=noninteractive KCFLAGS=-g1
		"CCACHE_DIR=$CCACHE_DIR" CCACHE_UMASK=0 CCACHE_DEPEND=1
		"LAB_WORK=$cache/work/$kernel" "KVER=$kernel_release")

	mkdir -p "$root$cache/work" "$CCACHE_DIR"
	cp -L /etc/{hosts,resolv.conf} "$root/etc"
	# shellcheck disable=SC2016
	as_own_root unshare --pid --fork --mount-proc="$root/proc" bash -ec '
		root=$1 status=0
		mount --rbind /dev "$root/dev"
		mount --mkdir --bind "$2" "$root$2"
		for dir in "$3" "$4"; do
			[[ ! -d $dir ]] || mount --mkdir --bind -o ro "$dir" "$root$dir"
		done
		chroot "$root" env -i "${@:5}" || status=$?
		find "$root" "$2" -xdev -ignore_readdir_race \
			-path "$root/dev" -prune -o -path "$root/proc" -prune -o \
			-path "$root$3" -prune -o -path "$root$4" -prune -o \
			! -user "$(stat -c %u "$root")" -exec chown -h --reference="$root" {} +
		exit $status' - "$root" "$CCACHE_DIR" "$kernel_dir" "$trixie" \
		"${settings[@]}" bash -ec "$1"
}

# add_packages NAME...
add_packages() {
	in_root "apt-get -qq update && apt-get -qq install --no-install-recommends $*"
}

# With the command's libraries too, an upgrade of the packages needs no network.
root_with_dkms() {
	clean_root
	step add_packages dkms openssl libjansson4 libmuparser2v5 libncursesw6 libpci3
	# Debian 13 leaves the compiler to the package of the headers.
	[[ $suite != trixie ]] || step add_packages gcc-14
}

# dkms_has VERSION: and no other.
dkms_has() {
	equal "$(in_root 'dkms status')" "pmubox/$1, $kernel_release, x86_64: installed"
}
