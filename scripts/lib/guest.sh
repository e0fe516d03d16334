# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Packs the guest's root file system, from the options of scripts/lab.

# Prints its arguments, quoted for any shell.
quoted() {
	local word

	for word; do
		printf " '%s'" "${word//\'/\'\\\'\'}"
	done
}

guest_settings() {
	local path=/lab/bin:$top/build:$top/build/tests/programs
	local core_may_stay=''

	# There, tasks keep a pointer to the core PMU for life.
	[[ $kernel_release != @(5.*|6.1.*) ]] || core_may_stay=1
	echo "export$(quoted "PATH=$path:/usr/sbin:/usr/bin" HOME=/root \
		"TERM=${TERM:-dumb}" "LAB_MACHINE=$machine" "LAB_KERNEL=$kernel" \
		"LAB_DRIVER=$driver" "LAB_SHARE=${share:+/share}" \
		"LAB_TRIXIE=$trixie" "${environment[@]}")"
	echo "readonly$(quoted "top=$top" "cache=$cache" "tmpfs=$tmpfs" \
		"core_may_stay=$core_may_stay")"
	echo "set --$(quoted "${command[@]}")"
}

# Copies a file of the host, and a program's libraries, to the same paths.
copy_to_guest() {
	local file=$1

	[[ $file == /* ]] || file=$top/$file
	{
		echo "$file"
		ldd "$file" 2>/dev/null | grep -o '/[^ ]*' || true
	} | while read -r file; do
		install -D "$file" "./$file"
	done
}

# pack_guest DIR: makes DIR/initrd.
pack_guest() (
	local file

	umask 022
	mkdir "$1/root"
	cd "$1/root" || exit
	mkdir -p dev etc host lab lib proc root run share sys tmp var/tmp \
		usr/{bin,sbin,lib64,lib/x86_64-linux-gnu} "./$top" "./$cache"
	chmod 1777 tmp var/tmp
	ln -s usr/{bin,sbin,lib64} .
	ln -s ../usr/lib/{x86_64-linux-gnu,terminfo} lib
	ln -s /host/etc/{alternatives,ld.so.cache} /proc/mounts etc
	printf '%s\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/:/bin/sh \
		>etc/passwd
	printf '%s\n' root:x:0: nogroup:x:65534: >etc/group
	cp /bin/busybox lab
	cp -r "$top/tests/lab/guest/bin" lab
	cp "$top/tests/lab/guest/init" .
	guest_settings >lab/settings
	if [[ $tmpfs ]]; then
		for file in "${files[@]}"; do
			copy_to_guest "$file"
		done
	fi
	find . -mindepth 1 | cpio --quiet -o -H newc -R 0:0 |
		cat - "$modules_dir/modules.cpio" >../initrd
)
