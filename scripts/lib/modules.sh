# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Builds the modules for the kernel that kernel_prepare chose. Results are kept
# by the content of their sources. All checkouts share one work tree for each
# kernel, so that ccache sees the same paths.

export CCACHE_DIR=$cache/ccache

# The kernel's own modules that the guest has, besides their dependencies.
stock_modules=(intel_uncore msr configfs virtio_pci 9pnet_virtio 9p)

# Lists what Kbuild may read, relative to the working directory.
module_sources() {
	find $(ls -d Kbuild 2>/dev/null) src include tests \( -path src/cli -o -path tests/host \
		-o -path tests/programs -o -path tests/guest/lib \
		-o -path 'tests/lab/[!p]*' -o -regex 'tests/guest/[^/]*\.\(c\|sh\)' \) \
		-prune -o -type f \( -name Kbuild -o -name '*.[ch]' \
		-o -name '*.def' -o -name '*.sh' \) ! -name '*.mod.c' -print |
		LC_ALL=C sort
}

module_sources_digest() {
	(cd "$1" && module_sources | xargs -d '\n' sha256sum) | digest
}

# sync_module_sources WORK: touches only the files whose content differs.
sync_module_sources() {
	mkdir -p "$1"/{src,include,tests}
	(cd "$top" && module_sources) | rsync -c --files-from=- "$top" "$1"
	LC_ALL=C comm -13 <(cd "$top" && module_sources) \
		<(cd "$1" && module_sources) | env -C "$1" xargs -rd '\n' rm
}

# kbuild WORK MAKE_ARGUMENT...: names files as the checkout does.
kbuild() {
	env -u MAKEFLAGS -u MAKELEVEL "${kernel_make[@]}" M="$1" PMUBOX_TESTS=1 \
		"${@:2}" 2>&1 | sed "s|$1/||g" >&2
}

# Signatures and type information only make loading slower.
copy_module() {
	case $1 in
	*.xz) xz -dc "$1" ;;
	*) cat "$1" ;;
	esac >"$2"
	objcopy --strip-debug --remove-section=.BTF "$2"
}

copy_stock_module() {
	local tree=$kernel_dir/lib/modules/$kernel_release file dependency

	file=$(find "$tree/kernel" -name "${1//[-_]/[-_]}.ko*" -print -quit)
	[[ $file && ! -e ${1//-/_}.ko ]] || return 0
	copy_module "$file" "${1//-/_}.ko"
	for dependency in $(modinfo -F depends "./${1//-/_}.ko" | tr , ' '); do
		copy_stock_module "$dependency"
	done
}

copy_stock_modules() {
	local name

	for name in "${stock_modules[@]}"; do
		copy_stock_module "$name"
	done
	cp "$kernel_dir/lib/modules/$kernel_release"/modules.builtin{,.modinfo} .
	touch modules.order
}

# build_modules WORK MAKE_ARGUMENT...: leaves a module tree in the working
# directory, and the same as modules.cpio.
build_modules() {
	local work=$1 tree=lib/modules/$kernel_release module stock

	stock=$kernel_dir/stock-$(digest <<<"${stock_modules[*]}")
	cached "$stock" copy_stock_modules
	mkdir -p "$tree/extra"
	cp "$stock"/* "$tree"
	if [[ -e $top/Kbuild ]]; then
		say "building the modules for Linux $kernel_release"
		sync_module_sources "$work"
		[[ $PWD == *-$(module_sources_digest "$work") ]] ||
			die "the sources changed during the build: try again"
		kbuild "$@" KCFLAGS=-g1 modules || die "the modules do not build"
		while read -r module; do
			module=${module#"$work"/}
			module=${module%.*}.ko
			copy_module "$work/$module" "$tree/extra/${module##*/}"
		done <"$work/modules.order"
		rsync -rm -f '+ */' -f '+ *.gcno' -f '- *' "$work/" gcov
	fi
	depmod -b . "$kernel_release"
	find lib | cpio --quiet -o -H newc -R 0:0 >modules.cpio
}

# Sets modules_dir. With PMUBOX_GCOV=1, the modules count their lines.
modules_prepare() {
	local name=${kernel_dir##*/kernel-}${PMUBOX_GCOV:+-gcov}

	modules_dir=$cache/modules/$name-$(module_sources_digest "$top")
	if [[ ! -e $modules_dir/.complete ]]; then
		locked "work-$name" fill_once "$modules_dir" build_modules \
			"$cache/work/$name" PMUBOX_GCOV="${PMUBOX_GCOV:-}"
		find "$cache/modules" -mindepth 1 -maxdepth 1 -mtime +7 \
			-exec rm -rf {} +
	fi
	touch "$modules_dir"
}
