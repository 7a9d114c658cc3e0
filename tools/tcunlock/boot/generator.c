// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/root.h"
#include "base/tree.h"
#include "generator.h"
#include "lib/output.h"
#include "partitions.h"

#define PROGRAM_PATH	"/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

enum generator { NO_GENERATOR, INITRAMFS_TOOLS, DRACUT, MKINITCPIO };

/* What to tell an owner: the line that has a module loaded, and where it goes. */
static const struct {
	const char *before, *after, *file;
} usage[] = {
	[NO_GENERATOR] = {
		"", "", "/etc/modules-load.d/nvidia-console.conf",
	},
	[INITRAMFS_TOOLS] = {
		"", "", "/etc/initramfs-tools/modules",
	},
	[DRACUT] = {
		"force_drivers+=\" ", " \"", "/etc/dracut.conf.d/nvidia-console.conf",
	},
	[MKINITCPIO] = {
		"MODULES+=(", ")", "/etc/mkinitcpio.conf",
	},
};

#define MKINITCPIO_DROP_IN	"/etc/mkinitcpio.conf.d/zz-tcunlock.conf"
#define DROP_IN_LINE		"[ ! -e " MKINITCPIO_DROP_IN " ] || . " MKINITCPIO_DROP_IN

#define BOOSTER_HINT \
	"booster made it, and cannot start tcunlock. Keep the driver out, with 'modules' and " \
	"'modules_force_load' in /etc/booster.yaml, and then rebuild it."

/*
 * The first row that fits counts, so a distribution's wrapper comes before the
 * generator that it wraps. The wrapper knows what else to sign, copy and list.
 */
static const struct owner owners[] = {
	{	/* CachyOS and Omarchy */
		.images = "*/@(EFI/Linux/*|+([0-9a-f])/%p/*)",
		.command = "limine-mkinitcpio",
		.advice = "sudo limine-mkinitcpio",
		.lists_digests = true,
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
		.hint = "If its preset names a configuration file, end that file with the line: "
			DROP_IN_LINE,
	}, {	/* Debian, Ubuntu, Pop!_OS and Proxmox, with the copies that their hooks make */
		.images = "@(/boot/initrd.img-%r|*/%r/*|*/EFI/*)",
		.command = "update-initramfs -u -k %r",
		.advice = "sudo update-initramfs -u -k all",
	}, {	/* Fedora, openSUSE with GRUB, and Debian with dracut */
		.images = "/boot/@(initramfs-%r.img|initrd?(.img)-%r)",
		.command = "dracut --force %i" DRAFT_SUFFIX " %r",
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

static bool has_program(const char *name)
{
	struct words folders __free(words) = {};
	const char *folder;

	words_cut(&folders, PROGRAM_PATH, ":");
	for_each_word(folder, &folders)
		if (tree_has("%s/%s", folder, name))
			return true;
	return false;
}

/* Ubuntu's update-initramfs runs dracut if that is installed with its kernel hook. */
static enum generator generator_of(const struct kernel *kernel)
{
	if (kernel->pkgbase && has_program("mkinitcpio"))
		return MKINITCPIO;
	if (has_program("update-initramfs") && !tree_has("/etc/kernel/postinst.d/dracut"))
		return INITRAMFS_TOOLS;
	return has_program("dracut") ? DRACUT : NO_GENERATOR;
}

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

	for (i = 0; i < ARRAY_SIZE(owners) && !image->is_boosters; i++) {
		char *images __free(text) = fill_in(owners[i].images, kernel, "");

		if (matches(image->path, images) && is_installed(&owners[i], kernel))
			return &owners[i];
	}
	return NULL;
}

const char *image_hint(const struct kernel *kernel, const struct image *image)
{
	const struct owner *owner = image_owner(kernel, image);

	if (image->is_boosters)
		return BOOSTER_HINT;
	return owner ? owner->hint : "We do not know what made it. " NO_OWNER;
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

bool generator_command(struct words *argv, const struct kernel *kernel, const struct image *image)
{
	const struct owner *owner = image_owner(kernel, image);
	struct words words __free(words) = {};
	const char *word;

	words_cut(&words, owner ? owner->command : "", " ");
	for_each_word(word, &words) {
		char *filled __free(text) = fill_in(word, kernel, image->path);

		words_add(argv, "%s", filled);
	}
	return owner;
}

static __noreturn void exec_in_tree(const struct words *argv, const char *root)
{
	dup2(STDERR_FILENO, STDOUT_FILENO);
	setenv("PATH", PROGRAM_PATH, true);

	/* Proxmox's hook then leaves its copies alone, for change/proxmox.c to replace. */
	if (has_hidden_copies())
		setenv("INITRAMFS_TOOLS_KERNEL_HOOK", "1", true);
	if ((root_is_foreign() && chroot(root)) || chdir("/"))
		complain("cannot enter %s to run %s: %s", root, argv->word[0], strerror(errno));
	else if (execvp(argv->word[0], argv->word))
		complain("cannot run %s: %s", argv->word[0], strerror(errno));
	_exit(EXIT_FAILURE);
}

bool generator_run(const struct words *argv, int input)
{
	char *root __free(text) = root_path("/");
	sigset_t none;
	int status;
	pid_t child;

	fflush(NULL);
	child = fork();
	if (!child) {
		/* The caller holds signals back from us; the generator should hear them. */
		sigemptyset(&none);
		sigprocmask(SIG_SETMASK, &none, NULL);
		signal(SIGXFSZ, SIG_DFL);
		dup2(input, STDIN_FILENO);
		exec_in_tree(argv, root);
	}
	return child > 0 && waitpid(child, &status, 0) == child && !status;
}

char *generator_load_command(const struct kernel *kernel, const char *module)
{
	enum generator generator = generator_of(kernel);

	return xasprintf("echo '%s%s%s' | sudo tee -a %s", usage[generator].before, module,
			 usage[generator].after, usage[generator].file);
}

const char *generator_rebuild_command(const struct kernel *kernel)
{
	const struct owner *owner = kernel_owner(kernel);

	return owner ? owner->advice : "echo 'Now rebuild the initramfs.'";
}
