# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Unpacks Debian packages without installing them, so without root. apt runs on
# private lists, from the mirrors that the system uses, or from $DEBIAN_MIRROR.

# mirror_of SUITE
mirror_of() {
	local uri

	# shellcheck disable=SC2016
	uri=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
		"Release: $1" 'Component: main' 'Identifier: Packages' | sed -n 1p)
	# Debian's cloud images name a file of mirrors, which a new root would lack.
	if [[ $uri == mirror+file:* ]]; then
		uri=${uri#*:}
		awk '/^[a-z]/ { print $1; exit }' "${uri%/}"
	else
		echo "$uri"
	fi
}

# archive_sources RELEASE TYPE
archive_sources() {
	local deb="$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
	local main security own release=${1%-backports}

	if [[ ${DEBIAN_MIRROR-} ]]; then
		main=$DEBIAN_MIRROR security=${DEBIAN_MIRROR%/}-security
	else
		own=$(os_release VERSION_CODENAME)
		main=$(mirror_of "$own") security=$(mirror_of "$own-security")
	fi
	security=${DEBIAN_SECURITY_MIRROR-$security}
	[[ $main ]] || die "apt has no source for $own: set DEBIAN_MIRROR to a Debian mirror's URL"
	echo "$deb $main $release main"
	if [[ $1 == trixie || $1 == *-backports ]]; then
		echo "$deb $main $release-backports main"
	elif [[ $security ]]; then
		echo "$deb $security $1-security main"
	fi
}

# archive_open RELEASE [deb-src]: points apt at the release, in this shell and
# its children. Lists are fetched afresh, since old versions leave the archive.
# They stay locked until the shell ends, so call this in a subshell.
archive_open() {
	local dir=$cache/apt-$1${2:+-$2}

	mkdir -p "$dir"/{lists/partial,empty}
	exec 6>"$dir/in-use"
	flock 6
	archive_sources "$1" "${2:-deb}" >"$dir/sources.list"
	cat >"$dir/apt.conf" <<-END
		Dir::Etc::SourceList "$dir/sources.list";
		Dir::Etc::SourceParts "$dir/empty";
		Dir::Etc::Preferences "/dev/null";
		Dir::Etc::PreferencesParts "$dir/empty";
		Dir::State "$dir";
		Dir::State::status "/dev/null";
		Dir::Cache "$dir";
		APT::Sandbox::User "$(id -un)";
		APT::Install-Recommends "false";
		Acquire::Retries "3";
		Debug::NoLocking "true";
	END
	export APT_CONFIG=$dir/apt.conf
	quietly apt-get update
}

# depends_on PATTERN PACKAGE: prints the package's dependencies that match.
depends_on() {
	apt-cache show --no-all-versions "$2" | sed -n 's/^Depends: //p' |
		sed 's/|[^,]*//g' | tr , '\n' | sed -nE "s/^ ?($1[^ :]*).*/\1/p"
}

# unpack PACKAGE...: into the working directory.
unpack() {
	mkdir .debs
	(cd .debs && quietly apt-get download "$@")
	unpack_debs
}

# unpack_with_dependencies PACKAGE...
unpack_with_dependencies() {
	mkdir -p .debs/partial
	quietly apt-get install -y --download-only \
		-o Dir::Cache::archives="$PWD/.debs" "$@"
	unpack_debs
}

unpack_debs() {
	local deb

	for deb in .debs/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" |
			tar -x --keep-directory-symlink --no-same-owner
	done
	rm -r .debs
}

# bootstrap_debian RELEASE PACKAGES TARGET: a minimal system and those packages, in
# a directory, or with "-" as a tar archive. Its apt reaches the mirrors as ours does.
bootstrap_debian() {
	local sources settings

	sources=$(archive_sources "$1" deb)
	mapfile -t settings < <(apt-config dump --no-empty |
		grep -iE '^Acquire::(Check-|https?::Proxy[: ])')
	as_own_root mmdebstrap --quiet --mode=root --variant=apt --include="$2" \
		--dpkgopt=force-unsafe-io "${settings[@]/#/--aptopt=}" "$1" "$3" - <<<"$sources"
}
