# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A CPU that no driver knows, beside a device with 496 counters.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0xfa 0 1 2
