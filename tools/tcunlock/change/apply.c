// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "apply.h"
#include "boot/awake.h"
#include "boot/partitions.h"
#include "host/roster.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "rebuild.h"
#include "rules/settings_fault.h"

/*
 * On a folder, so that there is no lock file to leave behind. A generator inherits it, so that
 * if we are killed, the next command does not judge an image that is still being written.
 */
static void lock(void)
{
	char *etc __free(text) = root_path("/etc");
	int fd = etc ? open(etc, O_RDONLY | O_DIRECTORY) : -1;

	if (fd < 0 || access(etc, W_OK))
		die("cannot change %s: %s%s", etc ?: "/etc", strerror(errno),
		    errno == EACCES ? " (run this as root)" : "");
	if (!flock(fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
		return;
	caution("waiting for another tcunlock command to finish");
	flock(fd, LOCK_EX);
}

void apply_begin(struct system *system, bool check)
{
	lock();
	system_read(system);
	system_read_images(system);
	system->check = check;
}

void apply_choose(struct system *system, const char *targets, bool once, bool dry_run)
{
	settings_enable(&system->settings, targets, once, dry_run);
	if (awake_is_wanted(system))
		awake_choose(system);
}

void apply_note_change(struct system *system)
{
	system->changed = true;
	if (!system->check && settings_enabled(&system->settings))
		plan_set_new();
}

/* Byte for byte: the text that we read has lost its carriage returns, and the file has not. */
static bool settings_are_written(const struct settings *settings)
{
	struct blob file;
	bool same;

	if (tree_load(&file, SETTINGS_PATH, SZ_1M))
		return !settings->text;
	same = settings->text && file.size == strlen(settings->text) &&
	       !memcmp(file.data, settings->text, file.size);
	blob_free(&file);
	return same;
}

static bool write_roster(struct system *system)
{
	struct words expected __free(words) = {};

	if (system->settings.guard)
		system_expected_cards(&expected, system);
	if (roster_is(&expected))
		return true;
	if (!system->check && !roster_write(&expected))
		return false;
	apply_note_change(system);
	return true;
}

bool apply_write(struct system *system)
{
	if (!settings_are_written(&system->settings)) {
		if (!system->check && !settings_write(&system->settings))
			return false;
		apply_note_change(system);
	}
	if (!system->check) {
		modprobe_free(&system->modprobe);
		modprobe_read(&system->modprobe);
	}
	return write_roster(system);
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

static char *describe_settings(const struct system *system)
{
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
			 settings->dry_run ? "check, but not unlock," : "try to unlock",
			 is_word(settings->targets, "all") ? "each supported card" :
							     settings->targets);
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
