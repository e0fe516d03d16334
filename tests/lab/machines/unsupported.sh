# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A Westmere, which only the in-tree driver knows.  No uncore is modelled.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0x25 5 1 2
