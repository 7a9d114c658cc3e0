/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef IMPORT_H
#define IMPORT_H

#include "profiles.h"

/*
 * Install what @profiles lack from @paths, or from the usual places if there are
 * none. What happens is added to @report, or printed if that is NULL. Returns
 * whether anything was installed.
 */
bool import_files(struct profiles *profiles, char * const *paths, int count, json_t *report);

#endif
