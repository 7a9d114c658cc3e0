# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What installing from the source and uninstalling share.

PATH=$PATH:/usr/sbin:/sbin

# What we brought, one "file PATH", "folder PATH" or "store PATH" a line. It lets
# any later release upgrade or remove this one, whatever PREFIX it is given.
MANIFEST=/usr/lib/tcunlock/manifest

die() {
	echo "tcunlock: $*" >&2
	exit 1
}

check_system() {
	[ "$EUID" -eq 0 ] || die "this needs root; run it with sudo"
	if [ -e /usr/lib/tcunlock/load ] && [ ! -e $MANIFEST ]; then
		die "tcunlock is installed as a package; use the package manager"
	fi
}

# quietly COMMAND...: errors stay in sight, and with V=1 all else does.
quietly() {
	if [ "${V-}" = 1 ]; then
		"$@"
	else
		"$@" >/dev/null
	fi
}

# listed KIND
listed() {
	[ ! -e $MANIFEST ] || sed -n "s/^$1 //p" $MANIFEST
}

remove_files() {
	xargs -rd '\n' rm -f --
}

# Those that others have begun to use stay.
remove_folders() {
	local folder

	LC_ALL=C sort -ru | while read -r folder; do
		rmdir "$folder" 2>/dev/null || true
	done
}

remove_modules() {
	local source

	for source in /var/lib/dkms/tcunlock/*/source; do
		[ ! -L "$source" ] ||
			quietly dkms remove -m tcunlock -v "$(basename "${source%/source}")" --all
	done
}
