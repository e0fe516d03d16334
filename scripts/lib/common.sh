# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every script needs: paths, messages, the cache and Debian's packages.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
cache=$(realpath -m "${PMUBOX_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pmubox}")
: "${JOBS:=$(nproc)}"
export JOBS PATH=$PATH:/usr/sbin:/sbin
mkdir -p "$cache/locks"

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

as_root() {
	if ((EUID == 0)); then
		"$@"
	else
		sudo "$@"
	fi
}

install_packages() {
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq
		-o DPkg::Lock::Timeout=600)

	say "installing Debian packages, as root: $*"
	# A broken third-party source must not keep us from Debian's own.
	quietly as_root "${apt[@]}" update || true
	quietly as_root "${apt[@]}" install -y --no-install-recommends "$@"
}

# need GROUP...: installs what is missing of those groups of scripts/packages.
need() {
	local group names wanted=() missing=() name installed

	while read -r group names; do
		[[ " $* " == *" $group "* ]] || continue
		read -ra names <<<"$names"
		wanted+=("${names[@]}")
	done <"$top/scripts/packages"
	installed=$(dpkg-query -W -f '${db:Status-Status}:${Package} ' \
		"${wanted[@]}" 2>/dev/null) || true
	for name in "${wanted[@]}"; do
		[[ " $installed" == *" installed:$name "* ]] || missing+=("$name")
	done
	((${#missing[@]} == 0)) || locked dpkg install_packages "${missing[@]}"
}

# make_programs TARGET...: files of build/, one make at a time in each checkout.
make_programs() {
	CCACHE_NOHASHDIR=1 CCACHE_DIR=$cache/ccache locked "make-$(digest <<<"$top")" \
		env -u MAKEFLAGS -u MAKELEVEL \
		make -s -C "$top" -j"$JOBS" CC='ccache cc' "$@" >&2
}
