/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_WAIT_H
#define TCU_WAIT_H

#include <linux/mutex.h>

/* How often tcu_wake_waiters() has been called. Note it before looking at what you wait for. */
int tcu_changes(void);

/*
 * Let go of @lock until that count is no longer @seen, and take it again. The
 * change may be another's, so call this in a loop. Returns -EINTR once this process
 * is killed or *@cancelled is set, which is how a thread learns that modprobe was.
 */
int tcu_await_change(struct mutex *lock, int seen, const bool *cancelled);
void tcu_wake_waiters(void);

static inline bool tcu_is_cancelled(const bool *cancelled)
{
	return cancelled && READ_ONCE(*cancelled);
}

#endif
