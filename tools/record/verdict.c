// SPDX-License-Identifier: GPL-2.0-only
/*
 * Judges a card by its instruction rates.
 *
 * A verdict takes two things: a control that runs at its nominal rate, and a
 * ratio to that control of either a half or one. The ratio alone would call a
 * card without tensor cores full, since there every mode is equally slow.
 */
#include <math.h>

#include "verdict.h"

struct band {
	double low, high;
};

/* The control, over its nominal rate. Chips without tensor cores reach about 0.03. */
static const struct band control_band = { 0.85, 1.05 };
#define NO_TENSOR_CORES_BELOW	0.1

/* The other modes, over their full rate as the control implies it. */
static const struct band capped_band = { 0.45, 0.55 }, full_band = { 0.90, 1.10 };

const char *const verdict_names[VERDICT_COUNT] = {
	[VERDICT_FULL] = "full",
	[VERDICT_CAPPED] = "capped",
	[VERDICT_PARTIAL] = "partial",
	[VERDICT_INCONCLUSIVE] = "inconclusive",
	[VERDICT_FAILED] = "failed",
};

const struct cause no_tensor_cores = {
	"no-tensor-cores", "The control is as slow as on a chip without tensor cores (GTX 16)."
};

static const struct cause not_measured = {
	"not-measured", "It takes the FP16/FP16 control and a mode with FP32 accumulation."
}, unknown_architecture = {
	"unknown-architecture", "The nominal rate of this architecture is not known."
}, not_native = {
	"not-native", "This architecture has no such instruction."
}, disturbed = {
	"disturbed", "Too few launches ran undisturbed. Stop other work on the GPU and try again."
}, busy = {
	"busy", "The control is too slow and other programs are computing. Stop them and try again."
}, control_low = {
	"control-low", "The control is below its nominal rate: other work, or some other limit."
}, control_high = {
	"control-high", "The control is above its nominal rate, so the figures cannot be right."
}, controls_disagree = {
	"controls-disagree", "INT8 does not run at twice the rate of the FP16/FP16 control."
}, sms_disagree = {
	"sms-disagree", "The SMs do not all run at the same rate."
}, odd_ratio = {
	"odd-ratio", "A mode runs at neither half nor all of its full rate."
};

static bool within(const struct band *band, double value)
{
	return value >= band->low && value <= band->high;
}

static const struct cause *doubt_about_figure(const struct card_record *card, enum mode mode)
{
	const struct rate *rate = &card->rates[mode];

	if (!rate->is_present)
		return &not_measured;
	if (!(architecture_of(card->capability)->modes & BIT(mode)))
		return &not_native;
	if (isnan(rate->flop_per_sm_clock))
		return &disturbed;
	return rate->odd_sms ? &sms_disagree : NULL;
}

static const struct cause *doubt_about_control(const struct card_record *card)
{
	const struct architecture *architecture = architecture_of(card->capability);
	const struct cause *doubt = doubt_about_figure(card, MODE_CONTROL);
	double reached;

	if (doubt)
		return doubt;
	if (!architecture->nominal)
		return &unknown_architecture;

	reached = card->rates[MODE_CONTROL].flop_per_sm_clock / architecture->nominal;
	if (reached > control_band.high)
		return &control_high;
	if (reached >= control_band.low || architecture->needs_wgmma)
		return NULL;
	if (reached < NO_TENSOR_CORES_BELOW && card->capability == CAPABILITY(7, 5))
		return &no_tensor_cores;
	return card->conditions.readings[READING_COMPUTE_PROCESSES] > 0 ? &busy : &control_low;
}

static struct ruling judge_mode(const struct card_record *card, enum mode mode)
{
	double full = card->rates[MODE_CONTROL].flop_per_sm_clock * modes[mode].share;
	struct ruling ruling = {
		.verdict = VERDICT_INCONCLUSIVE,
		.cause = doubt_about_control(card) ?: doubt_about_figure(card, mode),
		.share_of_full = card->rates[mode].flop_per_sm_clock / full,
	};

	if (ruling.cause)
		return ruling;
	if (within(&full_band, ruling.share_of_full))
		ruling.verdict = VERDICT_FULL;
	else if (modes[mode].is_control)
		ruling.cause = &controls_disagree;
	else if (within(&capped_band, ruling.share_of_full))
		ruling.verdict = VERDICT_CAPPED;
	else
		ruling.cause = &odd_ratio;
	return ruling;
}

static struct ruling sum_up(const struct card_record *card, const struct ruling *rulings)
{
	struct ruling sum = { VERDICT_INCONCLUSIVE, rulings[MODE_CONTROL].cause, NAN };
	const struct cause *doubt = NULL;
	bool seen[VERDICT_COUNT] = {};
	enum mode mode;

	for_each_mode(mode) {
		if (!card->rates[mode].is_present || rulings[mode].cause == &not_native)
			continue;
		if (modes[mode].is_control) {
			sum.cause = sum.cause ?: rulings[mode].cause;
		} else {
			seen[rulings[mode].verdict] = true;
			doubt = doubt ?: rulings[mode].cause;
		}
	}

	if (sum.cause)
		return sum;
	if (seen[VERDICT_FULL] && seen[VERDICT_CAPPED])
		sum.verdict = VERDICT_PARTIAL;
	else if (doubt)
		sum.cause = doubt;
	else if (seen[VERDICT_FULL] || seen[VERDICT_CAPPED])
		sum.verdict = seen[VERDICT_FULL] ? VERDICT_FULL : VERDICT_CAPPED;
	else
		sum.cause = &not_measured;
	return sum;
}

/* Only full, capped and partial claim anything, on either side. */
static bool module_disagrees(const struct card_record *card, enum verdict measured)
{
	enum verdict said;

	for (said = VERDICT_FULL; said <= VERDICT_PARTIAL; said++)
		if (!strcmp(card->module_rate, verdict_names[said]))
			return measured <= VERDICT_PARTIAL && measured != said;
	return false;
}

struct judgement judge(const struct card_record *card)
{
	static const struct ruling failed = { VERDICT_FAILED, NULL, NAN };
	bool is_wrong = card_is_wrong(card);
	struct judgement judgement;
	enum mode mode;

	for_each_mode(mode)
		judgement.modes[mode] = is_wrong ? failed : judge_mode(card, mode);
	judgement.card = is_wrong ? failed : sum_up(card, judgement.modes);
	judgement.module_disagrees = module_disagrees(card, judgement.card.verdict);
	return judgement;
}

enum status worse_status(enum status a, enum status b)
{
	static const int precedence[] = {
		[STATUS_FULL] = 0,
		[STATUS_INCONCLUSIVE] = 1,
		[STATUS_CAPPED] = 2,
		[STATUS_POOR_BASELINE] = 3,
		[STATUS_CANNOT_RUN] = 4,
		[STATUS_WRONG] = 5,
	};

	return precedence[a] > precedence[b] ? a : b;
}

enum status record_status(const struct record *record)
{
	static const enum status statuses[VERDICT_COUNT] = {
		[VERDICT_FULL] = STATUS_FULL,
		[VERDICT_CAPPED] = STATUS_CAPPED,
		[VERDICT_PARTIAL] = STATUS_CAPPED,
		[VERDICT_INCONCLUSIVE] = STATUS_INCONCLUSIVE,
		[VERDICT_FAILED] = STATUS_WRONG,
	};
	enum status status = STATUS_FULL;
	int i;

	for (i = 0; i < record->count; i++) {
		const struct card_record *card = &record->cards[i];

		status = worse_status(status, statuses[judge(card).card.verdict]);
		if (card->soak.end == SOAK_SLOWDOWN)
			status = worse_status(status, STATUS_INCONCLUSIVE);
		if (*card->error || card->soak.end == SOAK_CUT_SHORT)
			status = worse_status(status, STATUS_CANNOT_RUN);
	}
	return status;
}
