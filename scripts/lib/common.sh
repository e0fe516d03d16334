# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every script needs: paths, messages, the cache, and the system's packages.
#
# The lab and the tests are made for Debian 12. On another system, a script that
# sources this starts again in a root of that, unless it has set "any_system".

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
cache=$(realpath -m "${PMUBOX_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pmubox}")
: "${JOBS:=$(nproc)}"
export JOBS PATH=$PATH:/usr/sbin:/sbin
mkdir -p "$cache/locks"

# shellcheck source=scripts/lib/system.sh
. "$top/scripts/lib/system.sh"

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 2
}

# Prints a short hash of standard input.
digest() {
	sha256sum | cut -c1-12
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
	local output

	output=$("$@" 2>&1) && return
	tail -n 60 <<<"$output" >&2
	return 1
}

# locked NAME COMMAND...: runs the command in a subshell, one at a time.
locked() {
	(
		flock 9
		"${@:2}"
	) 9>"$cache/locks/$1"
}

fill_once() {
	local dir=$1

	[[ -e $dir/.complete ]] && return
	rm -rf "$dir"
	mkdir -p "$dir"
	cd "$dir" || exit
	"${@:2}"
	touch "$dir/.complete"
}

# cached DIR COMMAND...: has the command fill DIR, as its working directory,
# unless it has already done so. An interrupted attempt starts again.
cached() {
	[[ -e $1/.complete ]] || locked "${1##*/}" fill_once "$@"
}

# make_programs TARGET...: files of build/, one make at a time in each checkout.
make_programs() {
	locked "make-$(digest <<<"$top")" env -u MAKEFLAGS -u MAKELEVEL \
		CCACHE_DIR="$cache/ccache" CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 \
		make -s -C "$top" -j"$JOBS" CC='ccache cc' "$@" >&2
}

if [[ ! ${any_system-} && ${BASH_SOURCE[1]-} && $system != debian-12-x86_64 ]]; then
	exec "$top/scripts/lib/debian-12.sh" bash "$(realpath "$0")" "$@"
fi
