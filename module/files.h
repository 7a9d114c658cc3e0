/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TCU_FILES_H
#define TCU_FILES_H

#include <linux/firmware.h>

#include "report.h"

#define TCU_PATH_MAX	64

/* One family's files, each checked against its pin. A role it does not need is NULL. */
struct tcu_files {
	const struct firmware *roles[TCU_ROLE_COUNT];
};

/* @dev must be a device of ours, never the card. On failure @report says why. */
int tcu_files_load(struct tcu_files *files, enum tcu_family family, struct device *dev,
		   struct tcu_report *report);
void tcu_files_release_role(struct tcu_files *files, enum tcu_role role);
void tcu_files_release(struct tcu_files *files);

/* Writes into @path, of TCU_PATH_MAX bytes, and returns it. */
const char *tcu_file_path(char *path, const struct tcu_pin *pin);

static inline struct tcu_bytes tcu_file_bytes(const struct tcu_files *files, enum tcu_role role)
{
	return (struct tcu_bytes){ files->roles[role]->data, files->roles[role]->size };
}

#endif
