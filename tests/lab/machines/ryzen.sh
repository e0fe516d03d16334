# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A Zen 4 desktop. "family" and "model" make it any other Ryzen.

# shellcheck source=tests/lab/machines/amd.bash
. "${BASH_SOURCE[0]%/*}/amd.bash"

machine_zen 0x19 0x61 2 1
