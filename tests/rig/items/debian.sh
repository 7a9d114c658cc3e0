# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A disk with Debian 12, and what `make deb` needs; and for later, dracut, a second kernel and
# the libraries that the oldest release is built with.

# shellcheck source=tests/rig/system/disk.sh
. "$TOP/tests/rig/system/disk.sh"

fetch_item() {
	local headers

	use_sources "$DEBIAN_12"
	headers=$(dependency linux-headers-6.12-amd64 '^linux-headers-')
	make_disk "$DEBIAN_12" --include=debhelper,dh-dkms
	keep_for_later dracut dracut
	keep_with_needs oldest-release liblzma-dev libzstd-dev
	keep_for_later kernel "${headers/headers/image}" "$headers" \
		"$(dependency "$headers" '-common$')" "$(dependency "$headers" '^linux-kbuild-')"
}
