// SPDX-License-Identifier: GPL-2.0-only
/* The line that the boot guard leaves in its EFI variable. */
#include "marker.h"

void tcu_marker_format(char text[TCU_MARKER_SIZE], const struct tcu_marker *marker)
{
	snprintf(text, TCU_MARKER_SIZE, "state=%s card=%s version=%s%s%s%s%s%s\n",
		 marker->state, marker->card, TCU_VERSION,
		 marker->step ? " step=" : "", marker->step ?: "",
		 marker->reason ? " reason=" : "", marker->reason ?: "",
		 marker->others ? " " TCU_MARKER_OTHERS : "");
}
