# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # ../fetch sets the variables
# Two file systems of linux-latest: that of a flash drive, and that of the EFI variables.

fetch_item() {
	# shellcheck source=tests/rig/stock.sh
	. "$TOP/tests/rig/stock.sh"

	use_sources "$BACKPORTS"
	add_stock_modules latest vfat nls_cp437 nls_ascii loop efivarfs
	pack_guest
}
