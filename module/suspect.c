// SPDX-License-Identifier: GPL-2.0-only
/*
 * How much the boot guard's marker says of the cards at work.
 *
 * It is in flash, so the writes must not grow with the number of cards: one marker
 * stands for several. Only a machine that is still on trial is worth a write at every
 * step, to learn where it hung. An ordinary boot just sets the marker and clears it,
 * and names its last card only if that lags far behind.
 */
#include <linux/mutex.h>
#include <linux/string.h>
#include <linux/workqueue.h>

#include "guard.h"
#include "suspect.h"

/* Longer than a whole unlock. */
#define STRAGGLER_DELAY		(2 * HZ)

static DEFINE_MUTEX(suspect_lock);
static bool marker_names_several;
static char straggler[32];	/* the last of several, while we put off naming it */

static void name_straggler(struct work_struct *work)
{
	mutex_lock(&suspect_lock);
	if (*straggler) {
		tcu_guard_mark_card(straggler, TCU_STEP_NONE);
		marker_names_several = false;
	}
	mutex_unlock(&suspect_lock);
}

static DECLARE_DELAYED_WORK(straggler_work, name_straggler);

void tcu_suspect_set(const struct tcu_suspect *suspect, bool sparing)
{
	mutex_lock(&suspect_lock);
	*straggler = '\0';

	if (!suspect->address) {
		tcu_guard_clear();
		marker_names_several = false;
	} else if (suspect->one_of_several) {
		if (!marker_names_several)
			tcu_guard_mark_several(suspect->address);
		marker_names_several = true;
	} else if (sparing && marker_names_several) {
		strscpy(straggler, suspect->address, sizeof(straggler));
		queue_delayed_work(system_freezable_wq, &straggler_work, STRAGGLER_DELAY);
	} else {
		tcu_guard_mark_card(suspect->address, sparing ? TCU_STEP_NONE : suspect->step);
		marker_names_several = false;
	}
	mutex_unlock(&suspect_lock);
}

void tcu_suspect_exit(void)
{
	cancel_delayed_work_sync(&straggler_work);
}
