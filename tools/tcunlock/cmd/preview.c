// SPDX-License-Identifier: GPL-2.0-only
#include "boot/awake.h"
#include "doctor/checklist.h"
#include "preview.h"
#include "show_findings.h"
#include "steps.h"

#define NOT_INSTALLED	"tcunlock is not installed."

/* Of what hinders an unlock, only these are mended without a reboot. */
#define MENDED_AT_ONCE	"@(file-*|module-not-built|no-loader)"

static bool is_step(const struct finding *finding)
{
	return finding->severity > NOTE &&
	       !(finding->flags & (LASTING | OWNERS_CHOICE | NEEDS_ROOT | TRY_MENDS));
}

static bool any_card_sleeps(const struct system *system)
{
	const struct pci_card *card;

	for_each_card(card, &system->cards)
		if (card->model && sleeps_when_idle(system, card))
			break;
	return card;
}

/* Whether it is certain. Only root could see every desktop. */
static bool needs_reboot(const struct scenario *scenario, const struct findings *findings)
{
	const struct finding *finding;

	for_each_finding(finding, findings)
		if (finding->flags & HINDERS && !matches(finding->id, MENDED_AT_ONCE))
			return true;
	return scenario_families(scenario) & BIT(TCU_TURING) || any_card_sleeps(scenario->system);
}

static bool may_rebuild(const struct system *system)
{
	const struct image *image;

	for_each_image(image, system_next_kernel(system))
		if (image->error || image_fault(image))
			return true;
	return false;
}

static char *describe_try(const struct scenario *scenario, const struct findings *findings)
{
	struct words sentences __free(words) = {};

	words_add(&sentences, STEP_TRY " It takes a reboot %s.",
		  needs_reboot(scenario, findings) ? "here" : "if a desktop is using the card");
	if (findings_first(findings, TRY_MENDS, NULL))
		words_add(&sentences, "It gives nvidia-drm two options, to keep your console.");
	if (may_rebuild(scenario->system))
		words_add(&sentences, "An initramfs that holds NVIDIA's driver is rebuilt once.");
	if (any_card_sleeps(scenario->system))
		words_add(&sentences, "The GPU must stay awake to stay unlocked. " BATTERY_COST);
	return words_join(&sentences, " ");
}

static void find_steps(struct steps *steps, const struct scenario *scenario,
		       const struct findings *findings)
{
	char *last __free(text) = describe_try(scenario, findings);
	const struct finding *finding;

	for_each_finding(finding, findings)
		if (is_step(finding))
			step(steps, finding->text, finding->fix);
	step(steps, last, "sudo tcunlock try");
}

/* It adds the supported cards to @cards. Without one, the first finding says why. */
static char *find_verdict(struct words *cards, const struct system *system,
			  const struct findings *findings)
{
	char *list __free(text) = NULL;
	const struct pci_card *card;

	for_each_card(card, &system->cards)
		if (card->model)
			words_add(cards, "%s (%s)", card->name, card->address);
	if (!cards->count)
		return xasprintf("Nothing can be unlocked here. %s", finding_at(findings, 0)->text);
	list = words_join(cards, ", ");
	return xasprintf("This machine has a card that it can unlock: %s.", list);
}

static void print_preview(const char *verdict, const struct findings *findings,
			  const struct steps *steps)
{
	const struct finding *finding;

	say(NOT_INSTALLED " %s", verdict);
	if (!steps->texts.count)
		return;
	say("%s", "");
	for_each_finding(finding, findings)
		if (finding->flags & (LASTING | COSTS_LATER) && !matches(finding->id, "image-*"))
			finding_print(finding);
	say("That will take:");
	steps_print(steps);
	say("%s", "");
	say("tcunlock-verify, beside this program, shows the cap now, with no root or payload.");
}

/* With the keys of an installed tcunlock's answer. */
static void report_preview(const char *verdict, const struct findings *findings,
			   const struct steps *steps)
{
	bool has_steps = steps->texts.count;
	const char *command = has_steps ? steps->commands.word[0] : "";
	json_t *report = json_object();

	json_put(report, "now", json_text(NOT_INSTALLED));
	json_put(report, "next_boot", json_text("Loading at boot is not enabled."));
	json_put(report, "address", json_null());
	json_put(report, "explanation", json_text(verdict));
	json_put(report, "next_step", json_text(has_steps ? steps->texts.word[0] : verdict));
	json_put(report, "command", json_text(*command ? command : NULL));
	json_put(report, "next_steps", steps_json(steps));
	json_put(report, "findings", findings_json(findings, NOTE));
	json_report(report);
}

void preview_show(const struct system *system, bool json)
{
	struct findings findings __free(findings) = {};
	struct scenario scenario = scenario_of(system);
	struct words cards __free(words) = {};
	struct steps steps __free(steps) = {};
	char *verdict __free(text) = NULL;

	checklist_run(&findings, &scenario);
	verdict = find_verdict(&cards, system, &findings);
	if (cards.count)
		find_steps(&steps, &scenario, &findings);
	if (json)
		report_preview(verdict, &findings, &steps);
	else
		print_preview(verdict, &findings, &steps);
}
