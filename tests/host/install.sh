# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Installing, upgrading and removing pmubox on a clean Debian, whose number is the
# argument. The host installs, in a chroot, since that compiles; the lab boots the result.
#
# lab: 12 -- packages_upgrade*
# lab-all: 12 -- !packages_upgrade*
# lab-all: 13 -- @(packages|clone)_*
# reads: .gitignore scripts/make scripts/package scripts/packages

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=tests/install/root.sh
. tests/install/root.sh
# shellcheck source=tests/install/checks.sh
. tests/install/checks.sh
# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

set -e
unset MAKEFLAGS MAKELEVEL
release=ab48576
version=$(sed -n 's/.*PMUBOX_VERSION "\(.*\)"/\1/p' src/lib/version.h)
git cat-file -e "$release^{commit}" ||
	die "this upgrades from commit $release, so it needs a clone with the whole history"
present=$(product_digest)
use_debian "$1"
# First, so that DKMS finds these objects in ccache.
modules_prepare

# export_tree COMMIT|DIGEST DIR: the release, or the checkout as it is.
export_tree() {
	mkdir -p "$2"
	if [[ $1 == "$release" ]]; then
		git -C "$top" archive "$release"
	else
		git -C "$top" ls-files -co --exclude-standard -- "${product[@]}" |
			tar -c -C "$top" --ignore-failed-read -T -
	fi | tar -x -m -C "$2"
}

# build_packages COMMIT|DIGEST
build_packages() {
	export_tree "$1" tree
	PATH=/usr/lib/ccache:$PATH CCACHE_NOHASHDIR=1 make -s -C tree deb
	mv tree/build/*.deb .
	rm -r tree
}

# install_debs DIR [COMMAND TO RUN FIRST]
install_debs() {
	rm -f "$root"/opt/*.deb
	cp "$1"/*.deb "$root/opt"
	in_root "${2-}
		apt-get -qq install --no-install-recommends /opt/*.deb"
}

# with_packages COMMIT|DIGEST
with_packages() {
	kept build_packages "$1"
	step install_debs "$kept" "${2-}"
}

# install_clone COMMIT|DIGEST: commits that tree to the origin, and pulls it.
install_clone() {
	rm -rf "$root"/opt/origin/*
	export_tree "$1" "$root/opt/origin"
	# shellcheck disable=SC2016
	in_root 'cd /opt/origin && git init -q && git add -A
		git -c user.name=test -c user.email=test@localhost commit -qm test
		[[ -d /opt/clone ]] || git clone -q file:///opt/origin /opt/clone
		git -C /opt/clone pull -q
		make -C /opt/clone install KVER=$KVER'
}

root_with_packages() {
	root_with_dkms
	with_packages "$present"
}

root_with_released_packages() {
	root_with_dkms
	with_packages $release
}

# boot SCENARIO [LAB OPTION]...
boot() {
	scripts/lab --kernel "$kernel" --machine spr,small,cores=1 --driver none \
		--memory 2048 --timeout 900 "${@:2}" \
		--env "KERNEL_DIR=$kernel_dir" --env "VERSION=$version" \
		-- tests/install/guest.sh "$root" "$1"
}

test_packages_upgrade_count_and_go() {
	root_with_released_packages
	with_packages "$present"
	scratch_root
	dkms_has "$version"
	boot count
	in_root 'apt-get -qq remove pmubox pmubox-dkms'
	nothing_is_left "$root"
}

test_packages_install_count_export_and_go() {
	root_with_packages
	contains "$(dpkg-deb --field "$root"/opt/pmubox-dkms_*.deb Depends)" dkms
	boot packages
}

test_clone_upgrades_counts_and_goes() {
	root_with_dkms
	step add_packages git
	step install_clone $release
	step install_clone "$present"
	scratch_root
	dkms_has "$version"
	boot count
	in_root 'make -C /opt/clone uninstall'
	nothing_is_left "$root"
}

test_clone_installs_what_it_needs_counts_exports_and_goes() {
	clean_root
	step add_packages git
	step install_clone "$present"
	boot clone
}

# The guest's DKMS takes the modules from /opt/built.
keep_built_modules() {
	mkdir "$root/opt/built"
	cp "$1"/usr/lib/modules/*/updates/dkms/*.ko "$root/opt/built"
	rm -f "$root"/opt/*.deb
	cp "$1"/opt/*.deb "$root/opt"
}

root_with_release_and_upgrade() {
	local new

	root_with_packages
	new=$root
	root_with_released_packages
	scratch_root
	keep_built_modules "$new"
}

test_running_release_is_upgraded_under_an_export() {
	root_with_release_and_upgrade
	boot upgrade
}

test_running_release_outlives_the_removal() {
	root_with_release_and_upgrade
	boot removal
}

test_in_tree_loads_after_a_failed_build() {
	root_with_packages
	boot failed_build
}

test_in_tree_loads_on_request() {
	root_with_packages
	boot in_tree --append module_blacklist=pmubox
}

test_in_tree_loads_on_an_unsupported_cpu() {
	root_with_packages
	boot unsupported_cpu --machine unsupported
}

test_pmubox_loads_on_an_amd_cpu() {
	root_with_packages
	boot amd --machine genoa
}

test_lockdown_refuses_a_key_that_is_not_enrolled() {
	root_with_packages
	boot unknown_key
}

# The lab has no firmware in which to enrol DKMS's key. So in a copy of the kernel it
# takes the place of Debian's, and signs the in-tree driver too.
test_lockdown_takes_a_signed_module_and_no_other() {
	local key in_tree

	root_with_packages
	scratch_root
	key=$root/var/lib/dkms/mok
	in_tree=$root/usr/lib/modules/$kernel_release/kernel/intel-uncore.ko
	perl tests/install/enrol.pl "$key.pub" <"$kernel_dir/vmlinux" >"$work/vmlinux"
	objcopy --strip-debug "$in_tree" "$work/in-tree.ko"
	"$kernel_dir/headers/scripts/sign-file" sha256 "$key".{key,pub} "$work/in-tree.ko"
	mv "$work/in-tree.ko" "$in_tree"
	boot enrolled_key --vmlinux "$work/vmlinux"
}

run_tests
