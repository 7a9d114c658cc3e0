#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # dracut's variables
#
# Once the owner has opted in, add the script that holds NVIDIA's driver back.

# The number in this folder's name puts us after the modules whose work is undone here.
install() {
	local root=${dracutsysrootdir-} units=$systemdsystemunitdir

	# dracut takes every DKMS module and all of modprobe.d, and its copies would go stale.
	find "$initdir" -name 'tcunlock.ko*' -delete
	rm -f "$initdir/etc/modprobe.d/tcunlock.conf"

	"$root/usr/lib/tcunlock/load" --root "${root:-/}" opted-in || return 0

	inst_multiple mkdir /usr/lib/tcunlock/hold
	if dracut_module_included systemd; then
		inst_simple /usr/lib/tcunlock/tcunlock-hold.service "$units/tcunlock-hold.service"
		mkdir -p "$initdir$units/sysinit.target.wants"
		ln -sf ../tcunlock-hold.service "$initdir$units/sysinit.target.wants"
	else
		# rd.driver.pre is read at 01.
		inst_hook cmdline 00 "$moddir/tcunlock-hold.sh"
	fi
}
