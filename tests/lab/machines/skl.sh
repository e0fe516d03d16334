# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A Skylake client.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0x5e 3 1 4
