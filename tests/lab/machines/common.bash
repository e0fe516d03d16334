# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Builds machine_args and kernel_args from $machine_options.  The bus numbers
# must agree with tests/lab/model/server.c.

# Prints the value of option $1: 1 if it stands alone, $2 if it is absent.
machine_option() {
	local option options value=${2-}

	IFS=, read -ra options <<<"${machine_options-}"
	for option in "${options[@]}"; do
		case $option in
		"$1") value=1 ;;
		"$1"=*) value=${option#*=} ;;
		esac
	done
	echo "$value"
}

machine_has() {
	[[ $(machine_option "$1" 0) != 0 ]]
}

# machine_cpus FAMILY MODEL STEPPING SOCKETS CORES [THREADS]
# Each die has a range of buses and "snc" NUMA nodes, with equal shares of its
# CPUs and of memory.  With machine_joined_dies set, each package has them.
machine_cpus() {
	local cpu sockets dies cores threads node nodes node_cpus node_mib

	sockets=$(machine_option sockets "$4")
	dies=$(machine_option dies 1)
	machine_snc=$(machine_option snc 1)
	cores=$(machine_option cores "$5")
	threads=$(machine_option threads "${6-1}")
	machine_ranges=$((sockets * dies))
	[[ ! ${machine_joined_dies-} ]] || machine_ranges=$sockets
	nodes=$((machine_ranges * machine_snc))
	while ((sockets * dies * cores % nodes)); do
		cores=$((cores + 1))
	done
	node_cpus=$((sockets * dies * cores * threads / nodes))
	node_mib=$((${machine_memory:-1024} / nodes))
	machine_root_buses=0

	cpu=qemu64,vendor=${machine_vendor:-GenuineIntel}
	cpu+=,family=$(($(machine_option family "$1")))
	cpu+=,model=$(($(machine_option model "$2")))
	cpu+=,stepping=$(machine_option stepping "$3")
	# CPUID leaf 0x1f tells Intel's dies apart.
	if [[ ${machine_vendor-} ]]; then
		cpu+=,level=13,xlevel=0x80000026
	elif ((dies > 1)); then
		cpu+=,level=31
	else
		cpu+=,level=13
	fi
	# Diamond Rapids has registers above 2^44.  PCM needs RDTSCP.
	cpu+=,phys-bits=46,+rdtscp
	machine_has hypervisor || cpu+=,-hypervisor

	machine_args=(
		-machine q35 -cpu "$cpu" -m "$((node_mib * nodes))M"
		-smp "sockets=$sockets,dies=$dies,cores=$cores,threads=$threads"
	)
	for ((node = 0; node < nodes; node++)); do
		cpu=$((node * node_cpus))-$(((node + 1) * node_cpus - 1))
		machine_args+=(
			-object "memory-backend-ram,id=ram$node,size=${node_mib}M"
			-numa "node,nodeid=$node,cpus=$cpu,memdev=ram$node"
		)
	done

	kernel_args=()
	if machine_has numa-off; then
		kernel_args+=(numa=off)
	fi
}

# machine_root_bus BUS NODE
# Linux scans root buses in the reverse of the order in which they are added.
machine_root_bus() {
	local n=$machine_root_buses addr

	# The chipset has bus 0, which is on no node.
	(($1)) || return 0
	machine_root_buses=$((n + 1))
	printf -v addr '%x.%x' $((0x10 + n / 8)) $((n % 8))
	machine_args+=(
		-device "pxb-pcie,id=root$1,bus_nr=$1,numa_node=$2,bus=pcie.0,addr=$addr,multifunction=on"
	)
}

# Prints the first NUMA node of the die that has range $1 of the buses.
machine_range_node() {
	if machine_has reversed; then
		echo $(((machine_ranges - 1 - $1) * machine_snc))
	else
		echo $(($1 * machine_snc))
	fi
}

# machine_stack_buses RANGE BUS...
# The option "buses" may name others, as in "00:17::5d/80:85::d7".
machine_stack_buses() {
	local bus ranges buses=("${@:2}")

	IFS=/ read -ra ranges <<<"$(machine_option buses)"
	if ((${#ranges[@]})); then
		read -ra buses < <(grep -oE '\b[[:xdigit:]]+\b' <<<"${ranges[$1]-}" |
			sed 's/^/0x/' | xargs)
	fi
	((${#buses[@]})) || return 0
	for bus in $(printf '%d\n' "${buses[@]}" | sort -rn); do
		machine_root_bus "$bus" "$(machine_range_node "$1")"
	done
}

# machine_xeon_buses SLOT...
# In each range: a root bus for each I/O stack's slot, the UBOX's bus, and the
# bus above it, which is on the last node.
machine_xeon_buses() {
	local range slot node buses span=$((256 / machine_ranges))

	for ((range = machine_ranges - 1; range >= 0; range--)); do
		node=$(machine_range_node "$range")
		machine_root_bus $(((range + 1) * span - 1)) $((node + machine_snc - 1))
		machine_root_bus $(((range + 1) * span - 2)) "$node"
		buses=()
		for slot; do
			buses+=($((range * span + 2 * (slot + 1))))
		done
		machine_stack_buses "$range" "${buses[@]}"
	done
}

# In each range: its first bus, and its last one for the UBOX.
machine_ring_buses() {
	local range node span=$((256 / machine_ranges))

	for ((range = machine_ranges - 1; range >= 0; range--)); do
		node=$(machine_range_node "$range")
		machine_root_bus $(((range + 1) * span - 1)) "$node"
		machine_root_bus $((range * span)) "$node"
	done
}
