# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # ../fetch sets the variables
# A disk with Debian 13 and the parts of a boot chain; and for later, dracut, GRUB, plymouth
# and a second kernel.

# shellcheck source=tests/rig/system/disk.sh
. "$TOP/tests/rig/system/disk.sh"

fetch_item() {
	use_sources "$DEBIAN_13"
	make_disk "$DEBIAN_13" "${FEW_MODULES[@]}" --include=cryptsetup-initramfs,dosfstools,mtools \
		--include=mokutil,shim-signed,systemd-boot,systemd-boot-efi-amd64-signed \
		--include=systemd-boot-efi,systemd-ukify
	keep_for_later dracut dracut
	keep_with_needs grub grub-efi-amd64{,-signed}
	keep_with_needs plymouth plymouth{,-themes} fonts-dejavu-core systemd-cryptsetup

	use_sources "$DEBIAN_13" "$BACKPORTS"
	keep_with_needs kernel -t "$BACKPORTS" linux-{image,headers}-amd64
}
