/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TEST_FILES_H
#define TEST_FILES_H

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "logic/portable.h"

/* The whole of @name in the folder that the environment's @variable gives. Exits on failure. */
static inline u8 *read_file(const char *variable, const char *name, size_t *size)
{
	const char *folder = getenv(variable);
	char path[PATH_MAX];
	struct stat status;
	FILE *file;
	u8 *data;

	snprintf(path, sizeof(path), "%s/%s", folder ? folder : variable, name);
	file = fopen(path, "rb");
	if (!file || fstat(fileno(file), &status)) {
		perror(path);
		exit(1);
	}

	*size = status.st_size;
	data = malloc(*size);
	if (!data || fread(data, 1, *size, file) != *size) {
		perror(path);
		exit(1);
	}
	fclose(file);
	return data;
}

#endif
