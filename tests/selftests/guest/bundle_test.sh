#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What `make bundle` writes, on a machine with a read-only /usr, no systemd and nothing
# installed. The real kmod starts it, by the manual's own rule.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

if [ "$0" != /rig/script ]; then
	top=$(cd "$(dirname "$0")/../../.." && pwd) kernel=${TCU_KERNEL:-6.1}
	archive=$("$top/tests/rig/test-bundle" "$kernel") || exit
	set -- --file "$archive" --file "$(command -v kmod)" --file /bin/dash \
		--file "$top/build/kernel-$kernel/nvidia-modeset.ko" \
		--file "$top/build/kernel-$kernel/nvidia-drm.ko"
	if [ "$kernel" = latest ]; then
		archive=$("$top/tests/rig/real-driver" filesystems latest) || exit
		set -- "$@" --file "$archive"
	fi
fi
boot --sleep --vga --card 1e04 --card 1e04 --card 1e04 "$@"

# The bundle is made for the first two.
console=$card1 plain=$card2 other=$card3
DIR='/boot/my config/tcunlock'
MODULE=tcunlock-$(uname -r).ko
SEARCH_PATH=/sys/module/firmware_class/parameters/path
EFI=/sys/module/efivars/parameters
BOOT_ID=/proc/sys/kernel/random/boot_id
KMOD='modprobe insmod modinfo depmod'

make_machine() {
	local name

	tar -C /rig -xf /rig/bundle.tar
	[ ! -e /rig/filesystems.tar ] || tar -C / -xf /rig/filesystems.tar
	rm -r /lib/firmware /bin/tcunlock "/lib/modules/$(uname -r)/tcunlock.ko"
	mkdir -p /usr/lib/firmware /usr/sbin /boot /run /var/tmp /etc/modprobe.d
	ln -s usr/sbin /sbin
	ln -s /usr/lib/firmware /lib/firmware
	for name in $KMOD; do
		rm -f "/bin/$name"
		ln -s /rig/kmod "/sbin/$name"
	done
	ln -sf /rig/dash /bin/sh
	/sbin/depmod 2>/dev/null
	mount --bind /usr /usr
	mount -o remount,bind,ro /usr
	mount -t tmpfs -o noexec run /run
	mount --bind "$(mktemp)" "$BOOT_ID"
	/sbin/modprobe efivars
}

# With Unraid's options. The rig has the two file systems for one kernel only.
make_flash_drive() {
	if [ -e /rig/filesystems.tar ]; then
		/sbin/modprobe -a loop vfat nls_cp437 nls_ascii efivarfs
		truncate -s 48M /rig/flash
		mkdosfs /rig/flash >/dev/null
		mount -t vfat -o loop,flush,dmask=77,fmask=177,shortname=mixed /rig/flash /boot
	else
		mount -t tmpfs -o noexec flash /boot
	fi
	mkdir "${DIR%/*}"
	cp -r /rig/bundle "$DIR"
}

use_rule() {
	sed -n "s|^    \(install nvidia .*\"\)DIR|\1$DIR|p" /rig/bundle/README.md \
		>/etc/modprobe.d/tcunlock.conf
	grep -q start /etc/modprobe.d/tcunlock.conf || fail "the manual has no rule"
}

# A restart would lose the flash drive, which is in memory. So undo all that one undoes.
power_cycle() {
	local module

	for module in nvidia_drm nvidia_modeset; do
		[ ! -d /sys/module/$module ] || rmmod $module
	done
	start_over
	rm -rf /run/*
	echo >"$SEARCH_PATH"
	cat /proc/sys/kernel/random/uuid >"$BOOT_ID"
	dmesg -c >/dev/null
}

fresh_start() {
	power_cycle
	rm -f "$DIR/booting" /etc/modprobe.d/*
	cp /rig/bundle/start /rig/bundle/load /rig/bundle/*.ko /rig/bundle/tcunlock.conf "$DIR"
	use_rule
}

# With as little of an environment as nvidia-modprobe gives it.
ask_for_driver() {
	env -i PATH=/sbin /sbin/modprobe nvidia "$@"
}

start() {
	/bin/sh "$DIR/start" "$@"
}

# expect_stock PATTERN: the driver has every card untouched, and the kernel's log says why.
expect_stock() {
	local card

	for card in $CARDS; do
		expect_bound "$card" capped
		expect_counter "$card" fwsec_starts 0
	done
	logged "$1" || fail "the log lacks: $1"
}

unlocks() {
	fresh_start
	ask_for_driver NVreg_EnableMSI=0
	expect_unlocked "$plain"
	expect_bound "$plain" full
	expect_state "$other" skipped not-targeted capped
	expect_state "$console" skipped keeps-console capped
	grep -x 'EnableMSI: 0' /proc/driver/nvidia/params
	[ ! -d /sys/module/nvidia_drm ] || fail "nvidia-drm was loaded"
	expect "what is left in /var/tmp" "$(ls /var/tmp)" ""
}

unlocks_after_sleep() {
	suspend_to_ram
	expect_unlocked "$plain"
	expect_counter "$plain" booter_starts 2
}

driver_reloads() {
	rmmod nvidia
	ask_for_driver
	expect_bound "$plain" full
	expect_log 0 "no card is unlocked"
}

watches_boot() {
	start came-up
	power_cycle
	ask_for_driver
	expect_bound "$plain" full

	power_cycle
	ask_for_driver
	expect_stock "never came up; see the bundle's README.md"
	start came-up
	[ -e "$DIR/booting" ] || fail "a later boot has reset the guard"

	start reset-guard
	power_cycle
	start came-up
	ask_for_driver
	expect_bound "$plain" full
	[ ! -e "$DIR/booting" ] || fail "a driver that came late has started a watch"
}

resets_markers() {
	fresh_start
	printf 5c0f1a7e-3b9d-4c62-a8e4-7d21f6b0c953 >"$EFI/vendor"
	for name in TcunlockGuard TcunlockWake Other; do
		echo $name >"$EFI/add"
	done
	ask_for_driver
	expect_stock "an earlier attempt hung"

	mount -t tmpfs firmware /sys/firmware
	trap 'umount -l /sys/firmware' EXIT
	mkdir -p /sys/firmware/efi/efivars
	! start reset-guard || fail "it reset what it cannot reach"
	mount -t efivarfs efivarfs /sys/firmware/efi/efivars
	start reset-guard
	expect "the EFI variables" "$(cut -d ' ' -f 1 "$EFI/variables")" Other
}

# udev makes a request for each card. The first to get in loads nvidia-drm, for all of them.
console_comes_back() {
	fresh_start
	echo 'options nvidia-drm modeset=1 fbdev=1' >/etc/modprobe.d/drm.conf
	echo '# keep-awake: nvidia' >>"$DIR/tcunlock.conf"
	ask_for_driver &
	ask_for_driver
	wait $!
	expect_unlocked "$console"
	expect_bound "$console" full
	expect_bound "$plain" full
	[ -d /sys/module/nvidia_drm ] || fail "nvidia-drm was not loaded"
	grep -x 'DynamicPowerManagement: 0' /proc/driver/nvidia/params
	expect_log 0 "no card is unlocked"
}

# spoilt PATTERN COMMAND...: run in the bundle's folder.
spoilt() {
	fresh_start
	(cd "$DIR" && eval "$2")
	ask_for_driver
	expect_stock "$1"
	[ ! -e "$DIR/booting" ] || fail "the next boot would trip the guard"
}

kernel_has_changed() {
	spoilt "has no module for Linux $(uname -r)" "mv $MODULE tcunlock-6.0.0.ko"
}

parts_are_broken() {
	spoilt "the module did not load" "truncate -s 5000 $MODULE"
	spoilt "tcunlock.conf is missing" "rm tcunlock.conf"
	spoilt "load.*No such file" "rm load"
	spoilt "Segmentation fault\|load failed" "truncate -s 5000 load"
	spoilt "bound" "rm start"

	trap 'mv "$DIR/away" "$DIR/firmware"' EXIT
	spoilt "payload.bin is missing" "mv firmware away"
}

settings_are_obeyed() {
	spoilt "$DIR/tcunlock.conf: \"dryrun=1\"" "echo options tcunlock dryrun=1 >>tcunlock.conf"
	spoilt "dry-run" "echo options tcunlock dry_run=1 >>tcunlock.conf"
	spoilt "'blacklist tcunlock' in" "echo blacklist tcunlock >/etc/modprobe.d/off.conf"
	spoilt "targets is given twice" "echo options tcunlock targets=all >/etc/modprobe.d/z.conf"
}

search_path_is_kept() {
	fresh_start
	printf /usr/lib/firmware >"$SEARCH_PATH"
	ask_for_driver
	expect_stock "no folder of firmware takes a link"
	expect "the search path" "$(cat "$SEARCH_PATH")" /usr/lib/firmware
}

# No /lib/modules or /sbin, a search path of its own, and a service in place of the rule.
like_nixos() {
	local programs=/run/current-system/sw/bin modules=/run/booted-system/kernel-modules name

	fresh_start
	mkdir -p /nix/store $programs $modules/lib
	mount -o bind /rig/bundle /nix/store
	mount -o remount,bind,ro /nix/store
	mount -o remount,exec /run
	mv /lib/modules $modules/lib
	rm -r /lib/firmware /sbin /var/tmp
	umount /usr
	rm -r /usr/sbin
	for name in insmod modinfo; do
		ln -s /rig/kmod $programs/$name
	done
	ln -s /rig/kmod /rig/modprobe
	printf '#!/bin/sh\nexec /rig/modprobe -d %s "$@"\n' $modules >$programs/modprobe
	chmod +x $programs/modprobe
	printf /nix/store/firmware >"$SEARCH_PATH"
	mkdir /lib/firmware
	ln -s /nix/store/older /lib/firmware/tcunlock
	rm /etc/modprobe.d/tcunlock.conf
	echo 'options nvidia-drm modeset=1 fbdev=1' >/etc/modprobe.d/drm.conf

	/bin/sh /nix/store/start watch
	[ -d /sys/module/nvidia_drm ] || fail "nvidia-drm was not loaded"
	expect_bound "$console" full
	expect_bound "$plain" full
	expect "the search path" "$(cat "$SEARCH_PATH")" /nix/store/firmware
	cmp /etc/tcunlock/booting "$BOOT_ID"
	/bin/sh /nix/store/start came-up
	[ ! -e /etc/tcunlock/booting ] || fail "the watch has not ended"
}

set -e
make_machine
make_flash_drive
set +e

add_case "the rule unlocks the chosen card, and the driver gets its options" unlocks
add_case "and again after a sleep" unlocks_after_sleep
add_case "a reload of the driver finds the module there" driver_reloads
add_case "a boot that never came up is not repeated, until the guard is reset" watches_boot
if [ -e /rig/filesystems.tar ]; then
	add_case "the module's markers are reset too" resets_markers
else
	skip_case "the module's markers are reset too" "the rig has no efivarfs for this kernel"
fi
add_case "the console's card gets nvidia-drm, and two requests wait for one unlock" console_comes_back
add_case "under another kernel it says so, and the driver loads" kernel_has_changed
add_case "as it does with any part missing or broken" parts_are_broken
add_case "the settings, and modprobe's, limit it as they do an installation" settings_are_obeyed
add_case "another program's firmware search path is left as it is" search_path_is_kept
add_case "it works from a read-only store, among NixOS's paths" like_nixos
run_cases
