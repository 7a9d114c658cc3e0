// SPDX-License-Identifier: GPL-2.0-only
/* The card that shows the console: whether a boot will leave it capped, or its screen dark. */
#include "boot/console.h"
#include "checks.h"

#define CONFIGURE_CONSOLE \
	"echo 'options %s modeset=1 fbdev=1' | sudo tee /etc/modprobe.d/zz-nvidia-console.conf"
#define FIND_RULES	"grep -rsE '%s' /etc/modprobe.d /lib/modprobe.d /proc/cmdline"

static const char * const gap_texts[CONSOLE_GAP_COUNT] = {
	[DRM_NOT_INSTALLED]  = "nvidia-drm, which would bring the picture back, is not installed",
	[DRM_TOO_OLD]	     = "this nvidia-drm has no console; that needs driver 545 or later",
	[DRM_BARRED]	     = "nomodeset or a blacklist keeps nvidia-drm from giving a console",
	[DRM_NOT_CONFIGURED] = "nvidia-drm gives a console only with modeset=1 and fbdev=1",
};

static void fix_gap(struct findings *findings, const struct kernel *kernel, enum console_gap gap)
{
	const char *module = words_find(&kernel->modules, NVIDIA_DRM) ?: "nvidia_drm";

	if (gap == DRM_NOT_CONFIGURED)
		fix_with(findings, CONFIGURE_CONSOLE, module);
	else if (gap == DRM_BARRED)
		fix_with(findings, FIND_RULES "   # remove it there",
			 "nomodeset|(blacklist|install|alias).*nvidia");
	else
		fix_with(findings, "sudo modinfo -F version %s   # then install 545 or later",
			 module);
}

void check_console(struct findings *findings, struct system *system)
{
	const struct kernel *kernel = system_next_kernel(system);
	const struct pci_card *card = console_card(system);
	struct console_outlook outlook;

	if (!card || !kernel->supported || !words_find(&kernel->modules, NVIDIA_CORE))
		return;

	outlook = console_foresee(system, kernel);
	if (outlook.owner_decided && outlook.left_alone) {
		found(findings, NOTE, "dark-console",
		      "%s stays capped: it shows the console, and you have set keep_console=1.",
		      card->address);
		fix_with(findings, FIND_RULES, "keep.console");
	} else if (outlook.left_alone) {
		found(findings, WARNING, "dark-console",
		      "%s stays capped: it shows the console, which an unlock would end. With Linux %s, %s. If you can do without a text console, even for rescue, add the line 'options tcunlock keep_console=0' to %s instead.",
		      card->address, kernel->release, gap_texts[outlook.gap], SETTINGS_PATH);
		fix_gap(findings, kernel, outlook.gap);
	} else if (outlook.gap) {
		found(findings, NOTE, "dark-console",
		      "keep_console=0 lets the unlock end the console on %s. The screen is then dark until a desktop starts, through any prompt or rescue shell. With Linux %s, %s.",
		      card->address, kernel->release, gap_texts[outlook.gap]);
		fix_gap(findings, kernel, outlook.gap);
	}
}
