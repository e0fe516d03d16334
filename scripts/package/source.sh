# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the builders of packages share.

any_system=1
# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/common.sh"

unset MAKEFLAGS MAKELEVEL
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$top/build"

# copy_source DIR VERSION: the tree, less what a build of the modules has left in it.
copy_source() {
	mkdir "$1"
	tar -c -C "$top" --exclude={'*.o','*.mod.c','.*.cmd','.*.d'} COPYING README.md \
		Makefile Kbuild Documentation include scripts src | tar -x -C "$1"
	sed -i "s/\(PMUBOX_VERSION \)\".*\"/\1\"$2\"/" "$1/src/lib/version.h"
}

# Who builds a package is who answers for it.
builder() {
	local name=${DEBFULLNAME-} email=${DEBEMAIL-}

	# Debian's tools also take both in one.
	if [[ $email =~ ^(.*[^ ])\ *\<(.*)\>$ ]]; then
		name=${name:-${BASH_REMATCH[1]}} email=${BASH_REMATCH[2]}
	fi
	name=${name:-$(git -C "$top" config user.name 2>/dev/null || id -un)}
	email=${email:-$(git -C "$top" config user.email 2>/dev/null || echo "$(id -un)@$HOSTNAME")}
	echo "$name <$email>"
}

# fill_in FILE NAME VALUE: replaces @NAME@.
fill_in() {
	VALUE=$3 awk -v mark="@$2@" '{
		if (at = index($0, mark))
			$0 = substr($0, 1, at - 1) ENVIRON["VALUE"] substr($0, at + length(mark))
		print
	}' "$1" >"$1.new"
	mv "$1.new" "$1"
}
