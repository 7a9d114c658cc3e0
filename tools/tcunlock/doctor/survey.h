/* SPDX-License-Identifier: GPL-2.0-only */
/* Every card as it is now, and those that should be there. */
#ifndef SURVEY_H
#define SURVEY_H

#include "advice.h"
#include "boot/scenario.h"

struct seen_card {
	struct facts facts;
	struct advice advice;
	bool counted;			/* targeted, and not a virtual machine's */
};

struct survey {
	const struct system *system;
	struct seen_card *card;		/* one for each of its cards */
	struct words absent;		/* expected, but no supported card is there */
	enum plan plan;
	unsigned int supported;
	unsigned int counted;
	unsigned int good;		/* of the counted */
	unsigned int for_guests;	/* targeted, and not counted */
};

static inline struct seen_card *seen_card_at(const struct survey *survey, size_t index)
{
	return index < survey->system->cards.count ? &survey->card[index] : NULL;
}

#define for_each_seen_card(each, survey) \
	for (size_t s_ = 0; ((each) = seen_card_at(survey, s_)); s_++)

/* With doctor's @findings, the advice takes those into account. It points into both. */
void survey_take(struct survey *survey, const struct scenario *scenario,
		 const struct findings *findings);
void free_survey(struct survey *survey);

/* Whether there is a card to unlock, and every such card is there and at full rate. */
bool survey_is_good(const struct survey *survey);

/* One sentence. The caller frees it. */
char *survey_summary(const struct survey *survey);

/* What to do about one of the absent. */
const char *survey_how_to_forget(const struct survey *survey, const char *address);

/* How to keep the unlock, if all is good and later boots would not repeat it; or NULL. */
const char *survey_how_to_keep(const struct survey *survey);

#endif
