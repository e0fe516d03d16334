# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# Distributions that we do not have. A Debian root is given another's name, and mocks
# for its tools. So this shows what we ask of those tools, and not what they answer.
# The RPM's scripts run under Debian's real rpm and DKMS.
#
# lab-all:
# reads: scripts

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
version=$(sed -n 's/.*PMUBOX_VERSION "\(.*\)"/\1/p' src/lib/version.h)
use_debian 12
make_programs build/pmubox

el9=5.14.0-570.12.1.el9_6.x86_64
rpm_needs='[gcc] [make] [dkms] [pkgconfig(jansson)] [pkgconfig(libpci)]'
rpm_needs+=' [pkgconfig(muparser)] [pkgconfig(ncursesw)]'
dnf='dnf [install] [-y] [--setopt=install_weak_deps=False]'
zypper='zypper [--non-interactive] [install] [--no-recommends]'

# pretend ID VERSION_ID ID_LIKE KERNEL_RELEASE
pretend() {
	local tool

	clean_root
	scratch_root
	rm "$root/etc/os-release"
	printf '%s="%s"\n' ID "$1" VERSION_ID "$2" ID_LIKE "$3" >"$root/etc/os-release"
	release=$4
	mkdir -p "$root"/opt/{mocks,tree/build}
	touch "$root"/opt/{log,installed}
	cp tests/install/mock "$root/opt/mocks"
	for tool in apt-get dnf zypper rpm pkg-config mokutil mmdebstrap; do
		ln -s mock "$root/opt/mocks/$tool"
	done
	cp -r "${product[@]}" "$root/opt/tree"
	# It is newer than its sources, so it is not built again.
	cp build/pmubox "$root/opt/tree/build"
}

# run_make ARGUMENT...
run_make() {
	in_root "KVER=$release PATH=/opt/mocks:\$PATH make -s -C /opt/tree $*" 2>&1
}

# logged LINE...
logged() {
	equal "$(<"$root/opt/log")" "$(printf '%s\n' "$@")"
}

dkms_install() {
	echo "dkms [install] [pmubox/$version] [-k] [$release]"
}

test_dnf_installs_what_is_missing() {
	pretend almalinux 9.6 'rhel centos fedora' $el9
	run_make install
	logged "$dnf $rpm_needs" "$dnf [kernel-devel-uname-r = $el9]" "$(dkms_install)"
	[[ -x $root/usr/local/bin/pmubox && -e $root/usr/src/pmubox-$version/dkms.conf ]]

	: >"$root/opt/log"
	run_make install
	logged "$(dkms_install)"
}

test_dnf_installs_the_headers_of_oracles_kernel() {
	pretend ol 9.4 fedora 5.15.0-205.149.5.1.el9uek.x86_64
	run_make install
	logged "$dnf $rpm_needs" "$dnf [kernel-uek-devel-$release]" "$(dkms_install)"
}

test_zypper_installs_the_headers_of_the_running_kernel() {
	pretend sles 15.5 suse 5.14.21-150500.55.3-default
	printf 'kernel-default 5.14.21-150500.55.%s.1\n' 3 39 >"$root/opt/installed"
	run_make install
	logged "$zypper $rpm_needs" "$zypper [kernel-default-devel=5.14.21-150500.55.3.1]" \
		"$(dkms_install)"
}

test_apt_installs_ubuntus_headers() {
	pretend ubuntu 22.04 debian 5.15.0-91-generic
	run_make install
	contains "$(<"$root/opt/log")" "[linux-headers-$release]"$'\n'"$(dkms_install)"
}

test_missing_repository_is_named_and_nothing_is_installed() {
	pretend rhel 9.6 fedora $el9
	echo dnf >"$root/opt/broken"
	fails run_make install
	contains "$output" 'enable EPEL'
	nothing_is_left "$root"
}

test_unknown_distribution_is_told_what_to_install() {
	pretend arch '' '' 6.12.1-arch1-1
	fails run_make install
	contains "$output" 'install DKMS first'
	logged
	nothing_is_left "$root"
}

test_installed_rpm_is_left_alone() {
	pretend fedora 42 '' 6.14.0-63.fc42.x86_64
	echo pmubox-dkms >"$root/opt/installed"
	fails run_make install
	contains "$output" 'remove that with dnf'
	logged
}

# secure_boot 0|1
secure_boot() {
	local dir=$root/sys/firmware/efi/efivars

	mkdir -p "$dir"
	printf '\6\0\0\0%b' "\\0$1" >"$dir/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
}

# asks_to_enrol CERTIFICATE: once it exists, and until it is enrolled.
asks_to_enrol() {
	contains "$(run_make install)" "DKMS has no key in $1."
	install -D /dev/null "$root$1"
	contains "$(run_make install)" "'mokutil --import $1'"
	echo "$1" >>"$root/opt/installed"
	output=$(run_make install)
	[[ $output != *Secure* ]]
}

test_secure_boot_names_the_key_to_enrol() {
	pretend rocky 9.6 'rhel centos fedora' $el9
	secure_boot 0
	output=$(run_make install)
	[[ $output != *Secure* ]]
	secure_boot 1
	asks_to_enrol /var/lib/dkms/mok.pub
	mkdir -p "$root/etc/dkms/framework.conf.d"
	echo 'mok_certificate="/root/$kernelver.der"' >"$root/etc/dkms/framework.conf.d/own.conf"
	asks_to_enrol "/root/$el9.der"
}

test_secure_boot_names_ubuntus_key() {
	pretend ubuntu 24.04 debian 6.8.0-45-generic
	secure_boot 1
	asks_to_enrol /var/lib/shim-signed/mok/MOK.der
}

test_lab_stops_at_once_elsewhere() {
	local system target

	for system in 'fedora 42' 'debian 11'; do
		pretend "${system% *}" "${system#* }" '' 6.1.0
		for target in demo test; do
			fails run_make $target
			equal "${output%%;*}" 'The lab runs on Debian 12, Debian 13 and Ubuntu, on x86_64'
			contains "$output" 'Run the command in a container'
			logged
		done
	done
}

test_lab_takes_a_mirror_on_ubuntu() {
	local key='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'

	pretend ubuntu 24.04 debian 6.8.0-45-generic
	fails run_make demo
	contains "$output" 'export DEBIAN_MIRROR='
	logged

	echo mmdebstrap >"$root/opt/broken"
	fails run_make test DEBIAN_MIRROR=file:/opt/debian
	contains "$(<"$root/opt/log")" "[mmdebstrap] [uidmap]
mmdebstrap [deb $key file:/opt/debian bookworm main
deb $key file:/opt/debian-security bookworm-security main]"
}

# rpm_does ARGUMENT...
rpm_does() {
	in_root "rpm --nodeps $*"
}

# DKMS gets a command that makes empty modules; tests/host/install.sh has it compile.
test_rpm_installs_upgrades_and_goes() {
	local each old=/opt/pmubox-dkms-0.0.1-1.noarch.rpm
	local new=/opt/pmubox-dkms-$version-1.noarch.rpm

	root_with_dkms
	step add_packages rpm
	scratch_root
	mkdir "$work/tree"
	cp -r "${product[@]}" "$work/tree"
	for each in 0.0.1 "$version"; do
		make -s -C "$work/tree" rpm VERSION="$each"
	done
	cp "$work"/tree/build/*.noarch.rpm "$root/opt"
	echo 'for name in "" _core _runtime; do as -o pmubox$name.ko </dev/null; done' \
		>"$root/opt/build"
	printf '%s\n' CLEAN=true 'MAKE[0]="sh /opt/build"' >"$root/etc/dkms/pmubox.conf"
	mkdir -p "$root/usr/lib/modules/"{5.4.0-old/build,6.1.0-no-headers}

	rpm_does --install $old
	dkms_has 0.0.1
	rpm_does --upgrade "$new"
	dkms_has "$version"
	rpm_does --reinstall "$new"
	dkms_has "$version"
	[[ -e $root/usr/lib/modules/$kernel_release/updates/dkms/pmubox.ko ]]
	rpm_does --erase pmubox-dkms
	rm "$root/etc/dkms/pmubox.conf"
	nothing_is_left "$root"
}

run_tests
