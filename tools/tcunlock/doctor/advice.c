// SPDX-License-Identifier: GPL-2.0-only
#include "advice.h"
#include "lib/words.h"
#include "reasons.h"
#include "rules/guests.h"

#define DO_SPARE_CARD	"To keep the module off it, name its address to 'tcunlock disable'."
#define DO_NOTHING \
	"None: you have turned its unlock off. To turn it on, name it to 'sudo tcunlock enable --add'."
#define DO_UNDO_TUNING \
	"It gave wrong results at full rate, so no boot unlocks it. Undo any undervolt or overclock, and then name it to 'sudo tcunlock try'."
#define DO_STOP_USING	"It gave wrong results at this rate. Do not use it. " DO_POWER_OFF
#define DO_TRY_AGAIN \
	"Its last unlock failed; please " DO_REPORT " To try it once more, run 'sudo tcunlock try'."
#define DO_KEEP_AWAKE \
	"You chose --save-battery. For an unlock that lasts, run 'sudo tcunlock enable --keep-awake', and reboot."
#define DO_ASK_AS_ROOT	"Run 'sudo tcunlock doctor', which can see more than this command could."
#define DO_READ_JOURNAL \
	"'journalctl -b -u tcunlock.service' may show why this boot left it capped. " DO_TRY
#define OR_BEFORE_VFIO	"Ampere and Ada can also be unlocked here, if you name them to 'tcunlock enable'."
#define HOW_IT_IS_LOST \
	"A reset undoes the unlock, as do hibernation and, without 'enable --keep-awake', a laptop's power saving."

static bool rate_is(const struct facts *facts, enum tcu_rate rate)
{
	return is_word(facts->state.rate, tcu_rate_names[rate]);
}

static bool outcome_is(const struct facts *facts, enum tcu_outcome outcome)
{
	return is_word(facts->state.outcome, tcu_outcome_names[outcome]);
}

bool was_full(const struct facts *facts)
{
	return outcome_is(facts, TCU_OUTCOME_UNLOCKED) ||
	       outcome_is(facts, TCU_OUTCOME_ALREADY_FULL);
}

bool needs_power_off(const struct facts *facts)
{
	return outcome_is(facts, TCU_OUTCOME_NEEDS_POWER_OFF);
}

bool is_slowed(const struct facts *facts)
{
	return rate_is(facts, TCU_RATE_CAPPED) || rate_is(facts, TCU_RATE_PARTIAL);
}

const char *on_record(const struct facts *facts, const char *key)
{
	return facts->entry ? entry_get(facts->entry, key) : NULL;
}

bool last_attempt_failed(const struct facts *facts)
{
	return on_record(facts, "failed") && !on_record(facts, "unlocked_since") &&
	       !was_full(facts);
}

const char *rate_of(const struct facts *facts)
{
	if (!facts->supported)
		return NULL;
	return facts->state.rate ?: tcu_rate_names[TCU_RATE_UNKNOWN];
}

const char *profile_of(const struct facts *facts)
{
	const struct tcu_model *model = facts->card->model;

	return model ? tcu_family_names[tcu_model_family(model)] : facts->state.profile;
}

bool is_for_guest(const struct facts *facts)
{
	return matches(facts->card->driver, GUEST_DRIVERS) || facts->choice == CHOICE_FOR_GUEST;
}

static bool is_passed_through(const struct facts *facts)
{
	return is_word(facts->card->driver, "vfio-pci");
}

bool is_good(const struct facts *facts)
{
	return rate_is(facts, TCU_RATE_FULL) && !needs_power_off(facts) &&
	       facts->choice != CHOICE_WRONG_RESULTS;
}

static const char *why_no_state(const struct facts *facts)
{
	if (!facts->supported)
		return "This is not a GeForce RTX 20, 30 or 40 card that tcunlock knows.";
	if (facts->from_dump)
		return "A PCI dump shows neither the rate nor what the module did.";
	if (!facts->module_loaded)
		return "The tcunlock module is not loaded, and only it can read the rate.";
	return "The tcunlock module is loaded but has no record of this card.";
}

/* For a boot that should have unlocked the card. An obstacle that is known takes its place. */
static const char *find_cause(const struct facts *facts)
{
	return facts->root_sees_more ? DO_ASK_AS_ROOT : DO_READ_JOURNAL;
}

static const char *step_without_state(const struct facts *facts)
{
	if (!facts->supported)
		return NULL;
	if (facts->from_dump)
		return "Run 'tcunlock status' on the machine that has the card.";
	if (facts->module_loaded)
		return "Check that the module and this tool are of the same release.";
	if (facts->choice == CHOICE_WRONG_RESULTS)
		return DO_UNDO_TUNING;
	if (is_for_guest(facts))
		return "It is set aside for a virtual machine. " DO_IN_GUEST;
	if (facts->left_out)
		return DO_NOTHING;
	if (!facts->files_installed)
		return DO_IMPORT;
	if (facts->guard_tripped)
		return reason_texts[TCU_REASON_GUARD_TRIPPED].next_step;
	if (facts->plan == PLAN_DRY_RUN && facts->plan_is_new)
		return "Reboot for the dry run that you asked for, and look again.";
	if (is_armed(facts->plan) && !facts->plan_is_new)
		return find_cause(facts);
	return last_attempt_failed(facts) ? DO_TRY_AGAIN : DO_TRY;
}

static char *explain_attempt(const struct facts *facts, enum tcu_reason reason)
{
	const char *keyword = facts->state.reason, *driver = facts->card->driver;

	if (!keyword)
		return xstrdup("The module's reason could not be read.");
	if (reason == TCU_REASON_COUNT)
		return xasprintf("The module's reason is '%s', which this tool is too old to know.",
				 keyword);
	if (reason == TCU_REASON_DRIVER_BOUND && driver)
		return xasprintf("The driver %s had the card before tcunlock was loaded.", driver);
	return xstrdup(reason_texts[reason].explanation);
}

/* The attempt is history. This is what has to be added about the present. */
static const char *explain_present(const struct facts *facts)
{
	/* One that failed at a wake keeps the driver that it had. */
	if (needs_power_off(facts))
		return facts->card->driver ?
		       " Firmware may still be running on it, and its driver still has it." :
		       " Firmware may still be running on it, so drivers are kept away from it.";
	if (rate_is(facts, TCU_RATE_FULL))
		return was_full(facts) ? "" : " It is at full rate now all the same.";
	if (outcome_is(facts, TCU_OUTCOME_FAILED))
		return " The card is usable, but was not unlocked.";
	if (is_slowed(facts))
		return was_full(facts) ? " It is not at full rate any more." : "";
	if (rate_is(facts, TCU_RATE_ASLEEP))
		return " It is powered down now, so its rate was not read.";
	if (is_passed_through(facts))
		return was_full(facts) ?
		       " But vfio-pci may have powered it off since, which undoes the unlock." :
		       " Its rate cannot be read while vfio-pci holds it.";
	return " Its present rate is not known.";
}

static const char *step_after_success(const struct facts *facts)
{
	if (is_slowed(facts) && facts->saves_battery)
		return DO_KEEP_AWAKE;
	if (is_slowed(facts))
		return "Run 'sudo tcunlock try' to unlock it again. " HOW_IT_IS_LOST;
	if (rate_is(facts, TCU_RATE_ASLEEP))
		return "Look again while the card is in use: if it lost power, it lost the unlock.";
	if (is_passed_through(facts))
		return "Run 'tcunlock status' inside the guest that gets the card.";
	return "Look again in a moment. If the rate stays unknown, " DO_REPORT;
}

static bool lacked_file(enum tcu_reason reason)
{
	return reason == TCU_REASON_PAYLOAD_MISSING || reason == TCU_REASON_FIRMWARE_MISSING ||
	       reason == TCU_REASON_PAYLOAD_WRONG;
}

/* The module's reason is as old as its attempt, and the owner may have acted on it since. */
static const char *step_by_now(const struct facts *facts, enum tcu_reason reason)
{
	if (reason == TCU_REASON_DRIVER_BOUND && is_for_guest(facts))
		return DO_IN_GUEST " " OR_BEFORE_VFIO;
	if (reason == TCU_REASON_NOT_TARGETED && facts->choice == CHOICE_FOR_GUEST)
		return "It is set aside for a virtual machine. " DO_IN_GUEST;
	if (reason == TCU_REASON_TRIAL_OVER && last_attempt_failed(facts))
		return DO_TRY_AGAIN;
	if (reason == TCU_REASON_TRIAL_OVER && facts->only_checks)
		return DO_TRY;
	if (reason == TCU_REASON_TRIAL_OVER && is_armed(facts->plan))
		return "The next boot is armed. To unlock it before that, run 'sudo tcunlock try'.";
	if (reason == TCU_REASON_GUARD_TRIPPED && !facts->guard_tripped && facts->plan_is_new)
		return "The guard has been reset. " DO_TRY;
	if (reason == TCU_REASON_KEEPS_CONSOLE && !facts->obstacle && facts->plan != PLAN_NONE)
		return "The console will come back now. " DO_TRY;
	if (lacked_file(reason) && facts->files_installed)
		return "The files are installed now. " DO_TRY;
	if (reason == TCU_REASON_DRIVER_BOUND && facts->plan == PLAN_EVERY_BOOT &&
	    !facts->plan_is_new)
		return find_cause(facts);
	return NULL;
}

static const char *next_step(const struct facts *facts, enum tcu_reason reason)
{
	if (needs_power_off(facts))
		return DO_POWER_OFF " " DO_SPARE_CARD " Please first " DO_REPORT;
	if (facts->choice == CHOICE_WRONG_RESULTS)
		return rate_is(facts, TCU_RATE_FULL) ? DO_STOP_USING : DO_UNDO_TUNING;
	if (rate_is(facts, TCU_RATE_FULL))
		return NULL;
	if (facts->left_out)
		return DO_NOTHING;
	if (was_full(facts))
		return step_after_success(facts);
	if (reason == TCU_REASON_COUNT)
		return "Read 'dmesg | grep tcunlock', and update this tool.";
	return step_by_now(facts, reason) ?: reason_texts[reason].next_step;
}

static const char *describe_outcome(const struct facts *facts)
{
	if (was_full(facts) && is_slowed(facts))
		return outcome_is(facts, TCU_OUTCOME_UNLOCKED) ?
		       "unlocked, lost since" : "already full, lost since";
	if (was_full(facts) && is_passed_through(facts))
		return "not known while vfio-pci holds it";
	return facts->state.outcome;
}

/* Nobody is sent to a try that would refuse, or to doctor for what we know already. */
static char *unless_in_vain(const struct facts *facts, const char *step)
{
	const struct finding *obstacle = facts->obstacle;

	if (!obstacle || !matches(step, "*tcunlock @(try|doctor)*") ||
	    facts->choice != CHOICE_WANTED ||
	    (obstacle->flags & TRY_MENDS && strstr(step, "tcunlock try")))
		return step ? xstrdup(step) : NULL;
	return xasprintf("%s%s%s", obstacle->text, *obstacle->fix ? " Run: " : "", obstacle->fix);
}

struct advice advise(const struct facts *facts)
{
	enum tcu_reason reason = reason_find(facts->state.reason);
	struct advice advice = {};
	char *attempt;

	if (!facts->state.exists) {
		advice.explanation = xstrdup(why_no_state(facts));
		advice.next_step = unless_in_vain(facts, step_without_state(facts));
		return advice;
	}

	advice.lost = was_full(facts) && is_slowed(facts);
	advice.outcome = describe_outcome(facts);
	attempt = explain_attempt(facts, reason);
	advice.explanation = xasprintf("%s%s", attempt, explain_present(facts));
	advice.next_step = unless_in_vain(facts, next_step(facts, reason));
	free(attempt);
	return advice;
}
