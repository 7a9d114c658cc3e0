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

	for path in usr/bin/tcunlock{,-verify} usr/lib/tcunlock/{load,hold} usr/libexec/tcunlock/load \
		"usr/src/tcunlock-$VERSION/dkms.conf" \
		usr/share/man/man8/tcunlock.8 usr/share/bash-completion/completions/tcunlock-verify \
		lib/systemd/system/sysinit.target.wants/tcunlock.service "$@"; do
		says "$path"
	done
}

# A mock machine that can run a package's scripts, and whose DKMS builds nothing.
owners_machine() {
	local name

	[ "$EUID" = 0 ] || skip "installing the package needs root"
	machine 2204
	cp -r "$ROOT"/lib/. "$ROOT/usr/lib"
	rm -r "${ROOT:?}/lib" "$ROOT"/usr/lib/{tcunlock,systemd/system}
	ln -s usr/lib "$ROOT/lib"
	ln -s usr/bin "$ROOT/bin"
	mkdir -p "$ROOT"/{usr/bin,dev,run,tmp,var/lib/pacman} "$ROOT/lib/modules/$RELEASE/build"
	touch "$ROOT/dev/null"
	cp "$CACHE/busybox/busybox" "$ROOT/usr/bin"
	for name in sh basename cat cmp find grep realpath rm rmdir timeout touch true; do
		ln -s busybox "$ROOT/usr/bin/$name"
	done
	for name in $(ldd "$TOOL" | grep -o '/[^ ]*'); do
		install -D "$name" "$ROOT$name"
	done
	# shellcheck disable=SC2016 # for that script
	put usr/bin/dkms '#!/bin/sh\n[ "$1" != install ]\n'
	chmod +x "$ROOT/usr/bin/dkms"
}

# life_cycle INSTALL REMOVE PACKAGE KERNEL-PACKAGE: two commands, and two files.
life_cycle() {
	$1 "$3" >out 2>&1
	says "tcunlock is installed"
	never_says "error:"
	never_says "scriptlet failed"

	# busybox compares whole seconds.
	sleep 1
	$1 "$4" >out 2>&1
	says "the next boot may leave a card at half rate"
	says "The module is not built for Linux 6.9.0-1"
	never_says "error:"
	never_says "scriptlet failed"

	rm -r "$ROOT/lib/modules/6.9.0-1"
	$2 tcunlock >out 2>&1
	says "stay in /lib/firmware/tcunlock"
	[ ! -e "$ROOT/usr/bin/tcunlock" ]
	cmp "$FIXTURES/payload-ampere.bin" "$STORE/ampere/payload.bin"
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

	cat >kernel.spec <<-'END'
		Name: kernel
		Version: 6.9.0
		Release: 1
		Summary: A kernel that is whole only after the transaction
		License: GPL-2.0-only
		%description
		%install
		mkdir -p %{buildroot}/lib/modules/6.9.0-1
		%posttrans
		touch /lib/modules/6.9.0-1/vmlinuz
		%files
		/lib/modules/6.9.0-1
	END
	rpmbuild --define "_topdir $PWD/rpm" -bb kernel.spec
	owners_machine
	life_cycle "rpm --root $ROOT --nodeps -i" "rpm --root $ROOT --nodeps -e" \
		rpm/RPMS/x86_64/{tcunlock-"$VERSION"-*,kernel-6*}.rpm
}
add "rpmbuild; rpm installs it though no module builds, warns of a kernel, and removes it" fedora

arch() {
	local pacman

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

	mkdir -p kernel/usr/lib/modules/6.9.0-1
	touch kernel/usr/lib/modules/6.9.0-1/vmlinuz
	printf '%s = %s\n' pkgname linux pkgver 6.9.0-1 arch any >kernel/.PKGINFO
	tar -C kernel -cf linux.pkg.tar .PKGINFO usr
	launcher=()
	owners_machine
	printf '%s\n' '[options]' 'SigLevel = Never' >pacman.conf
	pacman="pacman --config pacman.conf --root $ROOT --dbpath $ROOT/var/lib/pacman
		--cachedir $PWD --hookdir $PWD/kernel --logfile log --noconfirm -dd"
	life_cycle "$pacman -U" "$pacman -R" "tcunlock-$VERSION"-1-x86_64.pkg.tar linux.pkg.tar
}
add "makepkg; and the same with pacman" arch

run_cases
