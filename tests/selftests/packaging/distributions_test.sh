#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each package is built, from the source archive, with Debian's build of its tools.

# shellcheck source=tests/selftests/packaging/lib.sh
. "$(dirname "$0")/lib.sh"

unpack_source() {
	[ -n "${TCU_ALL:-}" ] || skip "only under make test-all"
	cp "$TOP/$("$TOP/packaging/make-dist")" .
	tar -xf "tcunlock-$VERSION.tar.gz"
}

# lists PATH...: the package's files, in "out".
lists() {
	local path

	for path in usr/bin/tcunlock{,-verify} usr/lib/tcunlock/load "usr/src/tcunlock-$VERSION/dkms.conf" \
		usr/share/man/man8/tcunlock.8 usr/share/bash-completion/completions/tcunlock-verify \
		lib/systemd/system/sysinit.target.wants/tcunlock.service "$@"; do
		says "$path"
	done
}

debian() {
	unpack_source
	make -s -C "tcunlock-$VERSION" deb
	lintian --fail-on error,warning "tcunlock-$VERSION"/build/deb/*.changes
	printf '%s\n' "tcunlock-$VERSION"/build/deb/*.deb | xargs -n1 dpkg-deb -c >out
	lists initramfs-tools/hooks/zz-tcunlock dracut/modules.d/99tcunlock/module-setup.sh
}
add "make deb, and lintian has no error or warning" debian

# Neither can see Debian's packages, so they do not check dependencies.
fedora() {
	unpack_source
	rpmbuild --nodeps --define "_topdir $PWD/rpm" -tb "tcunlock-$VERSION.tar.gz"
	rpm --dbpath "$PWD/db" -qlp rpm/RPMS/x86_64/tcunlock-"$VERSION"-*.rpm >out
	lists dracut/modules.d/99tcunlock/module-setup.sh
}
add "rpmbuild" fedora

arch() {
	unpack_source
	cp "tcunlock-$VERSION"/packaging/arch/{PKGBUILD,tcunlock.install} .
	if [ "$EUID" = 0 ]; then
		chmod a+x "$WORK"
		chown -R nobody .
		launcher=(setpriv --reuid nobody --regid nogroup --clear-groups)
	fi
	HOME=$PWD PKGEXT=.pkg.tar "${launcher[@]}" makepkg --nodeps
	tar -tf "tcunlock-$VERSION"-1-x86_64.pkg.tar >out
	lists .INSTALL initcpio/install/tcunlock libalpm/hooks/zz-tcunlock.hook
}
add "makepkg" arch

run_cases
