# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sapphire Rapids' uncore under a model number that no CPU has.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0xfa 0 2 2
machine_xeon_buses 0 1 2 3 4 5 8 9 10 11
