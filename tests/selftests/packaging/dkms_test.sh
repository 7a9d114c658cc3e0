#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What real DKMS, in a tree of its own, makes of dkms.conf for each kernel release.

# shellcheck source=tests/selftests/packaging/lib.sh
. "$(dirname "$0")/lib.sh"

SKIPPED=77 SKIPPED_BY_2_8_7=9

# lay_out DEBIAN: the kernel's makefile only says that it was reached, and fails.
lay_out() {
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
}

run_dkms() {
	launch bash dkms "$@" \
		--dkmstree "$PWD/tree" --sourcetree "$PWD/source" --kernelsourcedir "$PWD/headers"
}

# run_program DEBIAN RELEASE
run_program() {
	lay_out "$1"
	run_dkms build -m tcunlock -v "$VERSION" -k "$2"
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

# kernel_update DEBIAN: "autoinstall" is what DKMS's hook runs for a new kernel.
kernel_update() {
	local variable

	lay_out "$1"
	launcher+=(unshare --map-root-user)
	"${launcher[@]}" true || skip "no user namespaces"
	run_dkms add -m tcunlock -v "$VERSION"
	for variable in DPKG_MAINTSCRIPT_PACKAGE=linux-image KERNEL_INSTALL_MACHINE_ID=; do
		(export "${variable?}" && run_dkms autoinstall -k 6.12.0)
		[ ! -e reached ]
	done
	! run_dkms autoinstall -k 6.12.0 || fail "a build that made no module succeeded"
	[ -e reached ]
}

# With the installed scripts, and a DKMS whose every build fails.
own_hook() {
	local hook status

	stage install
	mkdir -p bin modules/{6.1.0,6.12.0}/build
	# shellcheck disable=SC2016 # for that script
	printf '#!/bin/sh\necho "$*" >>calls\n[ "$1" != install ] || exit "${STATUS:-10}"\n' >bin/dkms
	chmod +x bin/dkms
	sed "s|/lib/modules|modules|" "stage dir/usr/lib/tcunlock/build-module" >bin/build-module
	chmod +x bin/build-module
	for hook in "etc/kernel/"{,header_}"postinst.d/dkms-tcunlock" \
		"usr/lib/kernel/install.d/41-tcunlock.install add"; do
		sed "s|/usr/lib/tcunlock|bin|" "stage dir/${hook% add}" >hook
		# shellcheck disable=SC2086 # the verb, if there is one
		PATH=$PWD/bin:$PATH sh hook ${hook#"${hook% add}"} 6.12.0 /boot/vmlinuz 2>err
		complains "Linux 6.12.0 will unlock no card"
	done
	[ "$(grep ^install calls | sort -u)" = "install -m tcunlock -v $VERSION -k 6.12.0" ]

	for status in $SKIPPED $SKIPPED_BY_2_8_7; do
		STATUS=$status PATH=$PWD/bin:$PATH bin/build-module "$VERSION" 2>err
		[ ! -s err ] || fail "a skipped kernel was called a failure"
	done
}
add "our own hook builds for the new kernel, and only warns of a failure" own_hook

for debian in 12 13; do
	add "Debian $debian's DKMS cannot fail a kernel's installation over us" kernel_update $debian
	for release in 4.19.0-27-amd64 5.15.0-91-generic 6.0.12; do
		add "Debian $debian's DKMS skips $release, and says why" skips $debian $release
	done
	for release in 6.1.0-59-amd64 6.10.3-arch1-1 7.3.4-200.fc45.x86_64 10.0.1; do
		add "Debian $debian's DKMS builds for $release" builds $debian $release
	done
done

run_cases
