/* SPDX-License-Identifier: GPL-2.0-only */
/* The live unlock itself: load tcunlock, and then reload NVIDIA's driver. */
#ifndef RELOAD_H
#define RELOAD_H

#include "routes.h"

/* The text of reload.sh. */
extern const char reload_script[];

/* Keep other tries out until we, and any reload of ours, have ended. Dies if it cannot. */
void reload_lock(void);

enum reload {
	RELOAD_CALLED_OFF,	/* no card was touched */
	RELOAD_INCOMPLETE,	/* a part of the driver, or a service, did not come back */
	RELOAD_DONE,		/* after either of these two, the module has each card's outcome */
};

/*
 * For @routes's live cards. It sets @tuning again, which is tuning_read()'s. It complains of
 * whatever fails. Anything less that the owner should know goes to @remarks.
 */
enum reload reload_unlock(const struct routes *routes, const struct words *tuning,
			  struct words *remarks);

#endif
