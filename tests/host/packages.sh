# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What "make deb" and "make rpm" give must pass their distributions' checks.
#
# lab-all:
# reads: COPYING README.md Documentation scripts/make scripts/package

# shellcheck source=scripts/lib/common.sh
. scripts/lib/common.sh
# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

set -e
need package-lint
unset MAKEFLAGS MAKELEVEL
export PATH=/usr/lib/ccache:$PATH CCACHE_DIR=$cache/ccache CCACHE_NOHASHDIR=1
export DEBFULLNAME='Test & Build' DEBEMAIL=build@pmubox.test
version=$(sed -n 's/.*PMUBOX_VERSION "\(.*\)"/\1/p' src/lib/version.h)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r COPYING README.md Makefile Kbuild Documentation include scripts src "$work"

build_debs() {
	cd "$work"
	[[ -e build/pmubox_${version}_amd64.deb ]] || make deb
}

build_rpms() {
	cd "$work"
	[[ -e build/pmubox-$version-1.src.rpm ]] || make rpm
}

# rpmlint succeeds in spite of warnings, unless it is strict.
pass_rpmlint() {
	rpmlint --strict --config "$top/scripts/package/rpmlint.toml" "$@"
}

# unpack_rpm FILE DIR
unpack_rpm() {
	mkdir "$2"
	rpm2cpio "$1" | env -C "$2" cpio --quiet -id
}

has_no_placeholder() {
	fails grep -E '@[A-Z_]+@|example\.(org|com|net)|FIXME|TODO' <<<"$1"
}

test_debs_pass_lintian() {
	build_debs
	lintian --allow-root --fail-on error,warning build/*.deb
}

test_debs_name_their_builder_and_no_placeholder() {
	local deb

	build_debs
	for deb in build/*.deb; do
		equal "$(dpkg-deb --field "$deb" Maintainer)" "$DEBFULLNAME <$DEBEMAIL>"
		dpkg-deb --raw-extract "$deb" "$deb.files"
		has_no_placeholder "$(find "$deb.files" -type f ! -path '*/bin/*' -exec zcat -f {} +)"
	done
}

test_rpms_pass_rpmlint() {
	build_rpms
	pass_rpmlint "build/pmubox-dkms-$version-1.noarch.rpm" "build/pmubox-$version-1.src.rpm"
}

test_rpms_name_their_builder_and_no_placeholder() {
	local rpm

	build_rpms
	for rpm in build/*.rpm; do
		equal "$(rpm -qp --qf '%{PACKAGER}' "$rpm")" "$DEBFULLNAME <$DEBEMAIL>"
		has_no_placeholder "$(rpm -qp --info --scripts --changelog "$rpm")"
	done
	has_no_placeholder "$(rpm2cpio build/*.noarch.rpm | tr -d '\0')"
}

test_rpm_holds_the_source_that_make_installs() {
	build_rpms
	make -s install-source DESTDIR=installed
	unpack_rpm build/*.noarch.rpm packaged
	diff -r {installed,packaged}/usr/src
	diff -r installed/etc packaged/usr/lib
}

test_source_rpm_gives_the_command() {
	local rpm=rebuilt/RPMS/x86_64/pmubox-$version-1.x86_64.rpm

	build_rpms
	need deb
	# Debian's rpm gives a script for bash to sh.
	rpmbuild --quiet --rebuild --nodeps --define "_topdir $work/rebuilt" \
		--define '__brp_compress bash /usr/lib/rpm/brp-compress' \
		--define "_smp_build_ncpus $JOBS" "build/pmubox-$version-1.src.rpm"
	pass_rpmlint "$rpm"
	unpack_rpm "$rpm" command
	equal "$(command/usr/bin/pmubox --version)" "pmubox $version"
	[[ -s command/usr/share/man/man8/pmubox.8.gz ]]
	grep -q '^ExecStart=/usr/bin/pmubox ' command/usr/lib/systemd/system/pmubox-export.service
}

run_tests
