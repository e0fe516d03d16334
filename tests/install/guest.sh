#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: guest.sh ROOT SCENARIO
# Runs in the lab, where it boots the Debian in ROOT, with its own systemd and
# udev, in a namespace. That one can reboot and leave the lab's verdict intact.
set -eEo pipefail
trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR

# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh
# shellcheck source=tests/install/checks.sh
. tests/install/checks.sh

metrics=/tmp/debian/opt/metrics.prom

# Changes go to memory.
mount_root() {
	local overlay=("$KERNEL_DIR"/lib/modules/*/kernel/fs/overlayfs/overlay.ko*)

	insmod "${overlay[0]}"
	mkdir -p /tmp/changes /tmp/debian
	mount -t tmpfs tmpfs /tmp/changes
	mkdir /tmp/changes/{upper,work}
	mount -t overlay overlay /tmp/debian -o "redirect_dir=on,lowerdir=/host$1" \
		-o upperdir=/tmp/changes/upper,workdir=/tmp/changes/work
	mount --mkdir --bind "$KERNEL_DIR" "/tmp/debian$KERNEL_DIR"
}

debian() {
	nsenter --target "$init" --mount --pid --root --wd env -i HOME=/root \
		PATH=/usr/local/bin:/usr/sbin:/usr/bin "$@"
}

# start_init COMMAND SOCKET: returns once it listens there.
start_init() {
	unshare --mount --pid --kill-child sh -c "cd /tmp/debian &&
		mount --move . / && exec chroot . sh -ec '$1'" &
	machine=$!
	until init=$(</proc/$machine/task/$machine/children) && init=${init% } &&
		[[ -S /proc/$init/root$2 ]]; do
		sleep 1
	done
}

boot() {
	start_init 'exec /lib/systemd/systemd' /run/systemd/private
	debian systemctl start multi-user.target
	debian udevadm settle
}

# Just the part of a boot that loads the driver, in a third of the time.
boot_udev() {
	start_init 'mount -t proc proc /proc; mount -t sysfs sysfs /sys
		mount -t devtmpfs devtmpfs /dev; exec /lib/systemd/systemd-udevd' /run/udev/control
	debian udevadm trigger --settle --action=add --subsystem-match=cpu
}

power_off() {
	kill -9 "$init"
	wait "$machine" || true
	[[ ! $(driver) ]] || rmmod "$(driver)"
}

driver() {
	sed -nE 's/^(pmubox|intel_uncore) .*/\1/p' /proc/modules
}

reboot_debian() {
	power_off
	boot
}

counts_with() {
	equal "$(driver)" "$1"
	contains "$(perf stat -a -x, -e uncore_imc_2/event=5,umask=0xcf/ \
		labctl inject imc:1:2 0xcf05 123456 2>&1 | sed 's/^/=/')" =123456,
}

counts_with_this_version() {
	counts_with pmubox
	equal "$(</sys/module/pmubox/version)" "$VERSION"
	equal "$(debian pmubox --version)" "pmubox $VERSION"
}

# Under emulation the compiler would take a quarter of an hour, so DKMS gets this
# command instead. The real build is tested when the host fills the root.
dkms_builds_by() {
	printf '%s\n' CLEAN=true "MAKE[0]='$1'" >/tmp/debian/etc/dkms/pmubox.conf
}

export_pid() {
	debian systemctl show --value -p MainPID pmubox-export
}

# export_reaches BYTES: the total of socket 0's reads on its first channel.
export_reaches() {
	local i

	for ((i = 0; i < 30; i++)); do
		! grep -qsE "^pmubox_memory_bytes.*socket=\"0\".*\"read\"} $1\$" $metrics || return 0
		sleep 2
	done
	debian journalctl -u pmubox-export >&2
	fail "the export did not reach $1: $(grep -m 8 ^pmubox_memory $metrics)"
}

start_export() {
	echo PMUBOX_EXPORT_FILE=/opt/metrics.prom >/tmp/debian/etc/default/pmubox-export
	fails debian systemctl is-enabled pmubox-export
	debian systemctl start pmubox-export
	export_reaches 0
	rm /tmp/debian/etc/default/pmubox-export
	labctl inject imc:0:0 0xcf05 1000000
	export_reaches 64000000
}

# The new driver waits until the changelog's steps are taken.
scenario_upgrade() {
	local pid

	counts_with pmubox
	start_export
	pid=$(export_pid)
	dkms_builds_by 'cp /opt/built/*.ko .'
	debian sh -c 'dpkg -i /opt/*.deb'
	[[ ! -e /sys/module/pmubox/version ]]
	equal "$(export_pid)" "$pid"
	labctl inject imc:0:0 0xcf05 1000000
	export_reaches 128000000
	fails debian pmubox switch --back
	contains "$output" "process $pid (pmubox)"

	debian systemctl stop pmubox-export
	debian pmubox switch --back
	counts_with intel_uncore
	debian pmubox switch
	counts_with_this_version
	echo PMUBOX_EXPORT_FILE=/opt/metrics.prom >/tmp/debian/etc/default/pmubox-export
	debian systemctl start pmubox-export
	sleep 20
	labctl inject imc:0:0 0xcf05 1000000
	export_reaches 192000000
}

# Unloading 0.1.0 can hang.
scenario_removal() {
	counts_with pmubox
	dkms_builds_by 'cp /opt/built/*.ko .'
	debian sh -c 'dpkg -i /opt/pmubox-dkms_*.deb'
	rm /tmp/debian/etc/dkms/pmubox.conf
	contains "$(debian dpkg --remove pmubox pmubox-dkms 2>&1)" 'stays loaded until the next boot'
	nothing_is_left /tmp/debian
	[[ ! -e /sys/module/pmubox/version ]]
	counts_with pmubox
}

scenario_count() {
	counts_with_this_version
}

scenario_packages() {
	local pid

	counts_with_this_version
	start_export
	pid=$(export_pid)
	debian sh -c 'dpkg -i /opt/pmubox_*.deb'
	equal "$(export_pid)" "$pid"
	debian dpkg --remove pmubox
	debian dpkg --remove pmubox-dkms
	nothing_is_left /tmp/debian
	counts_with intel_uncore
	reboot_debian
	equal "$(driver)" intel_uncore
}

scenario_clone() {
	counts_with_this_version
	start_export
	debian systemctl stop pmubox-export
	debian make -C /opt/clone uninstall
	nothing_is_left /tmp/debian
	counts_with intel_uncore
	reboot_debian
	equal "$(driver)" intel_uncore
}

# Then a build that works leaves the running driver alone, until the switch.
scenario_failed_build() {
	mkdir /tmp/debian/opt/built
	cp /tmp/debian/usr/lib/modules/*/updates/dkms/*.ko /tmp/debian/opt/built
	dkms_builds_by false
	fails debian sh -c 'dpkg -i /opt/pmubox-dkms_*.deb'
	contains "$output" 'Bad return status for module build'
	counts_with pmubox
	reboot_debian
	counts_with intel_uncore
	dkms_builds_by 'cp /opt/built/*.ko .'
	debian dpkg --configure pmubox-dkms
	equal "$(driver)" intel_uncore
	debian pmubox switch
	counts_with pmubox
}

scenario_in_tree() {
	counts_with intel_uncore
}

scenario_unsupported_cpu() {
	equal "$(dmesg | sed -n '/pmubox: unsupported CPU/p')" ''
	equal "$(driver)" intel_uncore
}

scenario_amd() {
	equal "$(driver)" pmubox
	[[ -d /sys/bus/event_source/devices/socket_df ]]
	equal "$(debian sh -c '/usr/src/pmubox-*/unload' 2>&1)" ''
	equal "$(driver)" ''
}

falls_back_under_lockdown() {
	counts_with intel_uncore
	contains "$(dmesg)" 'unsigned module loading is restricted'
	fails debian pmubox switch
	counts_with intel_uncore
}

scenario_unknown_key() {
	contains "$(debian modinfo -F signer pmubox)" DKMS
	falls_back_under_lockdown
}

scenario_enrolled_key() {
	counts_with_this_version
	# E would be for a signature that the kernel did not verify.
	equal "$(</sys/module/pmubox/taint)" O
	strip --strip-debug /tmp/debian/usr/lib/modules/*/updates/dkms/pmubox.ko
	equal "$(debian modinfo -F signer pmubox)" ''
	reboot_debian
	falls_back_under_lockdown
}

mount_root "$1"
[[ $2 != *_key ]] || echo integrity >/sys/kernel/security/lockdown
if [[ $2 == count || $2 == removal ]]; then
	boot_udev
else
	boot
fi
"scenario_$2"
power_off
