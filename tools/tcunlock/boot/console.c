// SPDX-License-Identifier: GPL-2.0-only
#include "console.h"
#include "host/kmodule.h"
#include "lib/tree.h"

/* screen_info.orig_video_isVGA, in the kernel's struct boot_params. */
#define BOOT_PARAMETERS		"/sys/kernel/boot_params/data"
#define BOOT_VIDEO_TYPE		0x0f

/* Unlike the framebuffer itself, this record of it outlasts a reset. */
static bool booted_without_screen(void)
{
	struct blob data;
	bool none = !tree_load(&data, BOOT_PARAMETERS, SZ_1M) && data.size > BOOT_VIDEO_TYPE &&
		    !data.data[BOOT_VIDEO_TYPE];

	blob_free(&data);
	return none;
}

/* The kernel calls some card boot_vga even on a machine that has only a serial console. */
static bool shows_console(const struct system *system, const struct pci_card *card)
{
	char *primary __free(text) = tree_line("/sys/bus/pci/devices/%s/boot_vga", card->address);

	return is_word(system_state(system, card)->reason, "keeps-console") ||
	       (is_word(primary, "1") && !booted_without_screen());
}

const struct pci_card *console_card(const struct scenario *scenario)
{
	const struct pci_card *card;

	for_each_card(card, &scenario->system->cards)
		if (scenario_targets(scenario, card) && shows_console(scenario->system, card))
			break;
	return card;
}

struct console_outlook console_foresee(const struct system *system, const struct kernel *kernel)
{
	char *parameters __free(text) = NULL;
	struct blob file;

	if (kernel->drm_path && !tree_load(&file, kernel->drm_path, KMODULE_LIMIT))
		parameters = kmodule_parameters(&file);
	return console_judge(&system->modprobe, kernel->drm_path, parameters);
}
