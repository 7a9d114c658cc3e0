// SPDX-License-Identifier: GPL-2.0-only
#include "generator.h"
#include "host/child.h"
#include "lib/run.h"
#include "lib/tree.h"

#define MKINITCPIO_DROP_IN	"/etc/mkinitcpio.conf.d/zz-tcunlock.conf"
#define DROP_IN_LINE		"[ ! -e " MKINITCPIO_DROP_IN " ] || . " MKINITCPIO_DROP_IN

#define BOOSTER_HINT \
	"booster made it, and cannot hold the driver back. Keep that out, with 'modules' and " \
	"'modules_force_load' in /etc/booster.yaml, and then rebuild it."
#define MAY_BE_A_COPY	" If a hook of your own copies it there, copy it again."
#define NO_OWNER \
	"Rebuild it in the way that it was made. If nothing boots it, add .bak to its name."

/*
 * The first row that fits counts, so a distribution's wrapper comes before the
 * generator that it wraps. The wrapper knows what else to sign, copy and list.
 */
static const struct owner owners[] = {
	{	/* CachyOS and Omarchy */
		.images = "*/@(EFI/Linux/*|+([0-9a-f])/%p/*)",
		.command = "limine-mkinitcpio",
		.advice = "sudo limine-mkinitcpio",
	}, {	/* openSUSE with systemd-boot or GRUB's boot entries */
		.images = "*/%r/initrd-+([0-9a-f])",
		.command = "sdbootutil --no-reuse-initrd --default-snapshot add-all-kernels",
		.advice = "sudo sdbootutil --no-reuse-initrd --default-snapshot add-all-kernels",
	}, {	/* EndeavourOS with systemd-boot */
		.images = "*/@(%r/initrd?(-fallback)|EFI/Linux/*)",
		.command = "reinstall-kernels",
		.advice = "sudo reinstall-kernels",
	}, {	/* EndeavourOS with GRUB */
		.images = "/boot/initramfs-%p?(-fallback).img",
		.command = "dracut-rebuild",
		.advice = "sudo dracut-rebuild",
	}, {	/* Arch, whose presets may put an image anywhere */
		.needs = "/etc/mkinitcpio.d/%p.preset",
		.images = "!(*/booster*)",
		.command = "mkinitcpio -p %p",
		.advice = "sudo mkinitcpio -P",
		.hint = " If its preset names a configuration file, end that file with the line: "
			DROP_IN_LINE,
	}, {	/* Debian, Ubuntu, Pop!_OS and Proxmox, with the copies that their hooks make */
		.images = "@(/boot/initrd.img-%r|*/%r/*|*/EFI/*)",
		.command = "update-initramfs -u -k %r",
		.advice = "sudo update-initramfs -u -k all",
	}, {	/* Fedora, openSUSE with GRUB, and Debian with dracut */
		.images = "/boot/@(initramfs-%r.img|initrd?(.img)-%r)",
		.command = "dracut --force %i %r",
		.advice = "sudo dracut --force --regenerate-all",
	}, {	/* systemd's own names */
		.needs = "/lib/modules/%r/vmlinuz",
		.images = "*/@(%r/initrd|EFI/Linux/*-%r?(+*).efi)",
		.command = "kernel-install add %r /lib/modules/%r/vmlinuz",
		.advice = "sudo kernel-install add-all",
	}, {	/* a unified image of any name, where kernel-install has been set up */
		.needs = "/etc/kernel/install.conf",
		.images = "*/EFI/Linux/*",
		.command = "kernel-install add %r /lib/modules/%r/vmlinuz",
		.advice = "sudo kernel-install add-all",
	},
};

static char *fill_in(const char *text, const struct kernel *kernel, const char *path)
{
	struct words parts __free(words) = {};
	const char *mark;

	for (; (mark = strchr(text, '%')); text = mark + strlen("%r"))
		words_add(&parts, "%.*s%s", (int)(mark - text), text,
			  mark[1] == 'i' ? path :
			  mark[1] == 'p' && kernel->pkgbase ? kernel->pkgbase : kernel->release);
	words_add(&parts, "%s", text);
	return words_join(&parts, "");
}

static bool is_installed(const struct owner *owner, const struct kernel *kernel)
{
	char *program __free(text) = must(strndup(owner->command, strcspn(owner->command, " ")));
	char *needs __free(text) = fill_in(owner->needs ?: "/", kernel, "");

	return has_program(program) && tree_has("%s", needs);
}

const struct owner *image_owner(const struct kernel *kernel, const struct image *image)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(owners) && !image_has(image, MARK_BOOSTER); i++) {
		char *images __free(text) = fill_in(owners[i].images, kernel, "");

		if (matches(image->path, images) && is_installed(&owners[i], kernel))
			return &owners[i];
	}
	return NULL;
}

char *image_hint(const struct kernel *kernel, const struct image *image)
{
	const struct owner *owner = image_owner(kernel, image);

	if (image_has(image, MARK_BOOSTER))
		return xstrdup(" " BOOSTER_HINT);
	if (!owner)
		return xstrdup(" We do not know what made it. " NO_OWNER);
	return xasprintf("%s%s", is_in_folder(image) ? MAY_BE_A_COPY : "", owner->hint ?: "");
}

const struct owner *kernel_owner(const struct kernel *kernel)
{
	const struct image *image;
	size_t i;

	for_each_image(image, kernel)
		if (image_owner(kernel, image))
			return image_owner(kernel, image);
	for (i = 0; i < ARRAY_SIZE(owners); i++)
		if (is_installed(&owners[i], kernel))
			return &owners[i];
	return NULL;
}

char *generator_command(const struct kernel *kernel, const struct image *image)
{
	const struct owner *owner = image_owner(kernel, image);

	return owner ? fill_in(owner->command, kernel, image->path) : NULL;
}

/* Ctrl-C stops the generator, and perhaps in the middle of an image. We must stay to say so. */
bool generator_run(const char *command)
{
	struct words argv __free(words) = {};

	/* For packaging/updates/after-update, which would warn of the work that is under way. */
	setenv("TCUNLOCK_REBUILDING", "1", true);
	words_cut(&argv, command, " ");
	return !child_run_aloud(&argv);
}

const char *generator_rebuild_command(const struct kernel *kernel)
{
	const struct owner *owner = kernel_owner(kernel);

	return owner ? owner->advice : "";
}
