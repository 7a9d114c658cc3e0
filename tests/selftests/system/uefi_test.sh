#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Under OVMF: the boot guard, trial boots and Secure Boot.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

# OVMF's public test key, and the pass phrase that its package publishes.
TEST_KEY=$CACHE/qemu-vfio/usr/share/ovmf/PkKek-1-snakeoil
PASS_PHRASE=snakeoil

VIOLATION=99

RELOAD='reload() {
	rmmod tcunlock
	/usr/lib/tcunlock/load
	echo "$1: $(cat /sys/class/tcunlock/$CARD/reason)"
}'

# This outranks the module on the guest's one CPU, and resets the machine once the card's back door
# counts a start of FWSEC.
RESET_IN_FWSEC='chrt --fifo 1 perl -e '\''open CARD, "<", shift and open SYSRQ, ">", shift or die;
	fork or exec qw(chrt --other 0 modprobe nvidia);
	until (unpack "V", $starts) {
		select undef, undef, undef, 0.01;
		sysseek CARD, 0xc8, 0;
		sysread CARD, $starts, 4;
	}
	syswrite SYSRQ, "b"'\'' /sys/bus/pci/devices/$CARD/config /proc/sysrq-trigger'

# hang [COMMAND]
# The card shows the console, which its owner gives up, so its unlock waits for the driver. Its
# firmware then hangs, and the card objects to being left like that.
hang() {
	local options="modprobe.blacklist=nvidia systemd.mask=tcunlock.service"

	APPEND="$options tcunlock.keep_console=0" ENDS_WITH=$VIOLATION boot "$RELOAD"'
		modprobe bootfb card=$CARD
		/usr/lib/tcunlock/load
		'"${1:-}"'
		reload "with no driver in sight"
		mount -o remount,ro /
		'"$RESET_IN_FWSEC" --card 2204,fault=fwsec-hangs
	says "with no driver in sight: boot-display"
}

first_boot() {
	create initramfs-tools nvidia
	inside 'make -s -j2 install CFLAGS=-O0 FIRMWARE=/root/payload; tcunlock enable'
	use_uefi
	hang
}
add "a card that waits for its driver trips nothing; then the machine is reset in the bind" first_boot

after_hang() {
	boot "$STATE; tcunlock doctor || :; tcunlock setup; tcunlock enable || :
		$RELOAD; reload routine; tcunlock enable --reset-guard; reload armed"
	says "card capped skipped guard-tripped"
	says "bound, rate capped"
	says "hung or lost power while tcunlock $VERSION had $CARD"
	says "but the boot guard has tripped"
	says "routine: guard-tripped"
	says "armed: driver-bound"
	grep -q "no card is unlocked: an earlier attempt hung" console.log
}
add "the next boot skips the unlock and says why, until the guard is reset" after_hang

power_off() {
	boot "$STATE; tcunlock report; tcunlock enable || :" \
		--card 2204,fault=vanish-in-booter --card 2204
	says "only --reset-guard resets it"
	says "needs-power-off card-lost"
	says "card full unlocked confirmed"
	grep -qE '^\| booter \| [0-9]+ \| needs-power-off here' out

	boot "$STATE; tcunlock report; tcunlock enable --once --dry-run --reset-guard"
	says "card capped skipped guard-tripped"
	says "$CARD needed a power-off after tcunlock $VERSION failed at step booter [card-lost]"
}
add "armed again, it unlocks; a card that needs a power-off trips it, whatever the next does" \
	power_off

# The second card of the case before is gone, which is a failure until the owner says so.
trials() {
	boot "$STATE; tcunlock status || :; tcunlock disable --gone; tcunlock disable --forget
		echo options nvidia NVreg_DynamicPowerManagement=2 >/etc/modprobe.d/sleepy.conf
		tcunlock enable --once; tcunlock setup --json"
	says "0000:02:00.0 is targeted, but no supported card is there"
	says "card capped skipped dry-run-ok"
	says "Only the next boot will try to unlock"
	says '"changed": false'

	boots_to_full_rate "tcunlock setup; tcunlock"
	says "DynamicPowerManagement: 0"
	says "Next step: To keep the unlock at every boot"

	boot "$STATE; tcunlock doctor || :; rm /etc/modprobe.d/sleepy.conf; tcunlock enable"
	says "card capped skipped trial-over"
	says "DynamicPowerManagement: 2"
	says "[trial-over]"
}
add_slow "a dry boot; then enable --once unlocks, and keeps the GPU awake, for one boot only" trials

# With /run/hung, the guest ends as in a crash. In the first boot, that is after it has come up.
never_came_up() {
	branch_off
	boot 'touch /run/hung
		timeout 600 sh -c "while [ -e /etc/tcunlock/booting ]; do sleep 1; done"'
	APPEND=systemd.mask=tcunlock-up.service boots_to_full_rate 'touch /run/hung'
	boot "$STATE; tcunlock doctor || :"
	bound_in_real_root capped
	says "[guard-tripped]"
}
add_slow "after a boot that never came up, and no other, the card is left alone" never_came_up

hang_in_trial() {
	hang 'tcunlock enable --once'
	boot 'tcunlock report; tcunlock enable --reset-guard'
	says "had $CARD, at step fwsec"
}
add_slow "after a hang in a trial, the report names the step" hang_in_trial

mild_failures() {
	boot "$STATE; $RELOAD; reload afterwards" --card 2204,fault=booter-error
	says "card capped failed booter-error"
	says "afterwards: driver-bound"
}
add_slow "a failure that leaves the card usable trips nothing" mild_failures

# The sleep turns back before the machine would stop, and the rig's boots end as a crash does.
# A variable that the module writes shows in efivarfs only from the next boot on.
wake_marker() {
	branch_off
	boot 'echo devices >/sys/power/pm_test; echo freeze >/sys/power/state'
	boots_to_full_rate 'ls /sys/firmware/efi/efivars'
	never_says Tcunlock
}
add_slow "a crash after a wake that worked leaves no marker" wake_marker

# With the driver held in the image, so that the kernel that resumes has left the card alone.
hibernation() {
	branch_off
	inside 'echo nvidia >>/etc/initramfs-tools/modules; update-initramfs -u
		dd if=/dev/zero of=/swap bs=1M count=1024 status=none; mkswap /swap 2>&1
		filefrag -v /swap | awk "\$1 == \"0:\" { print \"offset\", \$4 + 0 }"'
	APPEND="resume=/dev/vda resume_offset=$(sed -n 's/^offset //p' out)"

	boot "swapon /swap; echo reboot >/sys/power/disk; echo disk >/sys/power/state
		dmesg | grep 'resumed, rate'; $RELOAD; reload resumed" --restart
	says "resumed, rate"
	says "resumed: driver-bound"
}
add_slow "hibernation trips nothing" hibernation

sign_kernel() {
	openssl pkey -in "$TEST_KEY.key" -passin pass:$PASS_PHRASE -out "$SYSTEM/test.key"
	openssl x509 -in "$TEST_KEY.pem" -outform der -out "$SYSTEM/test.der"
	on_disk bash -ec 'cp "$1"/test.{key,der} "$0/root"
		sbsign --key "$1/test.key" --cert "$2" --output "$1/signed" "$0"/boot/vmlinuz-*
		cp "$1/signed" "$0"/boot/vmlinuz-*' "$WORK/mount" "$SYSTEM" "$TEST_KEY.pem"
}

secure_boot() {
	local module='$(modinfo -k "$(ls /lib/modules)" -n tcunlock)'
	local sign='/lib/modules/*/build/scripts/sign-file sha256 /root/test.key /root/test.der'

	branch_off
	use_uefi secure
	sign_kernel
	inside "$sign /lib/modules/*/updates/dkms/nvidia.ko"
	boot "$STATE; tcunlock doctor || :; modprobe tcunlock || :
		strip -g $module; tcunlock doctor || :; modprobe tcunlock || :"
	says "bound, rate capped"
	says "sudo mokutil --import /var/lib/dkms/mok.pub"
	says "which is not signed"
	[ "$(grep -c "insert 'tcunlock': Key was rejected by service" out)" = 2 ]

	# The firmware's own key stands in for an enrolled one, since no shim runs here.
	inside 'printf "%s\n" mok_signing_key=/root/test.key mok_certificate=/root/test.der \
			>/etc/dkms/framework.conf
		make -s install'
	boots_to_full_rate 'tcunlock doctor; cat /sys/kernel/security/lockdown'
	says "[integrity]"
}
add_slow "Secure Boot: an unknown key, or none, is named and trips nothing; a known one unlocks" \
	secure_boot

run_cases
