#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# `tcunlock try` with the module, the stand-in driver and the real kmod, and without systemd.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/selftests/guest/owner.sh
. "$(dirname "$0")/owner.sh"
[ "$0" = /rig/script ] ||
	with_owners_files "$(dirname "$0")/../../.." "${TCU_KERNEL:-6.1}" boot --card 2204 --card 2204

EFI=/sys/module/efivars/parameters
UVM=/dev/nvidia-uvm
MODULES='nvidia_drm nvidia_modeset nvidia_uvm nvidia'

set_up_owner
modprobe efivars vendor=5c0f1a7e-3b9d-4c62-a8e4-7d21f6b0c953

driver_state() {
	local module

	for module in $MODULES; do
		cat "/sys/module/$module/initstate"
	done
	cat /proc/driver/nvidia/params /sys/module/nvidia_drm/parameters/*
}

# Its options are on command lines, where no file shows them.
start_driver() {
	local module

	for module in $MODULES; do
		[ ! -d "/sys/module/$module" ] || rmmod "$module"
	done
	start_over
	/sbin/modprobe nvidia persistence=0 NVreg_DynamicPowerManagement=0 NVreg_RegistryDwords='a=1;b=2'
	/sbin/modprobe nvidia-drm modeset=1
	/sbin/modprobe nvidia-uvm
	driver_state >/tmp/before
}

expect_driver_as_before() {
	driver_state | diff /tmp/before -
}

# try STATUS [ARGUMENT...]
try() {
	local status=0 expected="$1"

	shift
	tcunlock try --yes "$@" >/tmp/said 2>&1 || status=$?
	cat /tmp/said
	expect "its exit status" $status "$expected"
}

said() {
	grep -q -- "$1" /tmp/said || fail "it did not say '$1'"
}

# The owner has armed one boot for every card, which must stay. The job's speed is 1 on a
# capped card and 2 on a full one, so that no clock has a say.
one_card() {
	echo 'options tcunlock targets=all guard=once' >/etc/modprobe.d/tcunlock.conf
	echo TcunlockOnce >"$EFI/add"
	echo 0 >"$EFI/writes"
	start_driver
	try 0 "$card1" --run mine --figure it/s -- \
		sh -c "echo \$((2 - 0x\$(setpci -s $card1 dc.l))) it/s"

	expect_unlocked "$card1"
	expect_skipped "$card2" not-targeted
	expect_driver_as_before
	said 'Verdict: capped'
	said 'Verdict: full'
	said 'Job mine: 2.00x'
	said "$card1 passed"
	said "sudo tcunlock enable --add $card1"
	[ "$(cat "$EFI/writes")" -ge 2 ] || fail "the guard kept no marker"
	expect "the EFI variables" "$(cut -d ' ' -f 1 "$EFI/variables")" TcunlockOnce
}

# From here on there is no verifier, which also saves time.
then_the_other() {
	rm /bin/tcunlock-verify
	give "$card2" fault=booter-error
	try 1 "$card2"
	tell "$card2" clear_faults
	said 'could not measure'
	said "$card2 was not unlocked.*booter-error"
	expect_driver_as_before
	expect_state "$card1" already-full found-full full

	grep "$card2.*reason=booter-error" /etc/tcunlock/cards

	try 1 "$card2"
	said 'has failed in this boot'
	expect_counter "$card2" booter_starts 1
}

held() {
	start_driver
	mknod /tmp/elsewhere c 195 1
	sleep 1000 3</tmp/elsewhere &
	await $! test "/proc/$!/fd/3" -ef /tmp/elsewhere
	try 1
	said "(process $!) is using"
	expect_log 2 ': bound'

	# One that cannot be seen, as in another PID namespace.
	mount -t tmpfs none "/proc/$!"
	try 1
	umount "/proc/$!"
	kill $!
	wait $! || true
	said 'could not be unloaded'
	expect_driver_as_before
	[ ! -d /sys/module/tcunlock ] || fail "the module was left waiting"
	expect_counter "$card1" writes 0
}

killed() {
	start_driver
	echo 1 >/sys/module/nvidia/parameters/hold_remove
	setsid tcunlock try --yes "$card1" &
	await $! logged 'holding the removal'
	kill -KILL -$!
	wait $! || true
	! grep -ls 'tcun[l]ock' /proc/[0-9]*/cmdline || fail "pkill -f would find those"
	echo 0 >/sys/module/nvidia/parameters/hold_remove

	# A new try waits for the old one's reload, and finishes the job.
	try 0 "$card1"
	said 'It is at full rate'
	expect_driver_as_before
	expect_unlocked "$card1"
	echo 0 >/sys/module/nvidia/parameters/hold_remove
}

# A twin of nvidia-uvm has the first free major while the real one loads. A reload then gets that.
misplace_uvm() {
	rmmod nvidia_uvm
	sed s/nvidia_uvm/nvidia_twn/g "/lib/modules/$(uname -r)/nvidia-uvm.ko" >/tmp/twin.ko
	insmod /tmp/twin.ko
	/sbin/modprobe nvidia-uvm
	rmmod nvidia_twn
	mknod -m 660 "$UVM" c "$(awk '$2 == "nvidia-uvm" { print $1 }' /proc/devices)" 0
	chown 0:44 "$UVM"
}

# At two binds, the files would be read twice.
side_by_side() {
	local major

	log_files_read
	start_driver
	misplace_uvm
	major=$(stat -c %t "$UVM")
	try 0
	[ "$(stat -c %t "$UVM")" != "$major" ] || fail "the node has its old major"
	expect "the node's mode and owner" "$(stat -c '%a %u:%g' "$UVM")" "660 0:44"
	true <"$UVM"
	expect_unlocked "$card1"
	expect_unlocked "$card2"
	expect_driver_as_before
	expect_read gsp ampere/gsp-570.144.bin
}

lost() {
	give "$card2" fault=flr-ignored
	try 1 "$card2"
	said "$card2 needs a power-off"
	expect_driver_as_before
	expect_counter "$card1" capped 0
}

add_case "one card and a job, with the driver's options and the armed boot kept" one_card
add_case "a card that fails gets its driver back, and is not tried twice" then_the_other
add_case "a program that holds the driver is named, and an unseen one costs nothing" held
add_case "two cards are unlocked side by side, and a device node follows its major" side_by_side
add_case "the driver comes back after a kill in the middle of its unload" killed
add_case "and for the other cards, after one is lost" lost
run_cases
