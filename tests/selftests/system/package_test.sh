#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The Debian packages, with dracut.
# shellcheck disable=SC2016 # the scripts are for other shells

# shellcheck source=tests/selftests/system/lib.sh
. "$(dirname "$0")/lib.sh"

read -ra DEVICES <<<"$EACH_GENERATION"

# udev alone would not load nvidia-drm.
FORCED='force_drivers+=" nvidia nvidia-drm "'
HAS_DRM='echo "modeset $(cat /sys/module/nvidia_drm/parameters/modeset)"'

install_packages() {
	create dracut nvidia-drm
	inside "echo '$FORCED' >/etc/dracut.conf.d/00-nvidia.conf
		echo options nvidia-drm modeset=1 >/etc/modprobe.d/nvidia.conf
		dracut -q --force --regenerate-all"
	remember_tree

	inside "$BUILD_PACKAGES"
	leaves_boot_alone 'dpkg -i build/deb/*.deb'
	says "Still missing for ampere: payload"
	leaves_boot_alone 'tcunlock setup /root/payload'
	says "sudo tcunlock try"
	enable_holds_driver --keep-awake "${HOLD_UNIT[@]}"
	boots_to_full_rate "$HAS_DRM"
	says "DynamicPowerManagement: 0"
	says "modeset Y"
}
add "install the packages, enable, boot: each generation at full rate, with the driver held" \
	install_packages

# rebuilt_with CONFIGURATION STARTER...
rebuilt_with() {
	branch_off
	inside "echo '$1' >/etc/dracut.conf.d/00-nvidia.conf
		dracut -q --force --regenerate-all; tcunlock doctor"
	images_hold_only "${@:2}"
}

driver_outside() {
	rebuilt_with 'omit_drivers+=" nvidia nvidia-modeset nvidia-drm "' "${HOLD_UNIT[@]}"
	never_says nvidia.ko
	boots_to_full_rate
	says "DynamicPowerManagement: 0"
}
add_slow "the driver outside the image" driver_outside

driver_added() {
	rebuilt_with 'add_drivers+=" nvidia nvidia-drm "' "${HOLD_UNIT[@]}"
	boots_to_full_rate 'test ! -e /sys/module/nvidia_drm'
}
add_slow "a driver that only udev would load in the image is left to udev" driver_added

without_systemd() {
	rebuilt_with "$FORCED"'
		omit_dracutmodules+=" systemd systemd-initrd dracut-systemd "' \
		lib/dracut/hooks/cmdline/00-tcunlock-hold.sh
	boots_to_full_rate "$HAS_DRM"
	says "modeset Y"
}
add_slow "an image without systemd" without_systemd

broken_loader() {
	branch_off
	inside 'truncate -s 4096 /usr/libexec/tcunlock/load'
	boot "$STATE; $HAS_DRM"
	says "failed unit: tcunlock.service"
	bound_in_real_root capped
	says "modeset Y"

	inside 'dracut -q --force --regenerate-all'
	images_hold_only
}
add_slow "with a loader that crashes, the held driver loads, and images are still built" \
	broken_loader

add_slow "a second kernel needs no further step" second_kernel

upgrade() {
	next_release
	inside "$BUILD_PACKAGES"
	leaves_boot_alone 'dpkg -i build/deb/*.deb'
	has_one_module
	boots_to_full_rate 'echo "module $(cat /sys/module/tcunlock/version)"'
	says "module 0.9.9"
}
add_slow "an upgrade leaves one module" upgrade

purge() {
	leaves_boot_alone 'dpkg --purge tcunlock tcunlock-dkms'
	says "Only a power-off is sure to restore the stock rate"
	remove_payloads
	tree_is_as_it_was
	images_hold_only "${HOLD_UNIT[@]}"
}
add "purging leaves the system as it was, but for the script in the image" purge

run_cases
