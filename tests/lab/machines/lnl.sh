# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Lunar Lake.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0xbd 1 1 4
