// SPDX-License-Identifier: GPL-2.0-only
/* When the armed glitch strikes, and how long it lasts. */
#include "glitch.h"
#include "report.h"

#define BAD_READ	(BIT(GLITCH_ONES) | BIT(GLITCH_BADF))

bool glitch_dropped(const struct card *card, enum stage stage, u32 site)
{
	const struct glitch *glitch = &card->spec.glitch;

	return card->glitch.struck && glitch->kind == GLITCH_DROP && glitch->stage == stage &&
	       glitch->site == site;
}

static void survey(struct card *card, enum glitch_kind kind, u32 site)
{
	struct glitch_state *state = &card->glitch;

	for (unsigned int i = 0; i < state->offered_count; i++)
		if (state->offered[i].kind == kind && state->offered[i].site == site)
			return;
	if (state->offered_count == SURVEY_SITES) {
		violation(card, V_BACKDOOR, "a stage has more than %d sites", SURVEY_SITES);
		return;
	}
	state->offered[state->offered_count++] = (struct glitch){ .kind = kind, .site = site };
	log_event(card, "site %s:%s:%x", stage_names[state->stage], glitch_names[kind], site);
}

/* A register bus that has gone bad answers for all of BAR0. Other glitches stay at their site. */
static bool reaches(const struct glitch *glitch, u32 site)
{
	return site == glitch->site ||
	       (BIT(glitch->kind) & BAD_READ && site < CONFIG_SITES && glitch->site < CONFIG_SITES);
}

/* Called wherever the card could misbehave in this way; true if it does. */
bool glitch_strikes(struct card *card, enum glitch_kind kind, u32 site)
{
	const struct glitch *glitch = &card->spec.glitch;
	struct glitch_state *state = &card->glitch;
	bool armed = kind == glitch->kind;

	if (armed && state->active)
		return reaches(glitch, site);
	if (state->stage == STAGE_UNTOUCHED || state->stage == STAGE_DRIVER)
		return false;
	if (card->spec.survey)
		survey(card, kind, site);
	if (!armed || state->struck || state->stage != glitch->stage || site != glitch->site)
		return false;

	log_event(card, "glitch %s:%s:%x", stage_names[state->stage], glitch_names[kind], site);
	state->struck = true;
	state->active = glitch->lasting;
	return true;
}

/* Every access is a chance to vanish. True if the card is gone. */
bool glitch_vanishes(struct card *card, u32 site)
{
	if (glitch_strikes(card, GLITCH_VANISH, site))
		card->vanished = true;
	return card->vanished;
}

/* A read that gives the error value anyway is no chance for that glitch to begin. */
u64 glitch_read(struct card *card, u32 site, unsigned int width, u64 value)
{
	if (value != ones(width) && glitch_strikes(card, GLITCH_ONES, site))
		return ones(width);
	if (site < CONFIG_SITES && glitch_strikes(card, GLITCH_BADF, site))
		return READ_TIMED_OUT & ones(width);
	return value;
}

u32 glitch_misread(struct card *card, u32 site, u32 value)
{
	struct glitch_state *state = &card->glitch;

	for (unsigned int i = 0; i < card->spec.misread_count; i++) {
		const struct misread *misread = &card->spec.misreads[i];

		if (misread->stage == state->stage && misread->site == site &&
		    ++state->reads[i] >= misread->first) {
			state->misled = true;
			return misread->value;
		}
	}
	return value;
}

void glitch_end(struct card *card)
{
	if (card->glitch.active && card->spec.glitch.kind == GLITCH_VANISH)
		card->vanished = false;
	card->glitch.active = false;
}
