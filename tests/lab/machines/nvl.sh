# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Nova Lake.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 18 0x01 0 1 4
