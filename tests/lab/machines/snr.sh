# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Snow Ridge.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0x86 5 1 2
# Slot -1 is the die's first bus.
machine_xeon_buses -1 1 2 3 4
