# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Haswell-EP, or "bdx" or "bdx-de". With "ex" it has three links.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

if machine_has bdx-de; then
	machine_cpus 6 0x56 3 1 2
elif machine_has bdx; then
	machine_cpus 6 0x4f 1 2 2
else
	machine_cpus 6 0x3f 2 2 2
fi
machine_ring_buses
