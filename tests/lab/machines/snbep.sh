# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sandy Bridge-EP, or "ivbep" or "ivb-ex".

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

if machine_has ivbep || machine_has ivb-ex; then
	machine_cpus 6 0x3e 4 2 2
else
	machine_cpus 6 0x2d 7 2 2
fi
machine_ring_buses
