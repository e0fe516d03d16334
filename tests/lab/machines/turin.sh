# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Turin, or "venice".

# shellcheck source=tests/lab/machines/amd.bash
. "${BASH_SOURCE[0]%/*}/amd.bash"

if machine_has venice; then
	machine_zen 0x1a 0x50 0 2
else
	machine_zen 0x1a 0x02 1 2
fi
