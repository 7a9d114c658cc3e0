// SPDX-License-Identifier: GPL-2.0-only
/* Each finished initramfs: a generator's configuration says only what was meant. */
#include <unistd.h>

#include "boot/generator.h"
#include "boot/image_plan.h"
#include "boot/partitions.h"
#include "change/backup.h"
#include "change/rebuild.h"
#include "checks.h"

static void report_unreadable(struct findings *findings, const struct kernel *kernel,
			      const struct image *image)
{
	bool damaged = image->error == -EBADMSG || image->error == -ENOEXEC;

	found(findings, WARNING, "image-unreadable", "%s was not checked: %s.", image->path,
	      damaged ? "it is damaged, or of an unknown format" : blob_strerror(image->error));
	fix_with(findings, "%s", image->error == -EACCES ? "sudo tcunlock doctor" :
							   generator_rebuild_command(kernel));
}

static void report_fault(struct findings *findings, const struct system *system,
			 const struct kernel *kernel, const struct image *image,
			 enum image_fault fault)
{
	const struct owner *owner = image_owner(kernel, image);
	const char *hint = image_hint(kernel, image);

	if (fault == IMAGE_LACKS_US || fault == IMAGE_STARTS_US_LATE)
		found(findings, WARNING, "driver-first",
		      "%s %s, so %s will get the card first.%s%s", image->path,
		      image_fault_texts[fault], driver_among(system, kernel, &image->modules),
		      hint ? " " : "", hint ?: "");
	else
		found(findings, WARNING, "image-stale", "%s %s.%s%s", image->path,
		      image_fault_texts[fault], owner ? "" : " ", owner ? "" : hint);
	fix_with(findings, "sudo tcunlock setup%s", owner ? "" : "   # after that");
}

static void check_image(struct findings *findings, struct system *system,
			const struct kernel *kernel, const struct image *image)
{
	char *no_room __free(text) = NULL;
	enum image_fault fault = image_fault(system, kernel, image);

	if (fault && fault != IMAGE_UNREADABLE)
		no_room = rebuild_lacks_room(system, kernel, image);
	if (no_room) {
		found(findings, BLOCKER, "no-room", "%s Removing an old kernel may make room.",
		      no_room);
		fix_with(findings, "df -h");
	}
	if (fault && system->check && image_owner(kernel, image))
		return;		/* the command would have rebuilt it */

	if (fault == IMAGE_UNREADABLE) {
		report_unreadable(findings, kernel, image);
	} else if (fault) {
		report_fault(findings, system, kernel, image, fault);
	} else if (image->has_inner_image) {
		found(findings, WARNING, "image-unreadable",
		      "%s was not checked: its drivers are in a squashed file system.",
		      image->path);
		fix_with(findings, "sudo lsinitrd | grep -E 'nvidia|nouveau|tcunlock'");
	}
}

static void report_missing(struct findings *findings, const struct kernel *kernel)
{
	/* With no generator, the kernel may well boot without one. */
	found(findings, kernel->module && kernel_owner(kernel) ? WARNING : NOTE, "image-not-found",
	      "No initramfs was found for Linux %s. If it has one that holds the GPU driver, rebuild that after each enable or disable.",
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

	if (backup_exists() && !system->check) {
		found(findings, BLOCKER, "rebuild-unfinished",
		      "A rebuild of the initramfs was interrupted, or is still running. Do not reboot yet.");
		fix_with(findings, "sudo tcunlock setup");
	}

	for_each_kernel(kernel, &system->kernels) {
		if (!kernel->supported)
			continue;
		for_each_image(image, kernel)
			check_image(findings, system, kernel, image);
		if (!kernel->image_count && is_all_seen)
			report_missing(findings, kernel);
	}
	check_unchecked(findings, unchecked);

	if (has_hidden_copies()) {
		found(findings, NOTE, "image-copies",
		      "Proxmox boots copies of the images in /boot, from partitions that are not mounted. Those copies were not checked.");
		fix_with(findings, "sudo proxmox-boot-tool refresh");
	}
}
