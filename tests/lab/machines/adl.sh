# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Alder Lake.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0x97 2 1 4
