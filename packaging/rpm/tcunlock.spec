# SPDX-License-Identifier: GPL-2.0-only
# make dist && rpmbuild -tb build/tcunlock-VERSION.tar.gz

Name:           tcunlock
Version:        @VERSION@
Release:        1%{?dist}
Summary:        Full-rate FP32-accumulate tensor math on GeForce RTX 20, 30 and 40
License:        GPL-2.0-only
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64

BuildRequires:  gcc make pkgconfig(jansson) pkgconfig(libarchive) pkgconfig(libcrypto)
BuildRequires:  pkgconfig(libpci)
Requires:       diffutils dkms kmod

%description
GeForce RTX 20, 30 and 40 cards run tensor math with FP32 accumulation at half
the rate that their silicon can do. tcunlock lifts that cap at boot. It needs a
payload that other projects publish, which is not included.

%prep
%setup -q

%build
%make_build tools

%install
make install DESTDIR=%{buildroot} PREFIX=%{_prefix} GENERATORS=dracut MANAGERS=rpm

# The module is built and signed on the owner's machine, where rpm cannot strip it.
# After the transaction, so that an upgrade has removed the old release by then.
%posttrans
/usr/lib/tcunlock/build-module %{version} || :
%{_bindir}/tcunlock setup || :

%preun
if [ $1 -eq 0 ]; then
	%{_bindir}/tcunlock disable --forget || exit
	/usr/lib/tcunlock/before-removal
fi
dkms remove -m %{name} -v %{version} --all || :

# After every package's own scripts, which build the modules and the initramfs.
%transfiletriggerin -P 1 -- /lib/modules /usr/lib/modules /usr/lib/modprobe.d /usr/src
# rpm reports an error unless its list of the files is read.
cat >/dev/null
/usr/lib/tcunlock/after-update || :

%files
%license LICENSE
%{_bindir}/tcunlock
%{_bindir}/tcunlock-verify
%{_mandir}/man1/tcunlock-verify.1*
%{_mandir}/man8/tcunlock.8*
%{_datadir}/bash-completion/completions/tcunlock
%{_datadir}/bash-completion/completions/tcunlock-verify
%doc %{_datadir}/doc/tcunlock
/etc/kernel/header_postinst.d/dkms-tcunlock
/etc/kernel/postinst.d/dkms-tcunlock
/usr/lib/dracut/modules.d/99tcunlock
/usr/lib/kernel/install.d/41-tcunlock.install
/usr/lib/kernel/install.d/99-tcunlock-check.install
/usr/lib/systemd/system/tcunlock*
/usr/lib/systemd/system/multi-user.target.wants/tcunlock-check.service
/usr/lib/systemd/system/sysinit.target.wants/tcunlock.service
/usr/lib/tcunlock
/usr/lib/udev/rules.d/*-tcunlock*.rules
/usr/libexec/tcunlock
/usr/src/%{name}-%{version}
