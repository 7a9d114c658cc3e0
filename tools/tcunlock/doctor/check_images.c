// SPDX-License-Identifier: GPL-2.0-only
/* Each finished initramfs: a generator's configuration says only what was meant. */
#include <unistd.h>

#include "boot/generator.h"
#include "boot/partitions.h"
#include "change/copies.h"
#include "change/rebuild.h"
#include "checks.h"
#include "lib/tree.h"

/* packaging/boot/hold leaves it. */
#define NOT_HELD	"/run/tcunlock.not-held"

/* An older release copied all of the boot files there before each rebuild. */
#define BACKUP_FOLDER	"/var/lib/tcunlock-backup"

static void report_private(struct findings *findings, const char *paths)
{
	found(findings, PRIVATE_IMAGE, "%s was not checked, since only root may read it.", paths);
	fix_with(findings, "sudo tcunlock doctor");
}

static void report_unread(struct findings *findings, const struct kernel *kernel,
			  const struct image *image)
{
	if (image->error == -EACCES) {
		report_private(findings, image->path);
	} else if (image->error == -EBADMSG || image->error == -ENOEXEC) {
		found(findings, UNREAD_IMAGE, "%s is damaged, or of an unknown format.",
		      image->path);
		fix_with(findings, "%s", generator_rebuild_command(kernel));
	} else {
		found(findings, UNREAD_IMAGE, "%s was not checked: %s.", image->path,
		      image->error ? blob_strerror(image->error) :
				     "its drivers are in a squashed file system");
	}
}

static void report_fault(struct findings *findings, const struct scenario *scenario,
			 const struct kernel *kernel, const struct image *image)
{
	char *hint __free(text) = image_hint(kernel, image);
	enum image_fault fault = image_fault(image);

	found(findings, fault == IMAGE_LOADS_DRIVER ? DRIVER_FIRST : OLD_IMAGE, "%s %s.%s",
	      image->path, image_fault_texts[fault], hint);
	if (image_owner(kernel, image))
		fix_with(findings, "%s", image_is_due(scenario, kernel, image) ?
			 "sudo tcunlock setup" : generator_rebuild_command(kernel));
}

static void check_image(struct findings *findings, const struct scenario *scenario,
			const struct kernel *kernel, const struct image *image)
{
	bool is_next = kernel == system_next_kernel(scenario->system);
	bool is_due = image_is_due(scenario, kernel, image);

	char *no_room __free(text) = NULL;

	if (is_due && image_owner(kernel, image)) {
		no_room = rebuild_lacks_room(image);
		if (no_room) {
			found(findings, NO_ROOM, "%s Removing an old kernel may make room.",
			      no_room);
			note_unless(findings, is_next);
		}
		if (scenario->will_rebuild)
			return;
	}

	if (image->error || image_has(image, MARK_INNER_IMAGE))
		report_unread(findings, kernel, image);
	else if (is_due || (image_fault(image) && settings_enabled(scenario->settings)))
		report_fault(findings, scenario, kernel, image);
	else
		return;
	note_unless(findings, is_next);
}

static void check_rebuilds(struct findings *findings, const struct system *system)
{
	struct words commands __free(words) = {};
	struct words paths __free(words) = {};
	size_t i;

	copies_needed(&paths, &commands, system);
	for (i = 0; i < paths.count; i++) {
		found(findings, DAMAGED_IMAGE,
		      "%s is damaged or gone since a rebuild. Do not reboot before you have put the old one back. If you removed it yourself, remove its copy too.",
		      paths.word[i]);
		fix_with(findings, "%s", commands.word[i]);
	}
	if (tree_has(BACKUP_FOLDER))
		found(findings, OLD_BACKUP,
		      "An older tcunlock was interrupted in a rebuild, and left a copy of the boot files in %s. Rebuild your initramfs before you reboot. After a good boot, remove that folder.",
		      BACKUP_FOLDER);
}

/* With no generator, the kernel may well boot without one. */
static void report_missing(struct findings *findings, const struct kernel *kernel)
{
	found(findings, NO_IMAGE,
	      "No initramfs was found for Linux %s. If it has one that holds NVIDIA's driver, rebuild that once, after 'tcunlock enable'.",
	      kernel->release);
	fix_with(findings, "%s", generator_rebuild_command(kernel));
	note_unless(findings, kernel->module_path && kernel_owner(kernel));
}

static void check_unchecked(struct findings *findings, const struct unchecked *unchecked)
{
	char *unreadable __free(text) = words_join(&unchecked->unreadable, ", ");
	char *unmounted __free(text) = words_join(&unchecked->unmounted, ", ");

	if (*unreadable && geteuid())
		report_private(findings, unreadable);
	else if (*unreadable)
		found(findings, UNREAD_IMAGE,
		      "An initramfs may be in what could not be read: %s. If nothing boots such a file, add .bak to its name.",
		      unreadable);
	if (*unmounted)
		found(findings, UNREAD_IMAGE,
		      "An initramfs may be on a partition that is not mounted: %s.", unmounted);
	if (unchecked->spare.count)
		found(findings, SPARE_IMAGES,
		      "Rescue images, old copies and other systems' images are neither checked nor rebuilt. There are %zu here, such as %s.",
		      unchecked->spare.count, unchecked->spare.word[0]);
	if (has_hidden_copies())
		found(findings, HIDDEN_COPIES,
		      "Proxmox boots copies of the images in /boot, from partitions that are not mounted. Those copies were not checked.");
}

void check_images(struct findings *findings, const struct scenario *scenario)
{
	const struct system *system = scenario->system;
	const struct unchecked *unchecked = &system->unchecked;
	const struct kernel *kernel, *next = system_next_kernel(system);
	const struct image *image;

	check_rebuilds(findings, system);
	for_each_kernel(kernel, &system->kernels)
		for_each_image(image, kernel)
			if (kernel->supported)
				check_image(findings, scenario, kernel, image);
	if (next->supported && !next->image_count && !unchecked->unreadable.count &&
	    !unchecked->unmounted.count)
		report_missing(findings, next);
	check_unchecked(findings, unchecked);

	if (tree_has(NOT_HELD))
		found(findings, DRIVER_NOT_HELD,
		      "NVIDIA's driver loads in the initramfs, because '%s' on the kernel's command line leaves no other way to show a prompt.",
		      words_find(&system->modprobe.cmdline,
				 "@(video=*:off*|initcall_blacklist=*)") ?: "some word");
}
