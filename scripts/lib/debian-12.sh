#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: debian-12.sh COMMAND...
#
# Runs the command in a Debian 12 that is kept in the cache, so that the lab and the
# tests have the same compiler, perf and linters on Debian 13 and Ubuntu. That root
# has its own cache and its own build/, and gets the packages that the command needs.
set -euo pipefail

any_system=1
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lib/archive.sh
. "$top/scripts/lib/archive.sh"

home=$cache/debian-12
root=$home/root

refuse() {
	printf '%s\n' "$@" >&2
	exit 2
}

check_system() {
	case $system in
	debian-13-x86_64) ;;
	ubuntu-*-x86_64)
		[[ ${DEBIAN_MIRROR-} || -e $home/.complete ]] ||
			refuse "The lab is made of Debian's packages. On Ubuntu, say where to get them:" \
				"    export DEBIAN_MIRROR=http://YOUR-MIRROR/debian"
		;;
	*)
		refuse "The lab runs on Debian 12, Debian 13 and Ubuntu, on x86_64; this is $system." \
			"Run the command in a container or virtual machine with Debian 12." \
			"'make' and 'make install' do not need the lab."
		;;
	esac
}

bootstrap() {
	say "fetching Debian 12, for the lab to run in (about a minute)"
	quietly bootstrap_debian bookworm ca-certificates,make,usrmerge root
	touch root/etc/{hosts,resolv.conf}
}

# share PATH [PLACE]
share() {
	local place=$root${2:-$1}

	[[ -e $1 && $1 != / ]] || return 0
	[[ -e $place ]] || mkdir -p "$place"
	mount --rbind --make-rslave "$1" "$place"
}

enter() {
	local path build

	cached "$home" bootstrap
	build=$home/build-$(digest <<<"$top")
	mkdir -p "$build"
	# Our mounts must not reach the system. In a chroot, / may be no mount point to say
	# that of. A test that makes a namespace needs the new / to be one.
	mount --make-rslave / 2>/dev/null || true
	mountpoint -q "$root" || mount --bind "$root" "$root"
	mount --make-private "$root"
	for path in /dev /proc /sys /tmp /etc/{hosts,resolv.conf} "$HOME" "$top"; do
		share "$path"
	done
	share "$build" "$top/build"
	[[ -d $root$PWD ]] || die "run this in $top"
	# The root has no other locale.
	unset TMPDIR LANGUAGE "${!LC_@}"
	exec chroot "$root" env -C "$PWD" LANG=C.UTF-8 \
		PATH=/usr/sbin:/usr/bin PMUBOX_CACHE=/var/cache/pmubox "$@"
}

[[ $1 != --enter ]] || enter "${@:2}"
check_system
if [[ ! -e $home/.complete ]]; then
	archive_sources bookworm deb >/dev/null
	need new-root
fi
unshare=(as_own_root unshare --mount --propagation unchanged)
"${unshare[@]}" true ||
	refuse "On $system the lab runs in a Debian 12 root, for which it must mount." \
		"If this is a container, make it privileged; for 'make demo', one of Debian 12 will do."
mkdir -p "$top/build"
"${unshare[@]}" env HOME="$HOME" PMUBOX_CACHE="$cache" "$0" --enter "$@"
