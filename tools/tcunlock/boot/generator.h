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
};

/* NULL if we know of none. */
const struct owner *image_owner(const struct kernel *kernel, const struct image *image);

/* What to try if no rebuild mends @image: sentences, each after a space. The caller frees it. */
char *image_hint(const struct kernel *kernel, const struct image *image);

/* The owner of one of its images, or else any that is installed; or NULL. */
const struct owner *kernel_owner(const struct kernel *kernel);

/* The command that rebuilds @image, or NULL if it has no owner. The caller frees it. */
char *generator_command(const struct kernel *kernel, const struct image *image);

/* Run it in the system tree, with its output on standard error. Returns whether it succeeded. */
bool generator_run(const char *command);

/* For a person: one that rebuilds every image; "" if we know of none. */
const char *generator_rebuild_command(const struct kernel *kernel);

#endif
