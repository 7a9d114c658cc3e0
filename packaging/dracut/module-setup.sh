#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # dracut's variables
#
# Put tcunlock into an image that holds a driver for the card, and into no other.

# The number in this folder's name puts us after the dracut modules that add
# drivers, but the configured drivers come later still.
install() {
	local files units=$systemdsystemunitdir

	[[ $no_kernel != yes ]] || return 0

	# dracut takes every DKMS module, wanted or not.
	find "$initdir" -name 'tcunlock.ko*' -delete

	# A fault of ours must not cost the machine its image.
	# shellcheck disable=SC2046,SC2086 # one argument for each module
	files=$(@BINDIR@/tcunlock --root "${dracutsysrootdir:-/}" image-files "$kernel" -- \
		$drivers $add_drivers $force_drivers \
		$(find "$initdir" -name '*.ko*' -printf '%f\n')) || return 0
	[[ $files ]] || return 0

	hostonly='' instmods tcunlock
	# shellcheck disable=SC2086 # one argument for each file
	inst_multiple $files /usr/lib/tcunlock/load

	if dracut_module_included systemd; then
		inst_simple @UNITDIR@/tcunlock.service "$units/tcunlock.service"
		mkdir -p "$initdir$units/sysinit.target.wants"
		ln -sf ../tcunlock.service "$initdir$units/sysinit.target.wants"
	else
		# rd.driver.pre is read at 01.
		inst_hook cmdline 00 "$moddir/load-tcunlock.sh"
	fi
}
