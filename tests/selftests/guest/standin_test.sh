#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The stand-in does what NVIDIA's driver does; drivers/nvidia_test.sh sees the real one do it.
# shellcheck shell=dash source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/lib.sh"

for name in uvm modeset drm; do
	set -- "$@" --file "$(dirname "$0")/../../../build/kernel-${TCU_KERNEL:-6.1}/nvidia-$name.ko"
done
boot "$@" --card 2204,state=wpr2-up --card 2204 --card 1e04,fault=vanish-in-booter

mknod /dev/nvidia0 c 195 0
mknod /dev/nvidia1 c 195 1
mknod /dev/nvidiactl c 195 255

opens() {
	(exec 3<"$1")
}

fails_at_open() {
	load "targets=$card1"
	modprobe nvidia persistence=0
	[ -e "$PCI/$card1/driver" ] || fail "it did not bind"
	expect_log 0 "$card1: .*refused"
	! opens /dev/nvidia0 || fail "the open succeeded"
	expect_log 1 "$card1: open refused: WPR2 up"
	expect_skipped "$card1" wpr2-up
}

# A card with WPR2 up would refuse the second open.
last_close_stops_it() {
	grep -q 'Device Minor:.*1$' "/proc/driver/nvidia/gpus/$card2/information"
	exec 4</dev/nvidia1
	opens /dev/nvidia1
	expect_log 1 "$card2: opened, rate capped"
	exec 4<&-
	opens /dev/nvidia1
	expect_log 2 "$card2: opened, rate capped"
}

# pins NODE MODULE
pins() {
	exec 4<"$1"
	! rmmod "$2" || fail "$2 was unloaded"
}

unbind_waits() {
	exec 4</dev/nvidia1
	(
		exec 4<&-
		echo "$card2" >/sys/bus/pci/drivers/nvidia/unbind
	) &
	await $! logged "$card2: holding the removal"
	exec 4<&-
	wait $!
	echo "$card2" >/sys/bus/pci/drivers/nvidia/bind
}

holders() {
	modprobe nvidia-uvm
	modprobe nvidia-drm modeset=1
	expect "nvidia's holders" "$(cd /sys/module/nvidia/holders && echo *)" \
		"nvidia_modeset nvidia_uvm"
	expect "nvidia_modeset's" "$(ls /sys/module/nvidia_modeset/holders)" nvidia_drm
	expect_log 1 "$card2: opened"

	mknod /dev/nvidia-uvm c "$(awk '$2 == "nvidia-uvm" { print $1 }' /proc/devices)" 0
	(pins /dev/nvidia-uvm nvidia_uvm)
	rmmod nvidia_drm nvidia_modeset nvidia_uvm nvidia
}

options() {
	modprobe nvidia NVreg_DynamicPowerManagement=2 NVreg_RegistryDwords=A=1
	grep -qx 'DynamicPowerManagement: 2' /proc/driver/nvidia/params
	grep -qx 'RegistryDwords: "A=1"' /proc/driver/nvidia/params
	expect "the options in sysfs" "$(find /sys/module/nvidia -name 'NVreg*')" ""
}

# The kernel's own sleep, in between, neither stops the card again nor starts it.
services_order() {
	start_over
	load_driver
	echo suspend >/proc/driver/nvidia/suspend
	expect_log 1 "$card2: suspended by the service"
	tell "$card2" clear_counters
	pretend_to_sleep freeze
	expect_counter "$card2" reads 0
	expect_log 0 "$card2: resumed"
	echo resume >/proc/driver/nvidia/suspend
	expect_log 1 "$card2: resumed, rate capped"
	pretend_to_sleep freeze
	expect_log 2 "$card2: resumed, rate capped"
}

needs_a_card() {
	start_over
	echo 1 >"$PCI/$card1/remove"
	echo 1 >"$PCI/$card2/remove"
	load
	expect_attribute "$card3" outcome needs-power-off
	! load_driver || fail "it loaded"
	echo 1 >/sys/bus/pci/rescan
}

add_case "it binds to a card with WPR2 up, and fails the open" fails_at_open
add_case "the first open starts a card, and the last close stops it" last_close_stops_it
add_case "an open card pins the module" pins /dev/nvidia1 nvidia
add_case "so does the control device" pins /dev/nvidiactl nvidia
add_case "an unbind waits for the card's user" unbind_waits
add_case "three modules hold it, and nvidia_drm opens the cards" holders
add_case "its options show in /proc, and not in sysfs" options
add_case "NVIDIA's services suspend a card before the kernel, and resume it after" services_order
add_case "it does not load when its only card needs a power-off" needs_a_card
run_cases
