# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Granite Rapids, or "gnr-d", "srf", "cwf" or "grr".

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

if machine_has gnr-d; then
	machine_cpus 6 0xae 1 1 2
elif machine_has srf; then
	machine_cpus 6 0xaf 3 2 2
elif machine_has cwf; then
	machine_cpus 6 0xdd 1 2 2
elif machine_has grr; then
	machine_cpus 6 0xb6 4 1 2
else
	machine_cpus 6 0xad 1 2 2
fi
if machine_has grr; then
	machine_xeon_buses 0 1 2
elif machine_has small; then
	machine_xeon_buses 0 1 8
else
	machine_xeon_buses 0 1 2 3 4 5 8 12 16 20 26 28 29
fi
