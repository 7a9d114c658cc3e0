// SPDX-License-Identifier: GPL-2.0-only
/* Warns of a poor baseline while another is still easy to take, and explains a missing one. */
#include "lib/alloc.h"
#include "lib/cleanup.h"
#include "record/baseline.h"
#include "record/state.h"
#include "record/verdict.h"
#include "remark.h"

#define MEASURE_AGAIN	"Measure again before you unlock: afterwards, that takes a power-off."
#define SAVE_IT		"To save one elsewhere, run 'tcunlock-verify --save FILE'."

char *remark_on_keeping(const struct card_record *card, bool is_kept, bool has_good)
{
	const char *flaw = baseline_flaw(card);

	if (!is_kept)
		return xstrdup("This run could not be kept as a baseline. " SAVE_IT);
	if (!flaw)
		return NULL;
	return xasprintf("This run is a poor baseline: %s. %s", flaw,
			 has_good ? "A good one from before is still kept." : MEASURE_AGAIN);
}

char *remark_on_no_baseline(const struct card_record *card)
{
	char *folders __free(text) = state_describe_folders();
	enum verdict verdict = judge(card).card.verdict;

	if (verdict == VERDICT_FAILED || !card->rates[MODE_CONTROL].is_present)
		return NULL;
	return xasprintf("No baseline: there is no capped run of this card in %s%s", folders,
			 verdict == VERDICT_INCONCLUSIVE ? ", and this run cannot be one." : "");
}

char *remark_on_job(const struct card_record *card, bool is_kept, bool lacks_comparison)
{
	char *folders __free(text) = state_describe_folders();
	enum verdict verdict = judge(card).card.verdict;
	const char *flaw = baseline_flaw(card);

	if (verdict == VERDICT_INCONCLUSIVE)
		return xstrdup("The job's result is not kept, since the card's rate is unknown.");
	if (!is_kept)
		return xstrdup("The job's result could not be kept. " SAVE_IT);
	if (verdict == VERDICT_CAPPED && flaw)
		return xasprintf("The job's result is kept, but is a poor baseline: %s.", flaw);
	if (!lacks_comparison)
		return NULL;
	if (verdict == VERDICT_CAPPED)
		return xstrdup("The job's result is kept. Run the same again after the unlock.");
	return xasprintf("The job's result is kept, but there is no capped run of '%s' %s %s",
			 card->job.label, "on this card in", folders);
}
