# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The command of the udev rule picks the driver. tests/host/install.sh has udev
# itself run it.
#
# lab: -- known*
# lab: --machine unknown -- unknown*
# lab-all: --machine ptl -- known_cpu_gets*
# lab-all: --machine unsupported{|,model=0x2e|,model=0x57} --kernel newest --driver none -- old*
# lab-all: --machine ptl,model=0xfa --kernel 6.1 -- table_that*

# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

driver() {
	sed -nE 's/^(pmubox|intel_uncore) .*/\1/p' /proc/modules | xargs
}

# boots DRIVER [LINE OF MODPROBE.CONF]: runs the rule with no driver loaded.
boots() {
	local command loaded

	command=$(sed -z 's/\\\n//g; s/\$\$/$/g' scripts/package/udev.rules |
		sed -n 's/.*RUN+="\(.*\)"$/\1/p')
	driver | xargs -r rmmod
	mkdir -p /etc/modprobe.d
	cat scripts/package/modprobe.conf - <<<"${2-}" >/etc/modprobe.d/boot.conf
	env -i MODALIAS="$(</sys/devices/system/cpu/modalias)" sh -c "$command" || true
	rm /etc/modprobe.d/boot.conf

	loaded=$(driver)
	[[ $loaded != intel_uncore ]] || rmmod intel_uncore
	[[ $LAB_DRIVER == none ]] || modprobe pmubox
	equal "$loaded" "$1"
}

test_known_cpu_gets_pmubox() {
	boots pmubox
}

test_known_cpu_falls_back_on_the_in_tree_driver() {
	boots intel_uncore 'install pmubox false'
}

test_unknown_cpu_gets_the_in_tree_driver() {
	boots intel_uncore
}

test_unknown_cpu_falls_back_on_pmubox() {
	boots pmubox 'install intel_uncore false'
}

# modprobe succeeds for a built-in driver that initcall_blacklist has stopped.
test_unknown_cpu_gets_pmubox_if_the_other_does_nothing() {
	boots pmubox 'install intel_uncore true'
}

test_table_that_the_kernel_cannot_find_goes_to_pmubox() {
	boots pmubox
}

# models MODULE: Intel's that it loads for by itself, as FAMILY-MODEL in hexadecimal.
models() {
	modinfo -F alias "$1" | sed -n 's/^cpu:type:x86,ven0000fam\(....\)mod\(....\):.*/\1-\2/p' |
		sort -u
}

test_old_cpus_alone_are_known_only_to_the_in_tree_driver() {
	local nehalem=(1A 1E 2E) westmere=(25 2C 2F) knights=(57 85)

	equal "$(comm -23 <(models intel_uncore) <(models pmubox))" \
		"$(printf '0006-00%s\n' "${nehalem[@]}" "${westmere[@]}" "${knights[@]}" | sort)"
}

test_old_cpu_gets_the_in_tree_driver() {
	boots intel_uncore
}

run_tests
