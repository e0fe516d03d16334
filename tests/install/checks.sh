# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What both the host and the guest ask of a root.

# nothing_is_left ROOT
nothing_is_left() {
	equal "$(cd "$1" && find etc usr/lib/{modules,modprobe.d,udev,systemd} \
		usr/{bin,include,local,src} var/lib/dkms -maxdepth 6 -name '*pmubox*')" ''
}
