#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Prints a directory with the headers and the static library of Debian 13's
# libpfm4. Debian 12's knows no uncore later than Skylake-SP.
set -euo pipefail

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lib/archive.sh
. "$top/scripts/lib/archive.sh"

fetch_libpfm() {
	say "fetching Debian 13's libpfm4"
	archive_open trixie
	unpack libpfm4-dev
}

cached "$cache/libpfm" fetch_libpfm >&2
echo "$cache/libpfm/usr"
