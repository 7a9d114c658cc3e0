/* SPDX-License-Identifier: GPL-2.0-only */
/* The distribution's own initramfs generator, and the command that runs it. */
#ifndef GENERATOR_H
#define GENERATOR_H

#include "kernels.h"

/*
 * The program that makes some images, and that alone may rebuild them. In its texts,
 * %r is the kernel's release, %p the name of its package, and %i the image.
 */
struct owner {
	const char *needs;	/* a file, besides the command's program; or NULL */
	const char *images;	/* a pattern for their paths */
	const char *command;
	const char *advice;	/* what a person types to rebuild them all */
	const char *hint;	/* what to try if the command leaves us out; or NULL */
	bool lists_digests;	/* in its menu, so a new image cannot wait on the stage */
};

/* NULL if we know of none. */
const struct owner *image_owner(const struct kernel *kernel, const struct image *image);

#define NO_OWNER \
	"Rebuild it in the way that it was made. If nothing boots it, add .bak to its name."

/* What to tell a person whose image lacks us. NULL only if it has an owner. */
const char *image_hint(const struct kernel *kernel, const struct image *image);

/* The owner of one of its images, or else any that is installed; or NULL. */
const struct owner *kernel_owner(const struct kernel *kernel);

/* The command that rebuilds @image. Returns false if it has no owner. */
bool generator_command(struct words *argv, const struct kernel *kernel, const struct image *image);

/*
 * Run it in the system tree, with its output on standard error. Returns whether it succeeded.
 * @input becomes its standard input, so that a lock on that lasts even if we are killed.
 */
bool generator_run(const struct words *argv, int input);

/* A shell command that has the next image load @module. */
char *generator_load_command(const struct kernel *kernel, const char *module);

/* One that rebuilds every image. */
const char *generator_rebuild_command(const struct kernel *kernel);

#endif
