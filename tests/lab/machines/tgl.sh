# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Tiger Lake, or Rocket Lake with "model=0xa7".

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0x8c 1 1 4
