# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The traffic that the tests of top and export inject, on the lab's spr.

# shellcheck source=tests/guest/lib/cli.sh
. tests/guest/lib/cli.sh

cas_read=0xcf05 cas_write=0xf005
flits_in=0x0f03 flits_out=0x0f02
dma_read=0x70ff000000483 dma_write=0x70ff000000183

# Counts and times are read a moment apart, which shows in the last digits.
mb100='(99\.9.|100\.0.) MB/s' mb320='(319\.9.|320\.0.) MB/s'
mb400='(399\.9.|400\.0.) MB/s' mb640='(639\.9.|640\.0.) MB/s'

# The in-tree driver does not know the root buses there.
device_bus=0000:84
[[ $LAB_DRIVER == pmubox ]] || device_bus=stack5

start_traffic() {
	at_end 'labctl reset'
	labctl steady imc:0 $cas_read 25000000     # 8 channels of 1.6 GB/s
	labctl steady imc:0 $cas_write 6250000     # and of 400 MB/s
	labctl steady imc:1:3 $cas_read 10000000   # 640 MB/s
	labctl steady upi:0:0 $flits_out 90000000  # 640 MB/s
	labctl steady upi:1:0 $flits_in 45000000   # 320 MB/s
	labctl steady iio:1:5 $dma_write 500000000 # 2 GB/s
	labctl steady iio:1:5 $dma_read 25000000   # 100 MB/s
}

# Leaves reads and writes on channel 0 half the time each. A claim is the
# quicker way, since perf takes seconds to start here.
crowd_channel() {
	if [[ $LAB_DRIVER == pmubox ]]; then
		in_background pmubox claim uncore_imc_0:1-3 -- sleep 1000
		eventually sh -c 'pmubox claims | grep uncore_imc_0'
	else
		in_background perf stat -a -o /dev/null \
			--event=uncore_imc_0/event=0x02,umask={1..6}/
	fi
}

odd_name=$'=a"b\\c,\n\e[31m{d}'

# name_bus TEXT: for stack 5 of socket 1. The in-tree driver has no file to
# cover, so a copy stands in for the PMU's directory.
name_bus() {
	local real=/sys/devices/uncore_iio_5 copy

	copy=$(mktemp -d -p "$work")
	cp -r $real/{type,cpumask,format} "$copy"
	echo "- $1" >"$copy/root_buses"
	mount --bind "$copy" $real
	at_end "umount $real"
}

# fake_function ADDRESS CLASS VENDOR DEVICE [SECONDARY_BUS SUBORDINATE_BUS]
fake_function() {
	local dir=$work/pci/devices/0000:$1

	mkdir -p "$dir"
	echo "$2" >"$dir/class"
	echo "$3" >"$dir/vendor"
	echo "$4" >"$dir/device"
	printf '%25s%b%37s' '' "\\x${5-0}\\x${6-0}" '' >"$dir/config"
}

# Two network cards behind bus 84, and one that is not.
add_devices() {
	fake_function 84:00.0 0x088000 0x8086 0x09a2
	fake_function 84:01.0 0x060400 0x8086 0x352a 85 87
	fake_function 85:00.0 0x020000 0x8086 0x1521
	fake_function 85:00.1 0x020000 0x8086 0x1521
	fake_function 87:00.0 0x020000 0x8086 0x1521
	fake_function 88:00.0 0x020000 0x8086 0x10d3
	mount --bind "$work/pci" /sys/bus/pci
	at_end 'umount /sys/bus/pci'
}

name_devices_oddly() {
	printf '8086  =A,"B"\n\t1521  \e[31m\xff\n' >"$work/pci.ids"
	mount --bind "$work/pci.ids" /usr/share/misc/pci.ids
	at_end 'umount /usr/share/misc/pci.ids'
}
