# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# A workload on socket 0 that has all that the machine can carry, and its metrics.

# fact PLACE KEY
fact() {
	labctl facts "$1" | sed -n "s/^$2 //p"
}

# records_are FILTER: the jq filter holds for the records that are in $output.
records_are() {
	jq -e 'def at(name): name as $name | .[] |
			select(.metric == $name and .socket == 0 and .bus == null);
		def near($wanted): (.value // nan) / $wanted - 1 | fabs | . < 0.02 and . >= 0;
		.metrics | '"$1" <<<"$output" >/dev/null || fail "$1 is not so in $output"
}

# Sets "wanted" to each metric's value, or to null where the CPU cannot give it.
start_workload() {
	local keys=(read=2e10 write=5e9 lookups=2e8 miss-ratio=0.4 local-ns=80 pcie-read=4e8
		pcie-write=2e9) kind

	at_end 'labctl reset'
	wanted='memory_read: 2e10, memory_write: 5e9, llc_miss_ratio: 0.4, pcie_read: 4e8,
		pcie_write: 2e9, local_read_latency: 80, read_latency: 80'
	if labctl workload 0 upi-transmit=1 2>/dev/null; then
		keys+=(remote=0.25 remote-ns=200 upi-transmit=8e9 upi-receive=3e9)
		wanted+=', remote_read_share: 0.25, remote_read_latency: 200, read_latency: 110,
			upi_transmit: 8e9, upi_receive: 3e9'
	fi
	for kind in hbm cxl pmem; do
		if labctl workload 0 $kind-read=1 2>/dev/null; then
			keys+=("$kind-read=7e8" "$kind-write=3e8")
			wanted+=", ${kind}_read: 7e8, ${kind}_write: 3e8"
		fi
	done
	labctl workload 0 "${keys[@]}"

	wanted+=$(labctl facts 0 | awk '
		$1 == "uncore-hz" { printf ", uncore_frequency: %s", $2 }
		$1 == "memory-peak" { printf ", memory_peak: %s, memory_utilisation: (25e9 / %s)", $2, $2 }
		/utilisation/ { gsub("-", "_", $1); printf ", %s: %s", $1, $2 }')
	case $LAB_MACHINE in
	*srf* | *cwf* | *grr*) wanted+=', local_read_latency: null, remote_read_latency: null' ;;
	spr,emr*) wanted+=', cxl_read: null, hbm_read: null, hbm_write: null' ;;
	spr*) wanted+=', cxl_read: null' ;;
	esac
}

gives_the_workload() {
	local wrong

	wrong=$(jq -c "{$wanted}"' as $wanted | .metrics |
		map(select(.socket == 0 and .bus == null)) | INDEX(.metric) as $got | $wanted |
		to_entries[] | .value as $value | $got[.key] |
		select(if $value == null then .value != null or .reason == null
		       else .value == null or (.value / $value - 1 | fabs) > 0.02 end) |
		[$value, .]' <<<"$output")
	[[ ! $wrong ]] || fail "$wrong"
}
