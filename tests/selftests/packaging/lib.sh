# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Nothing in this suite installs anywhere but under DESTDIR.

# shellcheck source=tests/selftests/tool/machine.sh
. "$(dirname "${BASH_SOURCE[0]}")/../tool/machine.sh"

unset MAKEFLAGS MFLAGS MAKELEVEL

# stage TARGET [VARIABLE=VALUE...]: into the folder "stage dir", whose name has a space.
stage() {
	make -s -C "$TOP" "$@" DESTDIR="$PWD/stage dir"
}
