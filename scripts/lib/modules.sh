# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Builds the modules for the kernel that kernel_prepare chose. Results are kept
# by the content of their sources. All checkouts share one work tree for each
# kernel, so that ccache sees the same paths.

# In depend mode, a miss does not also cost a run of the preprocessor.
export CCACHE_DIR=$cache/ccache CCACHE_DEPEND=1

# The kernel's own modules that the guest has, besides their dependencies.
stock_modules=(intel_uncore amd_uncore intel_vsec msr configfs virtio_pci
	9pnet_virtio 9p)

# Lists what Kbuild may read, relative to the working directory.
module_sources() {
	"$top/scripts/lib/module-sources.sh" PMUBOX_TESTS=1
}

module_sources_digest() {
	(cd "$1" && module_sources | xargs -d '\n' sha256sum) | digest
}

# sync_module_sources WORK: touches only the files whose content differs.
sync_module_sources() {
	local wanted

	wanted=$(cd "$top" && module_sources)
	mkdir -p "$1"
	rsync -c --files-from=- "$top" "$1" <<<"$wanted"
	find "$1" -regextype posix-extended -regex '.*\.(c|h|def|sh)' \
		! -name '*.mod.c' -printf '%P\n' | LC_ALL=C sort |
		LC_ALL=C comm -13 <(echo "$wanted") - | env -C "$1" xargs -rd '\n' rm
}

# kbuild WORK MAKE_ARGUMENT...: names files as the checkout does.
kbuild() {
	env -u MAKEFLAGS -u MAKELEVEL "${kernel_make[@]}" M="$1" PMUBOX_TESTS=1 \
		"${@:2}" 2>&1 | sed "s|$1/||g" >&2
}

# kbuild_strictly WORK TARGET...: with W=1 and sparse, and any message fails it. make checks
# a file only when it compiles it, so no object may stay that has had a warning.
kbuild_strictly() {
	local output status=0

	rm -f "$1/Module.symvers"
	output=$(kbuild "$1" -k W=1 C=1 KCFLAGS='-g1 -Werror' CF=-Wsparse-error "${@:2}" 2>&1) ||
		status=$?
	[[ $output ]] || return $status
	echo "$output" >&2
	[[ $output != *objtool* ]] || find "$1" -name '*.o' -delete
	return 1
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

# build_modules WORK: leaves a module tree in the working directory, and the
# same as modules.cpio.
build_modules() {
	local work=$1 tree=lib/modules/$kernel_release module stock

	stock=$kernel_dir/stock-$(digest <<<"${stock_modules[*]}")
	cached "$stock" copy_stock_modules
	mkdir -p "$tree/extra"
	cp "$stock"/* "$tree"
	say "building the modules for Linux $kernel_release"
	# Lint shares the debug kernel's build.
	if [[ ${work##*/} == debug-* && ! ${PMUBOX_GCOV:-} ]]; then
		kbuild_strictly "$work" modules
	else
		kbuild "$work" PMUBOX_GCOV="${PMUBOX_GCOV:-}" KCFLAGS=-g1 modules
	fi || die "the modules do not build"
	while read -r module; do
		module=${module#"$work"/}
		module=${module%.*}.ko
		copy_module "$work/$module" "$tree/extra/${module##*/}"
	done <"$work/modules.order"
	cp "$work/probed.inc" .
	rsync -rm -f '+ */' -f '+ *.gcno' -f '- *' "$work/" gcov
	depmod -b . "$kernel_release"
	find lib | cpio --quiet -o -H newc -R 0:0 >modules.cpio
}

# Prints the result's directory. That is named after the copy of the sources,
# since the checkout may have changed while we waited for the work tree.
sync_and_build() {
	local work=$cache/work/$1 dir

	set -e
	sync_module_sources "$work"
	dir=$cache/modules/$1-$(module_sources_digest "$work")
	fill_once "$dir" build_modules "$work"
	find "$cache/modules" -mindepth 1 -maxdepth 1 -mtime +7 -exec rm -rf {} +
	echo "$dir"
}

# Sets modules_dir. With PMUBOX_GCOV=DIR, the modules count their lines, and each
# boot leaves the counts in DIR.
modules_prepare() {
	local name=${kernel_dir##*/kernel-}${PMUBOX_GCOV:+-gcov}

	modules_dir=$cache/modules/$name-$(module_sources_digest "$top")
	[[ -e $modules_dir/.complete ]] ||
		modules_dir=$(locked "work-$name" sync_and_build "$name")
	touch "$modules_dir"
}
