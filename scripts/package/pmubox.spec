# SPDX-License-Identifier: GPL-2.0
# Without the command nothing is compiled, and the result suits any distribution.
%bcond_without command
%if %{without command}
%global debug_package %{nil}
%endif

Name:           pmubox
Version:        @VERSION@
Release:        1%{?dist}
Summary:        Live view, metrics and diagnosis of uncore counters
License:        GPL-2.0-only
Group:          System/Monitoring
Source0:        pmubox-%{version}.tar.gz
BuildRequires:  make
%if %{with command}
ExclusiveArch:  x86_64
BuildRequires:  gcc
BuildRequires:  pkgconfig(jansson)
BuildRequires:  pkgconfig(libpci)
BuildRequires:  pkgconfig(muparser)
BuildRequires:  pkgconfig(ncursesw)
%endif
Requires:       kmod
Recommends:     pmubox-dkms
Suggests:       perf

%description
The pmubox command shows memory bandwidth and latency, and socket link and
PCIe traffic. It exports them for Prometheus, checks the counters, and
switches between the pmubox driver and the kernel's own.

%package dkms
Summary:        Uncore and core PMU driver for perf (DKMS)
Group:          System/Kernel
BuildArch:      noarch
Requires:       dkms
Requires:       gcc
Requires:       kmod
Requires:       make
Requires:       udev
Requires(preun): dkms
Recommends:     kernel-devel
Recommends:     pmubox

%description dkms
pmubox exposes the counters of a CPU's memory controllers, caches, socket
links and I/O stacks through perf_event. At boot it takes the place of the
kernel's intel_uncore module, which still loads if pmubox cannot.

This package holds the source that DKMS builds for each installed kernel.

%prep
%setup -q

%build
%if %{with command}
%make_build cli CFLAGS='%{optflags} -fPIE' LDFLAGS='%{?build_ldflags} -pie'
%endif

%install
%if %{with command}
make install-command DESTDIR=%{buildroot} PREFIX=%{_prefix}
%endif
make install-source DESTDIR=%{buildroot} RULES_DIR=%{_prefix}/lib

%check
%if %{with command}
build/pmubox --version | grep -Fx 'pmubox %{version}'
%endif

# An upgrade runs this after the old package's scripts, which remove its modules.
%posttrans dkms
if [ -n "$(dkms status pmubox/%{version})" ]; then
    dkms remove pmubox/%{version} --all
fi
dkms add pmubox/%{version} || exit
status=0
for headers in /lib/modules/*/build; do
    [ -d "$headers" ] || continue
    kernel=$(basename "$(dirname "$headers")")
    # 77 is for a kernel that dkms.conf excludes.
    dkms install pmubox/%{version} -k "$kernel" || [ $? -eq 77 ] || status=1
done
if [ ! -d "/lib/modules/$(uname -r)/build" ]; then
    echo "Linux $(uname -r) has no headers: install them, and run 'dkms autoinstall'." >&2
fi
exit $status

%preun dkms
if [ "$1" -eq 0 ]; then
    %{_usrsrc}/pmubox-%{version}/unload
fi
if [ -n "$(dkms status pmubox/%{version})" ]; then
    dkms remove pmubox/%{version} --all || :
fi

%files dkms
%license COPYING
%doc README.md
%{_usrsrc}/pmubox-%{version}
%{_prefix}/lib/modprobe.d/pmubox.conf
%{_prefix}/lib/udev/rules.d/60-pmubox.rules

%if %{with command}
# The administrator decides whether to export. An upgrade leaves it running.
%post
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload || :
fi

%preun
if [ "$1" -eq 0 ] && [ -d /run/systemd/system ]; then
    systemctl disable --now pmubox-export.service || :
fi

%files
%license COPYING
%doc Documentation/pmubox-rules.yml Documentation/pmubox-dashboard.json
%{_bindir}/pmubox
%{_includedir}/pmubox*.h
%{_datadir}/bash-completion/completions/pmubox
%{_mandir}/man8/pmubox.8*
%{_prefix}/lib/systemd/system/pmubox-export.service
%endif

%changelog
* @DATE@ @BUILDER@ - @VERSION@-1
- Built from the source tree by "make rpm".
