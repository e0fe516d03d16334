# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Rome, or "naples" or "milan".

# shellcheck source=tests/lab/machines/amd.bash
. "${BASH_SOURCE[0]%/*}/amd.bash"

if machine_has naples; then
	machine_options=dies=2,$machine_options
	machine_zen 0x17 0x01 2 2
elif machine_has milan; then
	machine_zen 0x19 0x01 1 2
else
	machine_zen 0x17 0x31 0 2
fi
