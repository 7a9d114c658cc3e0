// SPDX-License-Identifier: GPL-2.0-only
/* The card that shows the console: whether a boot will leave it capped, or its screen dark. */
#include "boot/console.h"
#include "checks.h"

static const char * const gap_texts[CONSOLE_GAP_COUNT] = {
	[DRM_NOT_INSTALLED]  = "nvidia-drm, which would bring the picture back, is not installed",
	[DRM_TOO_OLD]	     = "nvidia-drm has no console; that needs driver 545 or later",
	[DRM_BARRED]	     = "keeps nvidia-drm from giving a console",
	[DRM_NOT_CONFIGURED] = "nvidia-drm gives a console only with modeset=1 and fbdev=1",
};

static char *explain_gap(const struct console_outlook *outlook, const struct kernel *kernel)
{
	char *rule __free(text) = outlook->cause ? rule_describe(outlook->cause) : NULL;

	if (outlook->gap == DRM_BARRED)
		return xasprintf("Until you remove it, %s %s.",
				 rule ?: "'nomodeset' on the kernel's command line",
				 gap_texts[outlook->gap]);
	return xasprintf("With Linux %s, %s.", kernel->release, gap_texts[outlook->gap]);
}

static void report_gap(struct findings *findings, const struct pci_card *card,
		       const struct kernel *kernel, const struct console_outlook *outlook)
{
	char *why __free(text) = explain_gap(outlook, kernel);

	if (!outlook->left_alone)
		found(findings, CONSOLE_GIVEN_UP,
		      "keep_console=0 lets the unlock end the console on %s. The screen is then dark until a desktop starts, through any prompt or rescue shell. %s",
		      card->address, why);
	else if (outlook->gap == DRM_NOT_CONFIGURED)
		found(findings, CONSOLE_LACKS_OPTIONS,
		      "%s stays capped: it shows the console, which an unlock would end. %s",
		      card->address, why);
	else
		found(findings, CONSOLE_WOULD_END,
		      "%s stays capped: it shows the console, which an unlock would end. %s If you can do without a text console, even for rescue, add the line 'options tcunlock keep_console=0' to %s instead.",
		      card->address, why, SETTINGS_PATH);

	about_card(findings, card->address);
	if (outlook->gap == DRM_NOT_CONFIGURED)
		fix_with(findings, "echo '" CONSOLE_OPTIONS "' | sudo tee " CONSOLE_OPTIONS_PATH,
			 words_find(&kernel->modules, NVIDIA_DRM));
}

void check_console(struct findings *findings, const struct scenario *scenario)
{
	const struct kernel *kernel = system_next_kernel(scenario->system);
	const struct pci_card *card = console_card(scenario);
	struct console_outlook outlook;

	if (!card || !kernel->supported || !words_find(&kernel->modules, NVIDIA_CORE))
		return;

	outlook = console_foresee(scenario->system, kernel);
	if (outlook.owner_decided && outlook.left_alone) {
		found(findings, CONSOLE_KEPT,
		      "%s stays capped: it shows the console, and you have set keep_console=1 in %s.",
		      card->address, rule_place(modprobe_last(&scenario->system->modprobe,
							      "tcunlock", "keep_console")));
		about_card(findings, card->address);
	} else if (outlook.gap) {
		report_gap(findings, card, kernel, &outlook);
	}
}
