// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock firmware import */
#include "import.h"
#include "rebuild.h"
#include "search.h"
#include "switch.h"

static void report_installed(json_t *installed, const struct tcu_pin *pin, const struct find *find,
			     bool replaced)
{
	const char *profile = tcu_family_names[pin->family];
	json_t *json;

	if (!installed) {
		say("%s %s/%s from %s", replaced ? "Replaced" : "Installed", profile, pin->name,
		    find->path);
		return;
	}

	json = json_object();
	json_put(json, "profile", json_text(profile));
	json_put(json, "name", json_text(pin->name));
	json_put(json, "source", json_text(find->path));
	json_put(json, "replaced", json_boolean(replaced));
	json_push(installed, json);
}

/* Install the best file found for @role, unless one as good is there already. */
static bool fill_role(struct store *store, enum tcu_role role, const struct search *search,
		      json_t *installed)
{
	const struct tcu_pin *pin = NULL;

	while ((pin = tcu_pin_next(store->family, role, pin))) {
		const struct find *find = search_result(search, pin->sha256);
		enum file_state before = store_file(store, pin)->state;

		if (before == FILE_OK)
			break;
		if (!find)
			continue;
		if (!store_install(store, pin, &find->blob))
			break;
		report_installed(installed, pin, find, before != FILE_MISSING);
		return true;
	}
	return false;
}

bool import_files(struct profiles *profiles, char * const *paths, int count, json_t *report)
{
	struct search search = { .profiles = profiles };
	json_t *installed = NULL;
	enum tcu_family family;
	bool changed = false;
	enum tcu_role role;

	if (report) {
		search.searched = json_array();
		search.notes = json_array();
		installed = json_array();
		json_put(report, "searched", search.searched);
		json_put(report, "notes", search.notes);
		json_put(report, "installed", installed);
	}

	search_run(&search, paths, count);
	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		for (role = 0; is_wanted(profiles, family) && role < TCU_ROLE_COUNT; role++)
			changed |= fill_role(&profiles->store[family], role, &search, installed);
	search_free(&search);
	return changed;
}

static void rebuild_if_enabled(struct words *rebuilt)
{
	struct system system __free(system) = {};
	struct settings settings;

	settings_read(&settings);
	if (settings_enabled(&settings)) {
		switch_begin(&system);
		rebuild_images(&system, rebuilt);
	}
	settings_free(&settings);
}

int import_command(const struct options *options)
{
	json_t *report = NULL;
	struct words rebuilt __free(words) = {};
	struct profiles profiles;
	int status;

	profiles_read(&profiles, options);
	if (options->json)
		report = json_object();
	if (import_files(&profiles, options->operands, options->operand_count, report))
		rebuild_if_enabled(&rebuilt);
	rebuild_report(&rebuilt, report);

	status = profiles_report(&profiles, report);
	profiles_free(&profiles);
	return status;
}
