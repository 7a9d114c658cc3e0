// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/blob.h"
#include "root.h"
#include "sysfs.h"

#define MODULE_FOLDER	"/sys/module/tcunlock"
#define CLASS_FOLDER	"/sys/class/tcunlock"
#define MAX_VALUE_SIZE	SZ_64K		/* a page, on any machine */

static bool exists(const char *folder)
{
	char *path = root_path("%s", folder);
	bool found = path && !access(path, F_OK);

	free(path);
	return found;
}

static char *read_value(const char *folder, const char *name)
{
	char *path = root_path("%s/%s", folder, name), *value = NULL;
	struct blob blob;

	if (path && !blob_load(&blob, path, MAX_VALUE_SIZE)) {
		if (blob.size && blob.data[blob.size - 1] == '\n')
			blob.size--;
		if (blob.size)
			value = must(strndup((char *)blob.data, blob.size));
		blob_free(&blob);
	}
	free(path);
	return value;
}

void module_state_read(struct module_state *module)
{
	struct tcu_targets targets;
	const char *bad;

	module->loaded = exists(MODULE_FOLDER);
	module->targets_text = read_value(MODULE_FOLDER, "parameters/targets");
	if (module->targets_text && !tcu_targets_parse(&targets, module->targets_text, &bad))
		module->targets = targets;
}

void record_read(struct record *record, const char *address)
{
	char *folder = xasprintf(CLASS_FOLDER "/%s", address);

	record->exists = exists(folder);
	record->outcome = read_value(folder, "outcome");
	record->reason = read_value(folder, "reason");
	record->detail = read_value(folder, "detail");
	record->profile = read_value(folder, "profile");
	record->file = read_value(folder, "file");
	record->gsp_image = read_value(folder, "gsp_image");
	record->step = read_value(folder, "step");

	/* Last, or an unlock that ends meanwhile would look like one that was lost. */
	record->rate = read_value(folder, "rate");
	free(folder);
}

void record_free(struct record *record)
{
	free(record->rate);
	free(record->outcome);
	free(record->reason);
	free(record->detail);
	free(record->profile);
	free(record->file);
	free(record->gsp_image);
	free(record->step);
}
