# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The host's half of these tests. In the guest, lib.sh is the guest suite's.

case " ${KERNELS-} " in
*" debug "*) ;;
*)
	echo "1..0 # SKIP this needs the debug kernel: make test-debug"
	exit 4
	;;
esac

export TCU_KERNEL=debug
# shellcheck source=tests/selftests/guest/lib.sh
. "$(dirname "$0")/../guest/lib.sh"
