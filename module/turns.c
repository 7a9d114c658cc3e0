// SPDX-License-Identifier: GPL-2.0-only
/*
 * When each card may start, and whom the boot guard's marker names meanwhile.
 *
 * Cards prepare side by side, which only reads them. But what loses one card may
 * lose them all. So the first runs its firmware alone, unless the owner has enabled
 * every boot; and once a card needs a power-off, no other starts.
 */
#include "guard.h"
#include "settings.h"
#include "turns.h"
#include "unlock/wait.h"

static DEFINE_MUTEX(line_lock);
static LIST_HEAD(line);
static struct tcu_turn *alone;		/* the only one that has started, and must stay so */
static bool first_came_through;
static char lost_card[32];
static enum { NAMES_NONE, NAMES_ONE, NAMES_SEVERAL } marker;

static bool all_start_at_once(void)
{
	return tcu_settings.together && !tcu_guard_is_trial();
}

static const char *address_of(const struct tcu_turn *turn)
{
	return pci_name(turn->attempt.pdev);
}

/*
 * Returns false if there ought to be a marker and is none. It is in flash, so one marker
 * stands for all the cards in line. Only a machine that is still on trial is worth a
 * write at every step of a card that works alone, to learn where it hung.
 */
static bool update_marker(void)
{
	const struct tcu_turn *turn, *first = NULL;
	bool several = false;

	list_for_each_entry(turn, &line, node) {
		if (turn->guarded && (!alone || !alone->guarded || turn == alone)) {
			several = first;
			first = first ?: turn;
		}
	}
	if (!first) {
		marker = NAMES_NONE;
		tcu_guard_clear();
		return true;
	}
	if (marker == NAMES_SEVERAL && (several || all_start_at_once()))
		return true;
	if (!tcu_guard_mark(address_of(first),
			    several || all_start_at_once() ? TCU_STEP_NONE : first->step, several))
		return false;
	marker = several ? NAMES_SEVERAL : NAMES_ONE;
	return true;
}

/* At load, the card with the lowest address goes first, unless it has to wait for memory. */
static bool keeps_place(const struct tcu_turn *turn)
{
	return turn->attempt.occasion == TCU_AT_LOAD && !READ_ONCE(turn->attempt.claim.was_short);
}

/* Those that follow the first are let go in one piece. */
static void start_those_ready(void)
{
	bool freely = all_start_at_once() || first_came_through, place_is_kept = false;
	struct tcu_turn *turn;

	list_for_each_entry(turn, &line, node) {
		if (turn->stage == TCU_TURN_READY && !*lost_card &&
		    (freely || (!alone && !(place_is_kept && keeps_place(turn))))) {
			turn->stage = TCU_TURN_STARTED;
			alone = freely ? NULL : turn;
			tcu_wake_waiters();
		}
		place_is_kept |= keeps_place(turn);
	}
}

/* Returns false if killed. */
static bool wait_to_start(struct tcu_turn *turn)
{
	int seen;

	turn->stage = TCU_TURN_READY;
	do {
		seen = tcu_changes();
		start_those_ready();
		if (turn->stage == TCU_TURN_STARTED || *lost_card)
			return true;
	} while (!tcu_await_change(&line_lock, seen, turn->attempt.claim.cancelled));
	return false;
}

/* A card is always inspected, so that one at full rate is shown as such. */
static int check_may_go_on(struct tcu_turn *turn, bool writes)
{
	bool killed = tcu_is_cancelled(turn->attempt.claim.cancelled);

	if (writes && !killed)
		killed = !wait_to_start(turn);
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
	if (!err && turn->guarded && (step == TCU_STEP_FWSEC || attempt->report.firmware_started)) {
		turn->step = step;
		if (!update_marker() && step == TCU_STEP_FWSEC)
			err = tcu_guard_blame_store(&attempt->report);
	}
	mutex_unlock(&line_lock);
	return err;
}

void tcu_turn_join(struct tcu_turn *turn)
{
	turn->attempt.before_step = before_step;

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
	tcu_wake_waiters();

	/* After a wake, sleep.c does this. */
	if (report->needs_power_off && turn->attempt.occasion != TCU_AT_RESUME)
		tcu_guard_mark_lost(address_of(turn), report);
	if (turn->guarded && marker != NAMES_NONE)
		update_marker();
	mutex_unlock(&line_lock);
}

void tcu_turns_start_over(void)
{
	mutex_lock(&line_lock);
	first_came_through = false;
	mutex_unlock(&line_lock);
}
