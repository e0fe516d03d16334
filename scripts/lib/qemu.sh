#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Prints the path of the lab's QEMU, after building it if it is missing.  That
# QEMU takes its machine, such as "spr,chas=12", from $LAB_MACHINE.
#
# Binaries are kept by the content of their inputs.  All of them come from one
# build tree, so a change to the model costs a compile of the model and a link.
set -euo pipefail
export LC_ALL=C

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lib/archive.sh
. "$top/scripts/lib/archive.sh"

lab=$top/tests/lab
home=$cache/qemu
source_dir=$home/tree/src
build_dir=$home/tree/build
staged=$home/staged

configure_flags=(--target-list=x86_64-softmmu --without-default-features
	--without-default-devices --with-devices-x86_64=lab --enable-tcg
	--enable-virtfs --enable-attr --enable-cap-ng --enable-fdt=system
	--with-git-submodules=ignore --disable-docs --disable-tools
	--disable-debug-info --disable-werror --disable-install-blobs
	--disable-qom-cast-debug --disable-stack-protector --disable-pie
	--enable-trace-backends=nop)

fetch_source() (
	say "fetching Debian's source of QEMU"
	rm -rf "$home/tree"
	mkdir -p "$home/tree/download"
	cd "$home/tree/download"
	archive_open bookworm deb-src
	quietly apt-get source --download-only qemu
	quietly dpkg-source --no-check -x qemu_*.dsc src
	mv src "$source_dir"
	rm -r "$PWD"
)

# Leaves an equal file alone, so that ninja does not rebuild from it.
update() {
	cmp -s "$1" "$2" || install -D -m 644 "$1" "$2"
}

# The words of hooks.sh.  They work on drafts, one for each edited file.
edit() {
	edited=$1
	draft=$drafts/$1
	[[ -e $source_dir/$1.stock ]] || cp -p "$source_dir/$1"{,.stock}
	install -D -m 644 "$source_dir/$1.stock" "$draft"
	[[ $1 != *.c ]] ||
		after 'include "qemu/osdep.h"' '#include "lab/qemu/hooks.h"'
}

sed_at() {
	local command=$1 from=^ first line

	shift
	(($# == 2)) || { from=$1 && shift; }
	first=$(sed -n "\\|$from|{=;q}" "$draft")
	line=$(sed -n "${first:-\$},\${\\|$1|{=;q}}" "$draft")
	[[ $first && $line ]] || die "$edited has no place for the hook at '$1'"
	sed -i "$line$command\\${2:- }" "$draft"
}

before() { sed_at i "$@"; }
after() { sed_at a "$@"; }
change() { sed_at c "$@"; }
at_entry() { after "^[a-z].* $1(" '^{' "$2"; }

# Brings the tree to the state that this checkout describes, whichever checkout
# used it last.
hook_source() {
	local drafts=$home/drafts edited draft file

	rm -rf "$drafts"
	# shellcheck source=tests/lab/qemu/hooks.sh
	source "$staged/qemu/hooks.sh"
	cp -r "$staged" "$drafts/lab"
	install -D "$staged/qemu/devices.mak" \
		"$drafts/configs/devices/x86_64-softmmu/lab.mak"
	while read -r file; do
		[[ -e $drafts/$file ]] || mv "$source_dir/$file"{.stock,}
		[[ -e $drafts/$file ]] || touch "$source_dir/$file"
	done < <(find "$source_dir" -name '*.stock' -printf '%P\n' |
		sed 's/\.stock$//')
	while read -r file; do
		update "$drafts/$file" "$source_dir/$file"
	done < <(find "$drafts" -type f -printf '%P\n')
}

# This header takes a third of the build's time. gcc finds the result by itself, and
# leaves it aside for a file with other flags than this one's.
precompile_header() {
	local sample=libqemuutil.a.p/stubs_gdbstub.c.o command

	quietly ninja -C "$build_dir" -j "$JOBS" $sample
	command=$(ninja -C "$build_dir" -t commands $sample | tail -n 1)
	mkdir -p "$build_dir/qemu"
	# A second #include of it looks where the first one found it.
	ln -s "$source_dir/include/qemu/osdep.h" "$build_dir/qemu"
	quietly env -C "$build_dir" sh -c \
		"${command%% -MD *} -o qemu/osdep.h.gch ../src/include/qemu/osdep.h"
}

configure() {
	[[ $(cat "$build_dir/flags" 2>/dev/null) != "${configure_flags[*]}" ]] ||
		return 0
	rm -rf "$build_dir"
	mkdir "$build_dir"
	quietly env -C "$build_dir" ../src/configure "${configure_flags[@]}"
	precompile_header
	echo "${configure_flags[*]}" >"$build_dir/flags"
}

# Only the model's interface stays global, so no name of it can clash.
compile_model() {
	quietly gcc -std=gnu11 -O1 -r -o "$build_dir/lab-model.o" \
		"$staged"/model/*.c
	objcopy --wildcard -G 'model_*' -G 'core_*' "$build_dir/lab-model.o"
}

publish() {
	mkdir -p "$1"
	mv "$build_dir/qemu-system-x86_64" "$1"
	cat >"$1/qemu.new" <<-EOF
		#!/bin/sh
		exec "\${0%/*}/qemu-system-x86_64" \\
		    -L /usr/share/seabios -L /usr/share/qemu "\$@"
	EOF
	chmod +x "$1/qemu.new"
	mv "$1/qemu.new" "$1/qemu"
}

# The directory for the binary that is made from the sources in $1.
binary_dir() {
	local key

	key=$({
		cat "$top/scripts/lib/qemu.sh"
		cd "$1" && sha256sum qemu/* model/* port/*protocol.h
	} | sha256sum)
	echo "$home/bin/${key:0:16}"
}

# Works from a copy, so that an edit meanwhile cannot land under the old key.
build() {
	local binary

	rm -rf "$staged"
	mkdir -p "$staged"
	cp -r "$lab"/{qemu,model,port} "$staged"
	binary=$(binary_dir "$staged")
	[[ ! -x $binary/qemu ]] || return 0

	need qemu
	[[ -d $source_dir ]] || fetch_source
	hook_source
	if [[ -d $home/bin ]]; then
		say "linking the model into QEMU (a few seconds)"
	else
		say "building QEMU, once (about 3 minutes on two cores)"
	fi
	configure
	compile_model
	rm -f "$build_dir/qemu-system-x86_64"
	quietly ninja -C "$build_dir" -j "$JOBS" qemu-system-x86_64
	publish "$binary"
	find "$home/bin" -mindepth 1 -maxdepth 1 -mtime +7 -exec rm -r {} +
}

until binary=$(binary_dir "$lab") && [[ -x $binary/qemu ]]; do
	locked qemu build
done
touch "$binary"
echo "$binary/qemu"
