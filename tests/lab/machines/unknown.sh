# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sapphire Rapids' uncore under a model number that no CPU has.

machine_options=model=0xfa,${machine_options-}
# shellcheck source=tests/lab/machines/spr.sh
. "${BASH_SOURCE[0]%/*}/spr.sh"
