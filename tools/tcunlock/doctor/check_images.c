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
#define OLD_BACKUP	"/var/lib/tcunlock-backup"

static void report_unreadable(struct findings *findings, const struct kernel *kernel,
			      const struct image *image)
{
	bool damaged = image->error == -EBADMSG || image->error == -ENOEXEC;

	found(findings, WARNING, "image-unreadable", "%s was not checked: %s.", image->path,
	      damaged ? "it is damaged, or of an unknown format" : blob_strerror(image->error));
	fix_with(findings, "%s", image->error == -EACCES ? "sudo tcunlock doctor" :
							   generator_rebuild_command(kernel));
}

static void report_due(struct findings *findings, const struct system *system,
		       const struct kernel *kernel, const struct image *image)
{
	char *no_room __free(text) = rebuild_lacks_room(image);
	char *hint __free(text) = image_hint(kernel, image);
	const struct owner *owner = image_owner(kernel, image);
	enum image_fault fault = image_fault(image);

	if (owner && no_room) {
		found(findings, BLOCKER, "no-room", "%s Removing an old kernel may make room.",
		      no_room);
		fix_with(findings, "df -h");
	}
	if (owner && system->check)
		return;		/* the command would have rebuilt it */

	found(findings, WARNING, fault == IMAGE_LOADS_DRIVER ? "driver-first" : "image-stale",
	      "%s %s.%s", image->path, image_fault_texts[fault], hint);
	fix_with(findings, "sudo tcunlock setup%s", owner ? "" : "   # after that");
}

static void check_image(struct findings *findings, const struct system *system,
			const struct kernel *kernel, const struct image *image)
{
	if (image->error) {
		report_unreadable(findings, kernel, image);
	} else if (image_is_due(system, kernel, image)) {
		report_due(findings, system, kernel, image);
	} else if (image_fault(image) && settings_enabled(&system->settings)) {
		found(findings, NOTE, "driver-first",
		      "%s %s. We expect the next boot to start Linux %s instead.", image->path,
		      image_fault_texts[image_fault(image)], system_next_kernel(system)->release);
		fix_with(findings, "%s", generator_rebuild_command(kernel));
	} else if (image_has(image, MARK_INNER_IMAGE)) {
		found(findings, WARNING, "image-unreadable",
		      "%s was not checked: its drivers are in a squashed file system.",
		      image->path);
		fix_with(findings, "sudo lsinitrd | grep -E 'nvidia|tcunlock'");
	}
}

static void check_rebuilds(struct findings *findings, const struct system *system)
{
	struct words commands __free(words) = {};
	struct words paths __free(words) = {};
	size_t i;

	copies_needed(&paths, &commands, system);
	for (i = 0; i < paths.count; i++) {
		found(findings, BLOCKER, "rebuild-unfinished",
		      "%s is damaged or gone since a rebuild. Do not reboot before you have put the old one back. If you removed it yourself, remove its copy too.",
		      paths.word[i]);
		fix_with(findings, "%s", commands.word[i]);
	}
	if (tree_has(OLD_BACKUP)) {
		found(findings, WARNING, "rebuild-unfinished",
		      "An older tcunlock was interrupted in a rebuild, and left a copy of the boot files in %s. Rebuild before you reboot. Remove that folder yourself, after a good boot.",
		      OLD_BACKUP);
		fix_with(findings, "%s", generator_rebuild_command(system_next_kernel(system)));
	}
}

static void report_missing(struct findings *findings, const struct kernel *kernel)
{
	/* With no generator, the kernel may well boot without one. */
	found(findings, kernel->module_path && kernel_owner(kernel) ? WARNING : NOTE,
	      "image-not-found",
	      "No initramfs was found for Linux %s. If it has one that holds NVIDIA's driver, rebuild that once, after 'tcunlock enable'.",
	      kernel->release);
	fix_with(findings, "%s", generator_rebuild_command(kernel));
}

static void check_unchecked(struct findings *findings, const struct unchecked *unchecked)
{
	char *unreadable __free(text) = words_join(&unchecked->unreadable, ", ");
	char *unmounted __free(text) = words_join(&unchecked->unmounted, ", ");

	if (*unreadable) {
		found(findings, WARNING, "image-unreadable",
		      "An initramfs may be in what could not be read: %s.", unreadable);
		fix_with(findings, "sudo tcunlock doctor%s",
			 geteuid() ? "" : "   # after adding .bak to a file that nothing boots");
	}
	if (*unmounted) {
		found(findings, WARNING, "image-unreadable",
		      "An initramfs may be on a partition that is not mounted: %s.", unmounted);
		fix_with(findings, "sudo tcunlock doctor   # after mounting it");
	}
	if (unchecked->spare.count) {
		found(findings, NOTE, "image-spare",
		      "Rescue images, old copies and other systems' images are neither checked nor rebuilt. There are %zu here, such as %s.",
		      unchecked->spare.count, unchecked->spare.word[0]);
		fix_with(findings, "tcunlock status   # after booting one");
	}
}

void check_images(struct findings *findings, struct system *system)
{
	const struct unchecked *unchecked = &system->unchecked;
	bool is_all_seen = !unchecked->unreadable.count && !unchecked->unmounted.count;
	const struct kernel *kernel;
	const struct image *image;

	check_rebuilds(findings, system);
	for_each_kernel(kernel, &system->kernels) {
		if (!kernel->supported)
			continue;
		for_each_image(image, kernel)
			check_image(findings, system, kernel, image);
		if (!kernel->image_count && is_all_seen)
			report_missing(findings, kernel);
	}
	check_unchecked(findings, unchecked);

	if (tree_has(NOT_HELD)) {
		found(findings, WARNING, "driver-first",
		      "This boot let NVIDIA's driver load in the initramfs: Linux is kept from using the firmware's screen, so only that driver could show a prompt.");
		fix_with(findings, "grep -oE '(video|initcall_blacklist)=[^ ]*' /proc/cmdline%s",
			 "   # remove that from the kernel's line");
	}
	if (has_hidden_copies()) {
		found(findings, NOTE, "image-copies",
		      "Proxmox boots copies of the images in /boot, from partitions that are not mounted. Those copies were not checked.");
		fix_with(findings, "sudo proxmox-boot-tool refresh");
	}
}
