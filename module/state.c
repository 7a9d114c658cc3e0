// SPDX-License-Identifier: GPL-2.0-only
/* Each card's state: how an attempt's report changes it, and which reports are final. */
#include <linux/module.h>
#include <linux/slab.h>

#include "state.h"

static LIST_HEAD(states);
static DEFINE_MUTEX(states_lock);

static bool is_left_out(const struct tcu_report *report)
{
	return report->reason == TCU_REASON_NOT_TARGETED ||
	       report->reason == TCU_REASON_GUARD_TRIPPED ||
	       report->reason == TCU_REASON_GUARD_UNREADABLE ||
	       report->reason == TCU_REASON_TRIAL_OVER;
}

bool tcu_state_may_try(const struct tcu_state *state)
{
	const struct tcu_report *last = &state->report;

	/* Firmware that has failed is not started again. */
	if (last->firmware_started)
		return tcu_report_outcome(last) == TCU_OUTCOME_UNLOCKED;
	return !last->needs_power_off && !is_left_out(last);
}

bool tcu_state_record(struct tcu_state *state, const struct tcu_report *report)
{
	const struct tcu_report *last = &state->report;
	bool changed = report->reason != last->reason || report->firmware_started;
	enum tcu_outcome outcome = tcu_report_outcome(report);

	if (WARN_ON_ONCE(!tcu_state_may_try(state)))
		return false;

	/* Our own unlock, found again: the run that made it stays on show. */
	if (report->reason == TCU_REASON_FOUND_FULL && last->reason == TCU_REASON_CONFIRMED)
		return false;

	/* Each bind tries a skipped card again, but the owner needs telling once. */
	if (report->firmware_started || report->needs_power_off ||
	    (!is_left_out(report) && strcmp(report->detail, last->detail)))
		tcu_report_log(report, state->address);

	mutex_lock(&state->lock);
	state->report = *report;
	state->was_full |= outcome == TCU_OUTCOME_UNLOCKED || outcome == TCU_OUTCOME_ALREADY_FULL;
	state->has_run_firmware |= report->firmware_started;
	mutex_unlock(&state->lock);
	return changed;
}

static struct tcu_state *find_or_add_state(const char *address)
{
	struct tcu_state *state;

	list_for_each_entry(state, &states, node)
		if (!strcmp(state->address, address))
			return state;

	state = kzalloc(sizeof(*state), GFP_KERNEL);
	if (!state)
		return NULL;
	strscpy(state->address, address, sizeof(state->address));
	mutex_init(&state->lock);
	list_add_tail(&state->node, &states);
	return state;
}

struct tcu_state *tcu_state_attach(const char *address, const struct tcu_model *model)
{
	struct tcu_state *state;

	mutex_lock(&states_lock);
	state = find_or_add_state(address);
	mutex_unlock(&states_lock);
	if (!state)
		return NULL;

	/*
	 * Another model is another card. The same one may have lost power
	 * while it was away, so only a final report still holds for it.
	 */
	mutex_lock(&state->lock);
	if (state->model != model || tcu_state_may_try(state))
		memset(&state->report, 0, sizeof(state->report));
	if (state->model != model) {
		state->model = model;
		state->was_full = false;
		state->has_run_firmware = false;
	}
	mutex_unlock(&state->lock);
	return state;
}

/* A card that has left the bus has no folder in sysfs, and must not go unnoticed. */
static int show_cards_seen(char *buf, const struct kernel_param *param)
{
	struct tcu_state *state;
	int length = 0;

	mutex_lock(&states_lock);
	list_for_each_entry(state, &states, node) {
		mutex_lock(&state->lock);
		length += sysfs_emit_at(buf, length, "%s %s\n", state->address,
					tcu_outcome_names[tcu_report_outcome(&state->report)]);
		mutex_unlock(&state->lock);
	}
	mutex_unlock(&states_lock);
	return length;
}

static int refuse_value(const char *value, const struct kernel_param *param)
{
	return -EPERM;
}

static const struct kernel_param_ops cards_seen_ops = {
	.set = refuse_value,
	.get = show_cards_seen,
};

module_param_cb(cards_seen, &cards_seen_ops, NULL, 0444);
MODULE_PARM_DESC(cards_seen, "Not a setting: each card seen since the load, with its outcome");

void tcu_states_free(void)
{
	struct tcu_state *state, *next;

	mutex_lock(&states_lock);
	list_for_each_entry_safe(state, next, &states, node) {
		list_del(&state->node);
		kfree(state);
	}
	mutex_unlock(&states_lock);
}
