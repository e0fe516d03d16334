# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Genoa, or "bergamo".

# shellcheck source=tests/lab/machines/amd.bash
. "${BASH_SOURCE[0]%/*}/amd.bash"

if machine_has bergamo; then
	machine_zen 0x19 0xa0 2 2
else
	machine_zen 0x19 0x11 1 2
fi
