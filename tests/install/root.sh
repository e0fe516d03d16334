# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A clean Debian 12 in a directory of the host, with the lab's 6.1 kernel.

root_packages=systemd,udev,kmod,dkms,openssl,libelf1,linux-perf,git
root_packages+=,build-essential,pkg-config,libjansson-dev,libncurses-dev
root_packages+=,libmuparser-dev,libpci-dev

bootstrap() {
	local sources

	say "fetching a clean Debian 12 (about 2 minutes)"
	mapfile -t sources < <(archive_sources bookworm deb)
	as_root mmdebstrap --quiet --variant=apt --include="$root_packages" \
		--dpkgopt=force-unsafe-io bookworm - "${sources[@]}" >root.tar
}

# make_root DIR. Only the lab's modules go in, so that depmod is quick.
make_root() {
	local base tree=$1/usr/lib/modules/$kernel_release

	base=$cache/clean-debian-$(digest <<<"$root_packages")
	cached "$base" bootstrap
	mkdir "$1"
	tar -xf "$base/root.tar" -C "$1" --exclude='./dev/*' --no-same-owner
	cp -a "$kernel_dir"/usr/src "$1/usr"
	cp -a "$kernel_dir"/usr/lib/linux-kbuild-* "$1/usr/lib"
	cp "$kernel_dir"/boot/config-* "$1/boot"
	sed -i "s|$kernel_dir||" "$1/usr/src/linux-headers-$kernel_release/Makefile"
	mkdir -p "$tree/kernel"
	cp "$modules_dir/lib/modules/$kernel_release"/*.ko "$tree/kernel"
	cp "$modules_dir/lib/modules/$kernel_release"/modules.{builtin*,order} "$tree"
	ln -s "/usr/src/linux-headers-$kernel_release" "$tree/build"
	depmod -b "$1" "$kernel_release"
	# The serial ports are the lab's.
	ln -s /dev/null "$1/etc/systemd/system/serial-getty@.service"
}

# in_root DIR SCRIPT. The files stay ours, so that QEMU can read them. The shell
# stays outside as process 1, which is how a program tells that it is in a chroot.
in_root() {
	local status=0

	# shellcheck disable=SC2016
	as_root unshare --pid --fork --mount-proc="$1/proc" sh -ec '
		mount --rbind /dev "$1/dev"
		chroot "$1" env -i PATH=/usr/sbin:/usr/bin HOME=/root sh -ec "$2"
		exit' sh "$1" "$2" || status=$?
	as_root chown -hR "$(id -u):$(id -g)" "$1"
	return $status
}
