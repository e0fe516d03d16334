# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An Ice Lake client.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0x7e 5 1 4
