#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A whole boot chain, on Debian 13: Secure Boot, shim, systemd-boot, Linux's efifb in the first
# card's own memory, the driver in the initramfs, and a LUKS root. The second card has no screen.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

DISK=debian-13
ENVIRONMENT=(SYSTEMD_ESP_PATH=/efi BOOT_MNT=/efi)	# in the chroot, it is a mere folder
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
	inside 'rm -f /mnt/machine/esp.img
		mkfs.vfat -F 32 -C /mnt/machine/esp.img $((512 * 1024))
		mcopy -s -i /mnt/machine/esp.img /efi/* ::'
	: >console.log
	at_keyboard "${@:2}" "$UNLOCK_DISK" &
	trap 'kill $(jobs -pr) 2>/dev/null || :' EXIT
	power_on 'dmesg | grep -E "Linux version|tcunlock|nvidia|rig:|Console: switching|EXT4-fs"
		echo "lockdown $(cat /sys/kernel/security/lockdown)"
		'"$1" --card 2204 --card 2204 ${2:+--restart}
	says "lockdown none [integrity]"
}

# in_order TEXT...: in the kernel's log of that boot.
in_order() {
	local rest text

	rest=$(grep '^\[ *[0-9]' out)
	for text; do
		[[ $rest == *"$text"* ]] || fail "the log lacks this, or has it too early: $text"
		rest=${rest#*"$text"}
	done
}

ROOT_MOUNTED='EXT4-fs (dm-0): mounted'

# fix_for ID: the command that doctor printed in the last boot, for root.
fix_for() {
	sed -n '/^{/,/^}/p' out | jq -er --arg id "$1" '.findings[] | select(.id == $id).fix' |
		sed 's/sudo //g'
}

installed() {
	create initramfs-tools nvidia-drm
	inside "/mnt/top/tests/rig/system/prepare-chain '$PASSPHRASE' \
		'console=ttyS0 loglevel=5 panic=-1 no_timer_check ${CMDLINE//[[:space:]]/ }'"
	inside 'make -s -j2 install CFLAGS=-O0 FIRMWARE=/root/payload; tcunlock enable'
	inside 'cmp /boot/initrd.img-* /efi/*/*/initrd.img-*; tcunlock doctor'
	use_uefi microsoft
	mkfifo "$SYSTEM/console.in"
}
add_slow "installing brings the copy on the EFI partition into line too" installed

key_unknown() {
	start "tcunlock doctor || :
		printf '%s\n' $PASSWORD $PASSWORD | mokutil --import /var/lib/dkms/mok.pub
		tcunlock doctor || :"
	says "sudo mokutil --import /var/lib/dkms/mok.pub"
	says "[key-pending]"
	grep -aq "no card is unlocked, because the module did not load" console.log
	in_order "v-after-driver: framebuffer [0 EFI VGA]" "$ROOT_MOUNTED"
}
add_slow "before its key is enrolled, the machine boots, and doctor says what to do" key_unknown

enrolled() {
	local step

	for step in "${ENROL[@]}"; do
		grep -qF "| \`${step%|*}\` |" "$TOP/docs/install.md" || fail "the manual lacks: $step"
	done
	start 'tcunlock doctor --json || :' "${ENROL[@]}"
	never_says '"key-'
	in_order "$CARD: skipped (keeps-console)" "$CARD: bound, rate capped" \
		"v-after-driver: framebuffer [0 EFI VGA]" "$ROOT_MOUNTED"
	in_order "$SECOND_CARD: bound, rate full" "$ROOT_MOUNTED"
	fix_for invisible-prompt >"$WORK/fix"
}
add_slow "enrolled as the manual says, it unlocks one card, and leaves the prompt on the other" \
	enrolled

# Only a guest has FAT, though on a disk with no partition table, which systemd would refuse.
# To save the guest's time, the generator runs just its hooks.
on_real_fat() {
	branch_off
	start 'export SYSTEMD_RELAX_ESP_CHECKS=1
		printf "%s\n" "#!/bin/sh" \
			"run-parts --arg=\$3 --arg=/boot/initrd.img-\$3 /etc/initramfs/post-update.d" \
			"findmnt -no TARGET /efi/loader/entries" |
			install /dev/stdin /usr/local/sbin/update-initramfs
		truncate -s 1M /efi/*/*/initrd.img-*
		tcunlock setup || :
		cmp /boot/initrd.img-* /efi/*/*/initrd.img-*
		bootctl list --no-pager'
	says "Rebuilt /efi/"
	grep -q '^/efi/loader/entries' out
	never_says "No such file"
}
add_slow "on FAT, kernel-install writes to the stage, and its copy gets to the partition" \
	on_real_fat

new_kernel() {
	inside "$(cat "$WORK/fix")"
	inside 'apt-get -qq install $(ls /mnt/debs/* | grep -v /dracut_); test -z "$(dpkg --audit)"'
	start 'tcunlock doctor; tcunlock status'
	never_says "Linux version 6.12"
	in_order "$CARD: pending (boot-display)" "u-before-driver: framebuffer [0 EFI VGA]" \
		"Console: switching to colour dummy device" "$CARD: bound, rate full" \
		"v-after-driver: framebuffer [], nvidia-drm's [Y]" "$ROOT_MOUNTED"
	in_order "$SECOND_CARD: unlocked" u-before-driver
}
add_slow "after doctor's fix and a kernel upgrade, that card waits for its driver, and unlocks" \
	new_kernel

uninstalled() {
	inside 'make -s uninstall >&2
		for image in /boot/initrd.img-* /efi/*/*/initrd.img-*; do lsinitramfs $image; done'
	says nvidia.ko
	never_says tcunlock
	start 'test ! -e /sys/module/tcunlock'
	in_order "$CARD: bound, rate capped" "$ROOT_MOUNTED"
	in_order "$SECOND_CARD: bound, rate capped" "$ROOT_MOUNTED"
}
add_slow "uninstalled, it boots as it did before" uninstalled

[ -n "${TCU_ALL:-}" ] || add "the boot chain" skip "only make test-all has the time"
run_cases
