#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A whole boot chain, on Debian 13: Secure Boot, shim, systemd-boot, Linux's efifb in the first
# card's own memory, the driver held in the initramfs, and a LUKS root. The second card has no screen.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

DISK=debian-13
ENVIRONMENT=(SYSTEMD_ESP_PATH=/efi BOOT_MNT=/efi)	# in the chroot, it is a mere folder
DEVICES=(2204 2204)
SECOND_CARD=0000:02:00.0
PASSPHRASE='open sesame' PASSWORD=once-only

DOWN='\e[B' ENTER='\r'
UNLOCK_DISK="Please unlock disk root|$PASSPHRASE$ENTER"

# The manual's table, row by row.
ENROL=("Press any key to perform MOK management|$ENTER"
	"Perform MOK management|$DOWN$ENTER"
	"[Enroll MOK]|$DOWN$ENTER"
	"Enroll the key(s)?|$DOWN$ENTER"
	"Password:|$PASSWORD$ENTER"
	"Perform MOK management|$ENTER")

# at_keyboard "TEXT|KEYS"...: type the keys once the console shows the text anew.
at_keyboard() {
	local step seen=0

	for step; do
		until tail -c +$((seen + 1)) console.log | grep -aF -- "${step%|*}" >/dev/null; do
			sleep 0.5
		done
		sleep 1
		seen=$(stat -c %s console.log)
		printf %b "${step#*|}" >"$SYSTEM/console.in"
	done
}

# start SCRIPT [STEP...]: those steps come before the passphrase.
start() {
	make_esp
	: >console.log
	at_keyboard "${@:2}" "$UNLOCK_DISK" &
	trap 'kill $(jobs -pr) 2>/dev/null || :' EXIT
	power_on "$STATE"'
		echo "lockdown $(cat /sys/kernel/security/lockdown)"
		'"$1" ${2:+--restart}
	says "lockdown none [integrity]"
	in_order "rig: framebuffer [0 EFI VGA]" "$ROOT_MOUNTED"
}

# fix_for ID: the command that doctor printed in the last boot, for root.
fix_for() {
	sed -n '/^{/,/^}/p' out | jq -er --arg id "$1" '.findings[] | select(.id == $id).fix' |
		sed 's/sudo //g'
}

installed() {
	create initramfs-tools nvidia-drm
	inside "/mnt/top/tests/rig/system/prepare-chain '$PASSPHRASE' '$LOADERS_CMDLINE'"
	inside 'make -s -j2 install CFLAGS=-O0 FIRMWARE=/root/payload; tcunlock enable'
	inside 'cmp /boot/initrd.img-* /efi/*/*/initrd.img-*; tcunlock doctor'
	images_hold_only $INIT_TOP
	use_uefi microsoft
}
add_slow "the one rebuild reaches the copy on the EFI partition too" installed

key_unknown() {
	start "journalctl --sync; journalctl -b -u tcunlock -o cat; tcunlock doctor || :
		printf '%s\n' $PASSWORD $PASSWORD | mokutil --import /var/lib/dkms/mok.pub
		tcunlock doctor || :"
	says "sudo mokutil --import /var/lib/dkms/mok.pub"
	says "[key-pending]"
	says "no card is unlocked, because the module did not load"
}
add_slow "before its key is enrolled, the machine boots, and doctor says what to do" key_unknown

enrolled() {
	local step

	for step in "${ENROL[@]}"; do
		grep -qF "| \`${step%|*}\` |" "$TOP/docs/install.md" || fail "the manual lacks: $step"
	done
	start 'tcunlock doctor --json || :' "${ENROL[@]}"
	never_says '"key-'
	in_order "$ROOT_MOUNTED" "$CARD: skipped (keeps-console)" "$CARD: bound, rate capped"
	in_order "$ROOT_MOUNTED" "$SECOND_CARD: bound, rate full"
	fix_for dark-console >"$WORK/fix"
}
add_slow "enrolled as the manual says, it unlocks one card, and leaves the console on the other" \
	enrolled

new_kernel() {
	inside "$(cat "$WORK/fix")"
	inside 'apt-get -qq install /mnt/debs/kernel/*.deb; test -z "$(dpkg --audit)"'
	start 'tcunlock doctor; tcunlock status
		echo "fbdev $(cat /sys/module/nvidia_drm/parameters/fbdev)"'
	never_says "Linux version 6.12"
	all_unlocked
	in_order "$CARD: pending (boot-display)" "Console: switching to colour dummy device" \
		"$CARD: bound, rate full"
	says "fbdev Y"
}
add_slow "after doctor's fix and a kernel upgrade, that card waits for its driver, and unlocks" \
	new_kernel

uninstalled() {
	leaves_boot_alone 'make -s uninstall'
	start 'test ! -e /sys/module/tcunlock'
	bound_in_real_root capped
}
add_slow "uninstalled, it boots, and the held driver loads" uninstalled

[ -n "${TCU_ALL:-}" ] || add "the boot chain" skip "only make test-all has the time"
run_cases
