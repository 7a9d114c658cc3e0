// SPDX-License-Identifier: GPL-2.0-only
/* How one card's attempt waits for another's. There are few of them, so all are woken at once. */
#include <linux/sched/signal.h>
#include <linux/wait.h>

#include "wait.h"

static DECLARE_WAIT_QUEUE_HEAD(waiters);
static atomic_t changes;

int tcu_changes(void)
{
	return atomic_read_acquire(&changes);
}

int tcu_await_change(struct mutex *lock, int seen, const bool *cancelled)
{
	int err;

	mutex_unlock(lock);
	err = wait_event_killable(waiters, tcu_changes() != seen || tcu_is_cancelled(cancelled));
	mutex_lock(lock);
	return err || tcu_is_cancelled(cancelled) ? -EINTR : 0;
}

void tcu_wake_waiters(void)
{
	atomic_inc_return_release(&changes);
	wake_up_all(&waiters);
}
