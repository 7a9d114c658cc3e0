#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What real DKMS, in a tree of its own, makes of dkms.conf for each kernel release.

# shellcheck source=tests/selftests/packaging/lib.sh
. "$(dirname "$0")/lib.sh"

SKIPPED=77

# run_program DEBIAN RELEASE: the kernel's makefile only says that it was reached, and fails.
run_program() {
	mkdir -p tree headers/include "source/tcunlock-$VERSION"
	cp "$TOP"/{dkms.conf,Kbuild} "source/tcunlock-$VERSION"
	echo CONFIG_PCI=y >headers/.config
	printf '%s\n' "modules: ; touch $PWD/reached; false" 'clean: ;' >headers/Makefile
	cp "$CACHE/dkms/debian-$1/usr/sbin/dkms" .
	# As root, DKMS might make this machine a signing key.
	if [ "$EUID" = 0 ]; then
		chmod a+x "$WORK"
		chown -R nobody .
		launcher=(setpriv --reuid nobody --regid 65534 --clear-groups)
	fi
	launch bash dkms build -m tcunlock -v "$VERSION" -k "$2" \
		--dkmstree "$PWD/tree" --sourcetree "$PWD/source" --kernelsourcedir "$PWD/headers"
}

skips() {
	expect $SKIPPED "$@"
	complains "tcunlock needs Linux 6.1 or later, so it is not built for $2."
	[ ! -e reached ]
}

builds() {
	! run_program "$@" >out 2>err || fail "a build that made no module succeeded"
	[ -e reached ]
	! grep -F "not built for $2" err || fail "it was called too old"
}

for debian in 12 13; do
	for release in 4.19.0-27-amd64 5.15.0-91-generic 6.0.12; do
		add "Debian $debian's DKMS skips $release, and says why" skips $debian $release
	done
	for release in 6.1.0-59-amd64 6.10.3-arch1-1 7.3.4-200.fc45.x86_64 10.0.1; do
		add "Debian $debian's DKMS builds for $release" builds $debian $release
	done
done

run_cases
