// SPDX-License-Identifier: GPL-2.0-only
/* Leads from a capped card to a trial of the unlock, and from a trial to keeping it. */
#include <stdio.h>
#include <unistd.h>

#include "advice.h"
#include "lib/atomic.h"
#include "lib/output.h"
#include "lib/run.h"
#include "lib/shell.h"
#include "lib/tree.h"
#include "measure/measure.h"
#include "record/verdict.h"
#include "rules/choice.h"
#include "rules/settings_fault.h"

#define TRY	"To see what the unlock gains, run 'sudo tcunlock try'."
#define KEEP	"This unlock ends with this boot. To have it at every boot, " \
		"run 'sudo tcunlock enable'."
#define ASK	"The unlock is meant to be on, but a card is capped. To see why, run 'tcunlock'."

/* RTX 20, 30 and 40. An RTX 50 is capped too, but the module cannot help it. */
static bool can_be_unlocked(const struct card_record *card)
{
	return card->capability == CAPABILITY(7, 5) || card->capability == CAPABILITY(8, 6) ||
	       card->capability == CAPABILITY(8, 9);
}

/* Whether `tcunlock enable` has asked for this card to be unlocked at every boot. */
static bool is_enabled_for_good(const char *address)
{
	struct settings_fault fault __free(settings_fault) = {};
	struct settings settings;
	struct modprobe config;
	bool is_enabled;

	if (!tree_has(SETTINGS_PATH))
		return false;

	settings_try_read(&settings);
	modprobe_read(&config);
	fault = settings_fault_find(&settings, &config);
	is_enabled = !fault.text && settings_enabled(&settings) && !settings.dry_run &&
		     !is_word(settings.guard, "once") &&
		     choice_of(&settings, &config, address) == CHOICE_WANTED;
	modprobe_free(&config);
	settings_free(&settings);
	return is_enabled;
}

static const char *advice_for(const struct card_record *card)
{
	char *outcome __free(text) = NULL;
	enum verdict verdict = judge(card).card.verdict;
	char address[ADDRESS_SIZE];
	bool is_enabled;

	/* A card that has not come through its soak is no reason to go further. */
	if (!can_be_unlocked(card) || *card->error || card->soak.end > SOAK_PASSED)
		return NULL;

	outcome = tree_line(MODULE_FOLDER "outcome", address_format(&card->address, address));
	is_enabled = is_enabled_for_good(address);
	if (verdict == VERDICT_FULL)
		return is_word(outcome, "unlocked") && !is_enabled ? KEEP : NULL;
	if (verdict != VERDICT_CAPPED)
		return NULL;
	return is_enabled || matches(outcome, "@(unlocked|failed|needs-power-off)") ? ASK : TRY;
}

/* As in the source's build/, where the tool lies beside us and sudo would not find it. */
static void point_to_tool(void)
{
	char *self __free(text) = realpath("/proc/self/exe", NULL);
	char *folder __free(text) = parent_of(self ?: "/");
	char *tool __free(text) = xasprintf("%s/tcunlock", folder);
	char *command __free(text) = shell_quote(tool);

	if (access(tool, X_OK))
		say("The unlock itself takes the program tcunlock, which is not installed.");
	else
		say("To see what the unlock needs on this machine, run: %s", command);
}

void print_advice(const struct record *record)
{
	struct words lines __free(words) = {};
	const char *line;
	int i;

	/* `tcunlock try` sets this, and gives its own. */
	if (getenv("TCUNLOCK_NO_ADVICE") || tree_has(WSL_DEVICE))
		return;
	for (i = 0; i < record->count; i++) {
		line = advice_for(&record->cards[i]);
		if (line)
			words_add_once(&lines, line);
	}
	if (!lines.count)
		return;
	putchar('\n');
	if (!has_program("tcunlock"))
		return point_to_tool();
	for_each_word(line, &lines)
		say("%s", line);
}
