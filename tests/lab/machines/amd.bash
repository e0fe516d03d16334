# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# The CPUs of AMD's machines. The layout must agree with
# tests/lab/model/zen_cpuid.c.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

# zen_plug SOCKETS SLOTS: of each complex's SLOTS cores, only the first exist.
zen_plug() {
	local all cpu core place dies complexes cores first threads

	dies=$(machine_option dies 1)
	complexes=$(machine_option complexes 2)
	cores=$(machine_option cores 2)
	first=$(machine_option first-cores "$cores")
	threads=$(machine_option threads 1)
	((first < $2)) || return 0

	all=$(($1 * dies * complexes * $2 * threads))
	machine_args+=(-smp "cpus=1,maxcpus=$all")
	for ((cpu = 1; cpu < all; cpu++)); do
		core=$((cpu / threads % (complexes * $2)))
		((core % $2 < (core < $2 ? first : cores))) || continue
		place=$((cpu / threads / (complexes * $2)))
		place=socket-id=$((place / dies)),die-id=$((place % dies))
		machine_args+=(-device
			"qemu64-x86_64-cpu,$place,core-id=$core,thread-id=$((cpu % threads))")
	done
}

# machine_zen FAMILY MODEL STEPPING SOCKETS
# A die is a node. Each of its core complexes takes a power of two of APIC ids.
machine_zen() {
	local family model sockets=$4 slots=1 machine_vendor=AuthenticAMD

	family=$(($(machine_option family "$1")))
	model=$(($(machine_option model "$2")))
	# Linux finds the second socket of an early Hygon only at APIC id 64.
	((family != 0x18)) || machine_vendor=HygonGenuine sockets=1
	# There, it also takes a complex to have eight ids.
	if ((family == 0x18 || (family == 0x17 && model <= 0x1f))); then
		slots=$((8 / $(machine_option threads 1)))
	fi
	while ((slots < $(machine_option cores 2))); do
		slots=$((slots * 2))
	done

	machine_options=${machine_options-},cores=$((slots * $(machine_option complexes 2))) \
		machine_cpus "$family" "$model" "$3" "$sockets" 0
	zen_plug "$(machine_option sockets "$sockets")" "$slots"
}
