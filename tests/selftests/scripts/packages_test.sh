#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the rig asks of the machine that it runs on, and what it says when that is lacking.

# shellcheck source=tests/selftests/cases.sh
. "$(dirname "$0")/../cases.sh"
# shellcheck source=tests/rig/lib.sh
. "$TOP/tests/rig/lib.sh"

set_up_case() {
	mkdir bin cache
	unset TCU_MIRROR
}

# run_program SCRIPT ARGUMENT...: with only the programs in "bin", and the cache in "cache".
run_program() {
	PATH=$PWD/bin TCU_CACHE=$PWD/cache "$TOP/tests/rig/$1" "${@:2}"
}

# without PROGRAM...: a system with everything else that this one has.
without() {
	ln -s /usr/bin/* bin
	(cd bin && rm -f "$@")
}

# mock PROGRAM SCRIPT
mock() {
	rm -f "bin/$1"
	printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
}

no_apt() {
	without apt-get dpkg-query jq cpio
	mock pkg-config '[ "$*" != "--exists jansson" ]'
	mkdir "${RIG_ITEMS[@]/#/cache/}"
	rmdir cache/{qemu-vfio,linux-6.12}
	expect 2 packages rig
	complains "This system has no apt"
	grep '(in Debian' err | diff - <(printf '    the %s\n' \
		'library jansson (in Debian: libjansson-dev)' \
		'program cpio (in Debian: cpio)' 'program jq (in Debian: jq)')
	complains 'Run "make cache" on Debian 12 or 13'
	complains "to $PWD/cache:"
	grep -qx '    qemu-vfio linux-6.12' err
	complains "Debian 13 container"
}
add "without apt, one message names all that is lacking, and nothing else" no_apt

filled_elsewhere() {
	without apt-get dpkg-query
	mkdir "${RIG_ITEMS[@]/#/cache/}"
	expect 0 packages rig
	[ ! -s err ]
	expect 0 fetch qemu-vfio
	expect 2 fetch clang
	complains "Run 'tests/rig/fetch clang' on Debian, and copy it to $PWD/cache"
}
add "with the tools and a cache from elsewhere, apt is not needed" filled_elsewhere

no_sudo() {
	[ "$EUID" != 0 ] || skip "root needs no sudo"
	without
	mock apt-get 'touch called'
	mock sudo false
	mock dpkg-query 'case $* in *" jq" | *" zstd") ;; *) echo installed ;; esac'
	expect 2 packages rig
	complains "As root, run: apt-get install zstd jq"
	[ ! -e called ]
}
add "a user whom sudo refuses is told what root must install" no_sudo

# with_sources "SUITE ADDRESS"...: this apt notes the list that it is to read, and fails.
with_sources() {
	without
	printf '%s\n' "$@" >targets
	# shellcheck disable=SC2016 # for the mock's shell
	mock apt-get '[ "$1" != indextargets ] || exec cat targets
		cut -d " " -f 3- cache/.partial.*/sources.list >asked; exit 100'
}

debian_13() {
	with_sources 'stable file:/vendor/deb/' 'trixie file:/own/debian/' \
		'trixie-security file:/own/debian-security/'
	expect 2 fetch busybox
	diff asked - <<-END
		file:/own/debian/ bookworm main
		file:/own/debian-security/ bookworm-security main
	END
	complains "cannot read Debian's bookworm from file:/own/debian/"
	[ -z "$(ls cache)" ]
}
add "on Debian 13, busybox is Debian 12's, from the machine's own mirror" debian_13

ubuntu() {
	with_sources 'noble file:/own/ubuntu/' 'noble-security file:/own/ubuntu/' \
		'stable file:/vendor/deb/'
	expect 2 fetch busybox
	complains "set TCU_MIRROR"
	[ ! -e asked ]
	TCU_MIRROR=file:/named expect 2 fetch busybox
	[ "$(cat asked)" = "file:/named bookworm main" ]
}
add "with apt but no Debian mirror, TCU_MIRROR names one" ubuntu

run_cases
