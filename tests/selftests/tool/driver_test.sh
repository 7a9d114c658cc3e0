#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What doctor says of the card's drivers: who holds it, and which options undo the unlock.

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "$0")/machine.sh"

# The firmware has no part in these findings, and checking it is slow.
bare_machine() {
	common_files
	device $CARD "$1"
}

# running OPTION VALUE [STATUS]: the driver's files, in a boot that began in 2020.
running() {
	put proc/stat 'cpu 1 2 3\nbtime 1600000000\n'
	put proc/driver/nvidia/params "$1Other: 7\n$1: $2\n"
	put proc/driver/nvidia/gpus/$CARD/power "Runtime D3 status:          ${3:-?}\n"
}

finds_no_fault() {
	expect 1 doctor --json
	json '[.findings[] | select(.id == "laptop-sleeps").severity] == ["note"]'
}

overruled() {
	bare_machine 2520
	running DynamicPowerManagement 2 "Enabled (fine-grained)"
	expect 0 enable --keep-awake --force
	never_says laptop-sleeps
	card_is capped unlocked confirmed
	finds_no_fault

	touch -d 2019-01-01 "$ROOT/$SETTINGS"
	finds warning laptop-sleeps
	says switcher
	running DynamicPowerManagement 2
	finds warning laptop-sleeps

	card_is capped skipped trial-over
	finds_no_fault
	put run/modprobe.d/tcunlock-awake.conf 'options nvidia NVreg_DynamicPowerManagement=0x00\n'
	finds warning laptop-sleeps
	running DynamicPowerManagement 0 Disabled
	finds_no_fault
}
add "--keep-awake is believed until a boot that unlocks shows that it is overruled" overruled

# sleeps yes|no ID VALUE STATUS
sleeps() {
	bare_machine "$2"
	running DynamicPowerManagement "$3" "$4"
	if [ "$1" = yes ]; then
		finds warning laptop-sleeps --keep-awake
	else
		finds_no laptop-sleeps
	fi
}
add "a desktop whose driver says that it sleeps" sleeps yes 2204 3 "Enabled (fine-grained)"
add "a desktop that is told to, before its GPU has started" sleeps yes 1e04 1 "?"
add "a desktop by default" sleeps no 2204 3 "?"
add "a laptop that cannot cut the power" sleeps no 2520 3 "Not supported"

gsp() {
	bare_machine 1e84
	running EnableGpuFirmware 18
	finds_no gsp-off
	running EnableGpuFirmware 16
	finds warning gsp-off
	put proc/driver/nvidia/version 'NVRM version: NVIDIA UNIX Open Kernel Module for x86_64\n'
	finds_no gsp-off
	rm -r "$ROOT/proc/driver"
	put etc/modprobe.d/gpu.conf 'options nvidia-current NVreg_EnableGpuFirmware=0\n'
	finds warning gsp-off
	says /etc/modprobe.d/gpu.conf
	echo 0x2204 >"$ROOT/sys/bus/pci/devices/$CARD/device"
	finds_no gsp-off
}
add "an RTX 20 without the driver's GSP firmware" gsp

# taken FINDING COMMAND-LINE [BUILT-IN]
taken() {
	bare_machine 2204
	put lib/modules/$RELEASE/modules.builtin "kernel/fs/ext4.ko\nkernel/drivers/${3:-tty}.ko\n"
	put proc/cmdline "$2"
	finds warning "$1"
	put proc/cmdline "nouveau.modeset=0 vfio-pci.ids=10de:2206 xen-pciback.hide=(02:00.0)"
	finds_no "$1"
}
add "vfio-pci will take the card" taken held-by-vfio vfio-pci.ids=10DE:2204
add "pci-stub will" taken held-by-other pci-stub.ids=8086:1234,10de:2204
add "Xen will" taken held-by-other 'xen-pciback.hide=(01:00.0)(01:00.1)'
add "a built-in vfio-pci will" taken driver-built-in vfio-pci.ids=10de:2204 vfio-pci
add "a built-in nouveau will, blacklisted or not" taken driver-built-in \
	modprobe.blacklist=nouveau nouveau

new_kernel() {
	common_files
	device $CARD 2204 0300 nvidia
	put proc/sys/kernel/osrelease "$RELEASE\n"
	finds_no no-driver
	kernel 6.9.0 tcunlock
	finds warning no-driver
	says "not installed for Linux 6.9.0"
}
add "a newer kernel than the running one lacks the driver" new_kernel

unknown_holder() {
	common_files
	device $CARD 2204 0300 uio_pci_generic
	finds warning held-by-other
	says "uio_pci_generic takes $CARD"
}
add "a driver that we have never heard of holds it" unknown_holder

switched_off() {
	machine 1e04
	rm -r "${ROOT:?}/sys/bus/pci/devices/$CARD"
	finds blocker no-card
	says "switched off"
}
add "a card that a switcher has turned off" switched_off

wsl() {
	put dev/dxg
	finds blocker no-card
	says WSL2
	never_says laptop
	expect 1 status
	says WSL2
}
add "WSL2 is named" wsl

too_new() {
	device $CARD 2b85
	finds blocker no-card
	says "RTX 50"
	never_says laptop
	echo 0x1b80 >"$ROOT/sys/bus/pci/devices/$CARD/device"
	finds blocker no-card
	says "[10de:1b80], is not supported"
	never_says "RTX 50"
}
add "an RTX 50, or an older card, is not taken for one that is switched off" too_new

run_cases
