#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# `make install` from a clone, with initramfs-tools and Debian's nvidia-current, without UEFI.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

read -ra DEVICES <<<"$EACH_GENERATION"

# The list in the initramfs is the only place that has this option.
LISTED='nvidia NVreg_RegistryDwords=listed=1'
KEEPS_OPTION='RegistryDwords: "listed=1"'

without_payload() {
	create initramfs-tools nvidia-current
	inside "printf '%s\n' '$LISTED' nvidia-current >>/etc/initramfs-tools/modules
		update-initramfs -u"
	remember_tree

	expect 2 'chown -R nobody .; make install CFLAGS=-O0'
	[ "$(head -n 4 out | cut -d ' ' -f 1 | xargs)" = "Building Installing Building Importing" ] ||
		fail "it prints more than a line for each step"
	says "Still missing for ampere: payload"
	says "Loading at boot is not enabled"
	inside 'test ! -e /etc/modprobe.d/tcunlock.conf
		test -z "$(find . ! -user nobody)"; chown -R root .'
}
add "without the payload, install says so, enables nothing, and leaves the source its owner's" \
	without_payload

old_kernel() {
	branch_off
	inside 'mkdir -p /lib/modules/5.15.0-91/build
		printf "#!/bin/sh\n/bin/uname \$* | sed s/$(/bin/uname -r)/5.15.0-91/\n" |
			install /dev/stdin /usr/local/bin/uname'
	expect 2 'make -s install'
	says "Checking that the new module builds for Linux 6.1"
	complains "tcunlock needs Linux 6.1 or later, so it is not built for 5.15.0-91."

	expect 2 'rm /lib/modules/6.*/build; make -s install'
	complains "Linux 5.15.0-91 is running, and the module needs 6.1 or later"
}
add "on Linux 5.15, install serves a newer kernel, or says that there is none" old_kernel

with_payload() {
	leaves_boot_alone 'make -s install FIRMWARE=/root/payload'
	says "Loading at boot is not enabled"
	says "sudo tcunlock try"
	inside 'test ! -e /etc/modprobe.d/tcunlock.conf'
	enable_holds_driver --keep-awake $INIT_TOP
	leaves_boot_alone 'tcunlock disable; tcunlock enable --keep-awake'

	boots_to_full_rate 'tcunlock doctor
		tcunlock enable --once || echo "refused: $?"
		tcunlock report'
	says "$KEEPS_OPTION"
	says "DynamicPowerManagement: 0"
	says "Nothing was found that stands in the way"
	says "--once needs EFI variables"
	says "refused: 1"
	says "| readout |"
	never_says secret-host
}
add "install, enable, boot: each generation at full rate, with the driver held in the image" \
	with_payload

blacklisted() {
	APPEND=module_blacklist=tcunlock boot "$STATE; tcunlock doctor || :"
	in_order "bound, rate capped" "$ROOT_MOUNTED"
	says "DynamicPowerManagement: 3"
	says "[blacklisted]"
	never_says "card full"
}
add_slow "module_blacklist=tcunlock leaves the cards to their driver, in the image" blacklisted

# start_over [LINE...]: as before the opt-in, with those in the image's list in place of the driver.
start_over() {
	branch_off
	inside "tcunlock disable --forget; sed -i /nvidia/d /etc/initramfs-tools/modules
		printf '%s\n' ${*@Q} >>/etc/initramfs-tools/modules; update-initramfs -u"
	images_hold_only
}

driver_outside() {
	start_over
	leaves_boot_alone 'tcunlock enable --keep-awake'
	boots_to_full_rate
	says "DynamicPowerManagement: 0"
}
add_slow "with the driver outside the image, nothing is rebuilt" driver_outside

# The true rate comes from the simulated card's back door.
vfio_inside() {
	start_over 'vfio-pci ids=10de:2204,10de:2684 disable_idle_d3=1'
	leaves_boot_alone 'tcunlock enable 01:00.0 02:00.0'
	boot "$STATE"'; dmesg | grep vfio_pci
		for card in /sys/bus/pci/devices/0000:0[123]:00.0; do
			echo ${card##*/} $(basename $(readlink $card/driver)) \
				capped $(od -An -tu4 -j $((0xdc)) -N 4 $card/config)
		done' --iommu
	in_order "$ROOT_MOUNTED" "$CARD: unlocked"
	says "$CARD vfio-pci capped 0"
	says "0000:02:00.0 nvidia capped 0"
	says "0000:03:00.0 vfio-pci capped 1"
}
add_slow "a card that vfio-pci took in the image is unlocked if named, and goes back" vfio_inside

disabled() {
	branch_off
	leaves_boot_alone 'tcunlock disable; make -s install'
	says "Loading at boot is not enabled"
	boot "$STATE; test ! -e /sys/module/tcunlock"
	bound_in_real_root capped
}
add_slow "disable holds, through a reinstallation and a boot" disabled

broken_hook() {
	branch_off
	inside 'truncate -s 4096 /usr/libexec/tcunlock/load; update-initramfs -u'
	images_hold_only
}
add_slow "a broken loader does not cost the machine its image" broken_hook

broken_upgrade() {
	branch_off
	expect 2 'echo "#error broken" >>module/main.c; make -s install'
	complains "the installed release stays"
	inside 'tcunlock doctor; ! grep -r "#error broken" /usr/src/tcunlock-*'
}
add_slow "an upgrade that does not build leaves the old module" broken_upgrade

upgrade() {
	next_release
	leaves_boot_alone 'make -s -j2 install CFLAGS=-O0 PREFIX=/usr
		test ! -e /usr/local/bin/tcunlock'
	has_one_module

	branch_off
	inside 'rm -r /lib/firmware/nvidia'
	boots_to_full_rate 'echo "module $(cat /sys/module/tcunlock/version)"'
	says "module 0.9.9"
}
add_slow "an upgrade rebuilds nothing, leaves one module, and needs NVIDIA's folder no longer" upgrade

add_slow "a second kernel needs no further step" second_kernel

broken_for_new_kernel() {
	branch_off
	inside 'printf "%s\n" "#include <linux/version.h>" "#if LINUX_VERSION_PATCHLEVEL == 12" \
			"#error planted" "#endif" | tee -a /usr/src/tcunlock-*/module/main.c
		apt-get -qq install /mnt/debs/kernel/*.deb
		test -z "$(dpkg --audit)"'
	grep -q "the module did not build, so Linux 6.12" out err
	boot "$STATE; tcunlock doctor || :"
	says "Linux version 6.12"
	bound_in_real_root capped
	says "The module failed to build for Linux 6.12"
	says "#error planted"
}
add_slow "a kernel for which the module does not build installs, and boots capped" \
	broken_for_new_kernel

uninstall() {
	leaves_boot_alone 'find . -mindepth 1 -delete; tcunlock-uninstall'
	says "Only a power-off is sure to restore the stock rate"
	remove_payloads
	tree_is_as_it_was
}
add "with the source gone, uninstalling leaves only the script in the image" uninstall

leftover() {
	images_hold_only $INIT_TOP
	boot "$STATE"
	bound_in_real_root capped
	says "$KEEPS_OPTION"
	never_says "failed unit: "
}
add_slow "with tcunlock gone from the root, the held driver loads, with its options" leftover

run_cases
