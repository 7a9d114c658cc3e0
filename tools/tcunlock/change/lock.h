/* SPDX-License-Identifier: GPL-2.0-only */
/* One command at a time changes the settings, the ledger or an image. */
#ifndef LOCK_H
#define LOCK_H

/* Wait for any other. Dies if we may not change the system. Calls may nest. */
void lock_take(void);
void lock_release(void);

#endif
