#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Upgrading the releases that put the module itself into the initramfs, where it would ignore
# `tcunlock disable`. They come from the project's history.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

INSTALL='make -s -j2 install CFLAGS=-O0'

# old_release COMMIT GENERATOR INSTALL: enabled, with the driver forced into the image.
old_release() {
	git -C "$TOP" archive -o "$PWD/old.tar" "$1" || skip "this tree lacks the commit $1"
	rm -rf "$SYSTEM"
	create "$2" nvidia
	mv old.tar "$SYSTEM"
	inside 'dpkg -i /mnt/debs/oldest-release/*.deb
		echo nvidia >>/etc/initramfs-tools/modules
		echo "force_drivers+=\" nvidia \"" >/etc/dracut.conf.d/00-nvidia.conf
		if [ -x /usr/sbin/update-initramfs ]; then
			update-initramfs -u
		else
			dracut -q --force --regenerate-all
		fi'
	remember_tree
	inside 'mkdir /root/old; cd /root/old; tar -xf /mnt/machine/old.tar
		tests/rig/test-pins /mnt/top/build/fixtures >pins.c; mv pins.c module/logic
		'"$3; tcunlock firmware import /root/payload; tcunlock enable; $LIST_IMAGES"
	says tcunlock.ko
	says lib/firmware/tcunlock/ampere/payload.bin
}

# removed_by COMMAND...
removed_by() {
	"$@"
	remove_payloads
	tree_is_as_it_was
}

from_source() {
	old_release 57410ff initramfs-tools "$INSTALL FIRMWARE=/root/payload"
	inside "$INSTALL"
	images_hold_only $INIT_TOP
	leaves_boot_alone 'tcunlock setup'

	boots_to_full_rate 'tcunlock doctor; tcunlock disable'
	boot "$STATE; test ! -e /sys/module/tcunlock"
	bound_in_real_root capped
	removed_by leaves_boot_alone 'make -s uninstall'
}
add_slow "from source: the module leaves the image, a boot unlocks, and disable holds" from_source

packages() {
	old_release 57410ff dracut "$BUILD_PACKAGES; dpkg -i build/deb/*.deb"
	inside "$BUILD_PACKAGES; dpkg -i build/deb/*.deb"
	images_hold_only "${HOLD_UNIT[@]}"
	boots_to_full_rate
	removed_by leaves_boot_alone 'dpkg --purge tcunlock tcunlock-dkms'
}
add_slow "the same with the packages, and dracut" packages

first_manifest() {
	old_release d84a420 initramfs-tools "$INSTALL FIRMWARE=/root/payload"
	(
		branch_off
		inside 'make -s uninstall'
		images_hold_only
		inside 'test ! -e /usr/lib/tcunlock; test ! -e /usr/local/bin/tcunlock'
	)
	inside "$INSTALL"
	images_hold_only $INIT_TOP
	boots_to_full_rate
	removed_by leaves_boot_alone 'make -s uninstall'
}
add_slow "the oldest manifest is uninstalled, or upgraded" first_manifest

[ -n "${TCU_ALL:-}" ] || add "upgrades from older releases" skip "only make test-all has the time"
run_cases
