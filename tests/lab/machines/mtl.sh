# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Meteor Lake, or Arrow Lake with "model=0xc6".

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0xaa 4 1 4
