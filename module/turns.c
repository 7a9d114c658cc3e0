// SPDX-License-Identifier: GPL-2.0-only
/*
 * When each card may start.
 *
 * Cards prepare side by side, which only reads them. But what loses one card may
 * lose them all. So the first runs its firmware alone, unless the owner has enabled
 * every boot; and once a card needs a power-off, no other starts.
 */
#include "guard.h"
#include "settings.h"
#include "suspect.h"
#include "turns.h"
#include "unlock/wait.h"

static DEFINE_MUTEX(line_lock);
static LIST_HEAD(line);
static struct tcu_turn *alone;		/* the only one that has started, and must stay so */
static bool first_came_through;
static char lost_card[32];

static bool all_start_at_once(void)
{
	return tcu_settings.together && !tcu_guard_is_trial();
}

static const char *address_of(const struct tcu_turn *turn)
{
	return pci_name(turn->attempt.pdev);
}

/* While one card runs its firmware alone, the others only read theirs. */
static void update_suspect(void)
{
	bool only_alone = alone && alone->guarded && !tcu_gate_was_open(&alone->attempt);
	struct tcu_suspect suspect = { };
	const struct tcu_turn *turn;

	list_for_each_entry(turn, &line, node) {
		if (!turn->guarded || (only_alone && turn != alone))
			continue;
		if (suspect.address) {
			suspect.one_of_several = true;
			break;
		}
		suspect.address = address_of(turn);
		suspect.step = turn->step;
	}
	tcu_suspect_set(&suspect, all_start_at_once());
}

/* After any change to the line. Those that follow the first are let go in one piece. */
static void start_those_ready(void)
{
	bool freely = all_start_at_once() || first_came_through, place_is_kept = false;
	struct tcu_turn *turn;

	list_for_each_entry(turn, &line, node) {
		if (turn->stage == TCU_TURN_READY && !*lost_card &&
		    (freely || (!alone && !(place_is_kept && turn->keeps_place)))) {
			turn->stage = TCU_TURN_STARTED;
			alone = freely ? NULL : turn;
		}
		place_is_kept |= turn->keeps_place;
	}
	tcu_wake_waiters();
}

static int wait_to_start(struct tcu_turn *turn)
{
	int err = 0;

	turn->stage = TCU_TURN_READY;
	start_those_ready();
	while (!err && turn->stage == TCU_TURN_READY && !*lost_card)
		err = tcu_await_change(&line_lock, turn->attempt.claim.cancelled);
	return err;
}

/* A card is always inspected, so that one at full rate is shown as such. */
static int check_may_go_on(struct tcu_turn *turn, bool writes)
{
	bool killed = tcu_is_cancelled(turn->attempt.claim.cancelled);

	if (writes && !killed)
		killed = wait_to_start(turn);
	if (turn->stage == TCU_TURN_STARTED)
		return 0;

	turn->stage = TCU_TURN_PREPARING;
	if (*lost_card)
		return tcu_conclude(&turn->attempt.report, TCU_REASON_OTHER_CARD_LOST,
				    "%s needs a power-off, and the cause could cost this card too",
				    lost_card);
	if (killed)
		return tcu_conclude(&turn->attempt.report, TCU_REASON_INTERRUPTED,
				    "killed before the card's turn");
	return 0;
}

static int before_step(struct tcu_attempt *attempt, enum tcu_step step, bool writes)
{
	struct tcu_turn *turn = container_of(attempt, struct tcu_turn, attempt);
	int err = 0;

	mutex_lock(&line_lock);
	if (turn->stage != TCU_TURN_STARTED && step != TCU_STEP_INSPECT)
		err = check_may_go_on(turn, writes);
	if (!err && turn->guarded) {
		turn->step = step;
		update_suspect();
	}
	mutex_unlock(&line_lock);
	return err;
}

/* The cards behind it may have the memory that it needs, and must not wait for it in turn. */
static void stand_aside(struct tcu_attempt *attempt)
{
	mutex_lock(&line_lock);
	container_of(attempt, struct tcu_turn, attempt)->keeps_place = false;
	start_those_ready();
	mutex_unlock(&line_lock);
}

void tcu_turn_join(struct tcu_turn *turn)
{
	turn->attempt.before_step = before_step;
	turn->attempt.before_memory_wait = stand_aside;

	mutex_lock(&line_lock);
	list_add_tail(&turn->node, &line);
	mutex_unlock(&line_lock);
}

void tcu_turn_leave(struct tcu_turn *turn)
{
	const struct tcu_report *report = &turn->attempt.report;

	mutex_lock(&line_lock);
	list_del(&turn->node);
	if (alone == turn)
		alone = NULL;

	if (report->needs_power_off && !*lost_card)
		strscpy(lost_card, address_of(turn), sizeof(lost_card));
	first_came_through |= report->firmware_started;
	start_those_ready();

	if (turn->guarded && report->needs_power_off)
		tcu_guard_mark_lost(address_of(turn), report);
	if (turn->guarded)
		update_suspect();
	mutex_unlock(&line_lock);
}

void tcu_turns_start_over(void)
{
	mutex_lock(&line_lock);
	first_came_through = false;
	mutex_unlock(&line_lock);
}
