// SPDX-License-Identifier: GPL-2.0-only
#include "next_step.h"
#include "reasons.h"

#define NO_SEVERITY	(BLOCKER + 1)	/* so that only the flags count */

#define STAY_OFF \
	"None, since you have turned the unlock off. 'sudo tcunlock enable' turns it on."

struct question {
	const struct survey *survey;
	const struct findings *findings;
	struct next_step answer;
};

static bool answer(struct question *question, const char *text)
{
	question->answer.text = text;
	return text;
}

/* The first of @at_least that severity or with one of @flags, unless it holds up nothing. */
static bool answer_by_finding(struct question *question, enum severity at_least, unsigned int flags)
{
	const struct finding *finding;

	for_each_finding(finding, question->findings) {
		if ((finding->severity < at_least && !(finding->flags & flags)) ||
		    finding->flags & (LASTING | OWNERS_CHOICE | NEEDS_ROOT))
			continue;
		question->answer.command = *finding->fix ? finding->fix : NULL;
		return answer(question, finding->text);
	}
	return false;
}

static bool answer_by_card(struct question *question, const struct seen_card *seen)
{
	question->answer.address = seen->facts.card->address;
	if (seen->facts.state.exists)
		question->answer.why = seen->advice.explanation;
	return answer(question, seen->advice.next_step);
}

static bool spare_the_next_boot(struct question *question)
{
	return answer_by_finding(question, NO_SEVERITY, URGENT);
}

static bool tell_bad_news(struct question *question)
{
	const struct survey *survey = question->survey;
	const struct seen_card *seen;
	const char *address;

	for_each_seen_card(seen, survey)
		if (needs_power_off(&seen->facts) || seen->facts.choice == CHOICE_WRONG_RESULTS)
			return answer_by_card(question, seen);
	for_each_word(address, &survey->system->dead) {
		if (!words_has(&survey->absent, address))
			continue;
		question->answer.address = address;
		question->answer.why = "It needed a power-off, and has left the bus since.";
		return answer(question, DO_POWER_OFF);
	}
	return false;
}

static bool leave_it_off(struct question *question)
{
	return question->survey->plan == PLAN_DISABLED && answer(question, STAY_OFF);
}

static bool mend_what_stops_it(struct question *question)
{
	return answer_by_finding(question, BLOCKER, COMES_FIRST);
}

/* Until the owner has asked for every boot, 'try' makes the checks that matter to it. */
static bool mend_what_spoils_boots(struct question *question)
{
	const struct survey *survey = question->survey;
	bool did_not_load = is_armed(survey->plan) && !survey->system->module.loaded &&
			    !survey->system->plan_is_new;

	return (survey->plan == PLAN_EVERY_BOOT || did_not_load) &&
	       answer_by_finding(question, WARNING, 0);
}

static bool see_to_a_card(struct question *question)
{
	const struct seen_card *seen;

	for_each_seen_card(seen, question->survey)
		if (seen->advice.next_step && !seen->facts.left_out &&
		    (seen->counted || (seen->facts.supported && !question->survey->counted)))
			return answer_by_card(question, seen);
	return false;
}

static bool keep_it(struct question *question)
{
	return answer(question, survey_how_to_keep(question->survey) ?:
				"None. 'tcunlock-verify' measures the rate.");
}

/* The first that has an answer gives it, and the last always has one. */
static bool (* const steps[])(struct question *question) = {
	spare_the_next_boot, tell_bad_news, leave_it_off, mend_what_stops_it,
	mend_what_spoils_boots, see_to_a_card, keep_it,
};

struct next_step next_step_find(const struct survey *survey, const struct findings *findings)
{
	struct question question = { .survey = survey, .findings = findings };
	size_t i;

	for (i = 0; i < ARRAY_SIZE(steps) && !question.answer.text; i++)
		steps[i](&question);
	return question.answer;
}
