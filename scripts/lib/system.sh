# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# Which distribution this is, how to be root on it, and how it installs packages.

# os_release FIELD
os_release() {
	local file=/etc/os-release

	[[ -e $file ]] || file=/usr/lib/os-release
	[[ ! -e $file ]] || sed -n "s/[\"']//g; s/^$1=//p" "$file"
}

system=$(os_release ID)-$(os_release VERSION_ID)-$(uname -m)
system_kin=" ${system%%-*} $(os_release ID_LIKE) "

system_is_like() {
	[[ $system_kin == *" $1 "* ]]
}

# By name, since one distribution's tools can be installed on another.
case $system_kin in
*' debian '* | *' ubuntu '*) package_manager=apt ;;
*' fedora '* | *' rhel '*) package_manager=dnf ;;
*' suse '* | *' opensuse '* | *' sles '*) package_manager=zypper ;;
*) package_manager='' ;;
esac

as_root() {
	if ((EUID == 0)); then
		"$@"
	else
		sudo "$@"
	fi
}

# as_own_root COMMAND...: for what only mounts, and changes a root directory of ours.
# A user namespace is enough for that, where the system allows one.
as_own_root() {
	local unshare=(unshare --map-root-user --map-auto)

	if ((EUID == 0)); then
		"$@"
	elif "${unshare[@]}" --mount true 2>/dev/null; then
		"${unshare[@]}" "$@"
	else
		sudo --preserve-env "$@"
	fi
}

install_packages() {
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq
		-o DPkg::Lock::Timeout=600)

	say "installing packages with $package_manager, as root: $*"
	case $package_manager in
	apt)
		# A broken third-party source must not keep us from the others.
		quietly as_root "${apt[@]}" update || true
		quietly as_root "${apt[@]}" install -y --no-install-recommends "$@"
		;;
	dnf) quietly as_root dnf install -y --setopt=install_weak_deps=False "$@" ;;
	zypper) quietly as_root zypper --non-interactive install --no-recommends "$@" ;;
	esac
}

# missing_packages NAME...
missing_packages() {
	local name installed

	if [[ $package_manager == apt ]]; then
		installed=$(dpkg-query -W -f '${db:Status-Status}:${Package} ' "$@" 2>/dev/null) ||
			true
		for name; do
			[[ " $installed" == *" installed:$name "* ]] || echo "$name"
		done
	else
		for name; do
			rpm -q --whatprovides "$name" &>/dev/null || echo "$name"
		done
	fi
}

# need GROUP...: installs what is missing of those groups of scripts/packages, or of
# scripts/packages-rpm.
need() {
	local list=$top/scripts/packages group names wanted=() missing

	[[ $package_manager ]] || return 0
	[[ $package_manager == apt ]] || list+=-rpm
	while read -r group names; do
		[[ " $* " == *" $group "* ]] || continue
		read -ra names <<<"$names"
		wanted+=("${names[@]}")
	done <"$list"
	mapfile -t missing < <(missing_packages "${wanted[@]}")
	((${#missing[@]} == 0)) || locked dpkg install_packages "${missing[@]}"
}
