# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A disk with Debian's unstable, whose tools are about as new as Arch's, Fedora's and Ubuntu's.

# shellcheck source=tests/rig/system/disk.sh
. "$TOP/tests/rig/system/disk.sh"

fetch_item() {
	use_sources sid
	make_disk sid "${FEW_MODULES[@]}" \
		--include=cpio,dnf5,rust-coreutils,systemd-boot-efi,systemd-ukify
	keep_for_later dracut dracut
}
