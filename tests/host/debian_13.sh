# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "make demo" with an empty cache, as an ordinary user of a clean Debian 13. Then the
# whole of "make test" there.
#
# lab-all:
# timeout: 14400

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=scripts/lib/archive.sh
. scripts/lib/archive.sh
# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

set -e
need new-root clean-guest
# Its files keep their owners, for sudo's sake. It stays after a failure.
root=$cache/debian-13-$(digest <<<"$top")

# in_debian_13 SCRIPT. The kernel gives no user namespace inside a plain chroot.
in_debian_13() {
	# shellcheck disable=SC2016
	as_own_root unshare --mount bash -ec '
		mount --bind "$0" "$0"
		cd "$0"
		for dir in dev proc sys; do mount --rbind /$dir $dir; done
		cp -L /etc/{hosts,resolv.conf} etc
		mount --move . /
		exec chroot . env -i PATH=/usr/sbin:/usr/bin bash -ec "$1"' "$root" "$1"
}

as_user() {
	in_debian_13 "su - user -c 'cd pmubox && JOBS=$JOBS $*'"
}

test_cold_demo_counts() {
	local output

	as_own_root rm -rf "$root"
	bootstrap_debian trixie git,make,passwd,sudo "$root"
	archive_sources bookworm deb | sed -n s/bookworm-security/trixie-security/p |
		in_debian_13 'cat >/etc/apt/sources.list.d/security.list'
	in_debian_13 'useradd -m user && echo "user ALL=NOPASSWD: ALL" >/etc/sudoers.d/user'
	# The history of this checkout, and its files as they are.
	git bundle create --quiet - HEAD | in_debian_13 'su - user -c "cat >bundle &&
		git clone -q --no-checkout bundle pmubox && git -C pmubox reset -q"'
	git ls-files -co --exclude-standard | tar -c --ignore-failed-read -T - |
		in_debian_13 'su - user -c "tar -x -C pmubox"'
	output=$(as_user make demo 2>&1) || fail "$output"
	contains "$output" 'building QEMU'
	within "$(awk '$1 == "S1" && $5 ~ /cas_count_read/ { print $3 }' <<<"$output")" 1024 5
}

test_make_test_passes() {
	as_user make test
	as_own_root rm -rf "$root"
}

run_tests
