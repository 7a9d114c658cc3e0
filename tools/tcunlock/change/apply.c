// SPDX-License-Identifier: GPL-2.0-only
#include "apply.h"
#include "boot/awake.h"
#include "boot/partitions.h"
#include "lib/output.h"
#include "lock.h"
#include "news.h"
#include "rebuild.h"
#include "rules/settings_fault.h"

void apply_begin(struct system *system, bool check)
{
	lock_take();

	/* By itself, since news is no change to the next boot. */
	if (!check)
		news_remember();
	system_read(system);
	system_read_images(system);
	system->check = check;
	system->ledger_at_begin = ledger_text(&system->settings.ledger, system->settings.guard);
}

void apply_needs_ledger(const struct system *system)
{
	struct tcu_targets targets;

	if (system->settings.ledger.fault)
		die(LEDGER_PATH ": %s; see 'tcunlock doctor'", system->settings.ledger.fault);
	if (!settings_targets(&system->settings, &targets))
		die("targets=%s is not valid; see 'tcunlock doctor'", system->settings.targets);
}

void apply_choose(struct system *system, const char *targets, bool once, bool dry_run)
{
	if (targets)
		choice_set(&system->settings, targets);
	settings_enable(&system->settings, once, dry_run);
	if (awake_is_wanted(system))
		awake_choose(system);
}

void apply_note_change(struct system *system)
{
	system->changed = true;
	if (!system->check && settings_enabled(&system->settings))
		plan_set_new();
}

bool apply_ledger(struct system *system)
{
	const struct settings *settings = &system->settings;
	char *text __free(text) = ledger_text(&settings->ledger, settings->guard);

	if (!system->check && !settings_write_ledger(settings))
		return false;
	if (strcmp(text ?: "", system->ledger_at_begin ?: "") != 0)
		apply_note_change(system);
	return true;
}

/* In this order: after a crash in between, the list counts by its addresses, which are fresh. */
bool apply_write(struct system *system)
{
	bool is_new = !settings_are_written(&system->settings);

	if (is_new && !system->check) {
		if (!settings_write(&system->settings))
			return false;
		modprobe_free(&system->modprobe);
		modprobe_read(&system->modprobe);
	}
	if (is_new)
		apply_note_change(system);
	return apply_ledger(system);
}

bool apply_images(struct system *system, struct words *rebuilt)
{
	bool done = rebuild_images(system, rebuilt);

	if (rebuilt->count)
		apply_note_change(system);
	return done;
}

bool apply_ticket(struct system *system, bool wanted)
{
	if (system->guard.has_ticket == wanted)
		return true;
	if (!system->check && !guard_set_ticket(&system->guard, wanted))
		return false;
	system->guard.has_ticket = wanted;
	apply_note_change(system);
	return true;
}

/* The ticket comes last, or an older release in an image could use it, with its own settings. */
bool apply_settings(struct system *system, struct words *rebuilt)
{
	return apply_write(system) && apply_images(system, rebuilt) &&
	       apply_ticket(system, is_word(system->settings.guard, "once"));
}

bool apply_reset_guard(struct system *system)
{
	struct guard *guard = &system->guard;

	guard_look_closer(guard);
	if (!guard->marker && !guard_has_wake_marker(guard))
		return true;
	if (!system->check && !guard_clear_marker(guard))
		return false;
	free(guard->marker);
	guard->marker = NULL;
	apply_note_change(system);
	return true;
}

static char *describe_cards(const struct system *system)
{
	struct words wanted __free(words) = {};
	struct words others __free(words) = {};
	char *list __free(text) = NULL;
	const struct entry *entry;

	for_each_entry(entry, &system->settings.ledger)
		if (entry->present || entry->chosen)
			words_add_once(system_choice(system, entry->address) == CHOICE_WANTED ?
				       &wanted : &others, entry->address);
	if (!wanted.count && others.count)
		return xstrdup("no card that is here");
	if (!is_word(system->settings.targets, "all"))
		return wanted.count ? words_join(&wanted, ",") : xstrdup("no card");
	list = words_join(&others, ",");
	return xasprintf("each supported card%s%s", *list ? " but " : "", list);
}

static char *describe_settings(const struct system *system)
{
	char *cards __free(text) = describe_cards(system);
	const struct settings *settings = &system->settings;
	struct settings_fault fault __free(settings_fault) =
		settings_fault_find(settings, &system->modprobe);
	bool once = is_word(settings->guard, "once");
	enum plan plan = system_plan(system);

	if (!settings_enabled(settings))
		return xstrdup("Loading at boot is not enabled.");
	if (fault.text)
		return xstrdup("No boot will unlock a card until the settings are corrected.");
	if (plan == PLAN_TRIPPED)
		return xstrdup("Loading at boot is enabled, but the boot guard has tripped.");
	if (plan == PLAN_TRIAL_OVER)
		return xstrdup("Loading at boot was enabled for a single boot, and none is left.");
	return xasprintf("%s will %s %s.", once ? "The next boot, and no other," : "Every boot",
			 settings->dry_run ? "check, but not unlock," : "try to unlock", cards);
}

/* A boot obeys its kernel and its image, whatever the settings say. NULL if all agree. */
static char *describe_images(const struct system *system)
{
	const struct kernel *kernel, *next = system_next_kernel(system);
	const struct image *image;

	for_each_kernel(kernel, &system->kernels) {
		for_each_image(image, kernel) {
			bool is_damaged = kernel == next && image->error && image->error != -EACCES;

			if (is_damaged || (!system->check && image_is_due(system, kernel, image)))
				return xasprintf("%s %s", image->path,
						 image_fault_texts[image_fault(image)]);
		}
	}
	if (system->kernels.count && !next->module_path && settings_enabled(&system->settings))
		return xasprintf("the module is not built for Linux %s", next->release);
	return NULL;
}

/* On many systems, only root can read them. */
static const char *private_image(const struct system *system)
{
	const struct kernel *kernel;
	const struct image *image;

	for_each_kernel(kernel, &system->kernels)
		for_each_image(image, kernel)
			if (kernel->supported && image->error == -EACCES)
				return image->path;
	return NULL;
}

char *describe_next_boot(const struct system *system)
{
	char *settings __free(text) = describe_settings(system);
	char *images __free(text) = describe_images(system);
	const struct unchecked *unchecked = &system->unchecked;
	const char *unseen = private_image(system) ?: words_find(&unchecked->unreadable, "*") ?:
			     words_find(&unchecked->unmounted, "*") ?:
			     (has_hidden_copies() ? "the copy that Proxmox boots" : NULL);

	if (images)
		return xasprintf("Loading at boot is %s in the settings, but %s.",
				 settings_enabled(&system->settings) ? "on" : "off", images);
	if (unseen)
		return xasprintf("%s That is by the settings; %s was not checked.", settings,
				 unseen);
	return xstrdup(settings);
}
