#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A desktop's boot, on Debian 13: shim, GRUB, Linux's efifb in the card's own memory, and plymouth
# asking for the root's passphrase there. Each prompt's screenshot is kept in build/screenshots.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

DISK=debian-13
PASSPHRASE=sesame BULLET_WIDTH=7
SECOND_DISPLAY=(--qemu -device --qemu "bochs-display,addr=13,romfile=")

screen() {
	"$TOP/tests/rig/system/screen.py" trace "$@"
}

# press KEY...
press() {
	printf 'sendkey %s\n' "$@" >keyboard.in
}

# soon COMMAND...: the limit only turns a hang into a failure.
soon() {
	for _ in {1..100}; do
		! "$@" || return 0
		sleep 1
	done
	return 1
}

picture_is_still() {
	screen shoot prompt.ppm
	sleep 3
	[ "$(screen gained prompt.ppm)" = 0 ]
}

# On a slow machine plymouth's prompt is text, with stars that are about as wide.
shows_bullets() {
	[ "$(screen gained prompt.ppm)" -ge $((${#PASSPHRASE} * BULLET_WIDTH)) ]
}

# answer_prompt NAME: the file "seen" tells that the card showed a bullet for each key.
answer_prompt() {
	until grep -aq "got password request" console.log && grep -aq "activating keyboards" console.log
	do
		sleep 1
	done
	soon picture_is_still || :
	# shellcheck disable=SC2046 # one argument for each key
	press $(fold -w 1 <<<$PASSPHRASE)
	! soon shows_bullets || touch seen
	mkdir -p "$TCU_BUILD/screenshots"
	screen shoot "$TCU_BUILD/screenshots/$1.ppm"
	press ret
}

# boots_with_prompt NAME [OPTION...]
boots_with_prompt() {
	inside 'cp /boot/vmlinuz-* /efi/vmlinuz; cp /boot/initrd.img-* /efi/initrd.img'
	make_esp
	mkfifo keyboard.in
	ln -s /dev/null keyboard.out
	: >console.log
	answer_prompt "$1" &
	trap 'kill $(jobs -pr) 2>/dev/null || :' EXIT
	power_on "$STATE"'; cat /proc/cmdline; plymouth --ping; tcunlock status
		echo "fbdev $(cat /sys/module/nvidia_drm/parameters/fbdev)"' \
		--qemu -monitor --qemu pipe:keyboard --qemu -D --qemu trace \
		--qemu -trace --qemu vfio_region_write --qemu -trace --qemu vfio_pci_write_config "${@:2}"

	says BOOT_IMAGE=/vmlinuz
	[ -e seen ] || fail "the card did not show the prompt"
	all_unlocked
	says "fbdev Y"
	[ "$(screen during-unlock)" = 0 ] || fail "the card was drawn on between its unlock and its driver"
	[ "$(grep -aoE '(de|re)activate request' console.log | xargs)" = \
		"deactivate request reactivate request" ] || fail "plymouth was not paused and resumed"
}

driver_outside() {
	create initramfs-tools nvidia-drm
	use_uefi none
	inside "/mnt/top/tests/rig/system/prepare-luks $PASSPHRASE
		/mnt/top/tests/rig/system/prepare-grub '$LOADERS_CMDLINE'
		echo options nvidia-drm modeset=1 fbdev=1 >/etc/modprobe.d/nvidia.conf
		update-initramfs -u"
	leaves_boot_alone 'make -s -j2 install CFLAGS=-O0 FIRMWARE=/root/payload; tcunlock enable'
	boots_with_prompt driver-outside
}
add_slow "initramfs-tools, with the driver outside the image" driver_outside

driver_held() {
	inside 'printf "%s\n" nvidia nvidia-drm >>/etc/initramfs-tools/modules; update-initramfs -u'
	boots_with_prompt initramfs-tools
}
add_slow "with the driver held" driver_held

# second_display NAME
second_display() {
	inside "$LIST_IMAGES"
	says bochs.ko
	boots_with_prompt "$1-second-display" "${SECOND_DISPLAY[@]}"
	in_order "$ROOT_MOUNTED" "Initialized bochs"
}
add_slow "beside a second display device, whose driver waits too" second_display initramfs-tools

with_dracut() {
	inside 'echo "force_drivers+=\" nvidia nvidia-drm \"" >/etc/dracut.conf.d/00-nvidia.conf
		dpkg --purge --force-depends cryptsetup-initramfs initramfs-tools initramfs-tools-core
		dpkg -i /mnt/debs/dracut/*.deb'
	second_display dracut
}
add_slow "the same with dracut" with_dracut

[ -n "${TCU_ALL:-}" ] || add "GRUB and plymouth" skip "only make test-all has the time"
run_cases
