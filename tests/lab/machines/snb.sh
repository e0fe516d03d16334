# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A Sandy Bridge client. "model" makes it any other up to Broadwell.

# shellcheck source=tests/lab/machines/common.bash
. "${BASH_SOURCE[0]%/*}/common.bash"

machine_cpus 6 0x2a 7 1 4
