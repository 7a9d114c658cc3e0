// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock firmware import */
#include "search.h"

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
static void fill_role(struct store *store, enum tcu_role role, const struct search *search,
		      json_t *installed)
{
	const struct tcu_pin *pin = NULL;

	while ((pin = tcu_pin_next(store->family, role, pin))) {
		const struct find *find = search_result(search, pin->sha256);
		enum file_state before = store_file(store, pin)->state;

		if (before == FILE_OK)
			return;
		if (!find)
			continue;
		if (store_install(store, pin, &find->blob))
			report_installed(installed, pin, find, before != FILE_MISSING);
		return;
	}
}

int import_command(const struct options *options)
{
	json_t *report = NULL, *installed = NULL;
	struct profiles profiles;
	struct search search = { .profiles = &profiles };
	enum tcu_family family;
	enum tcu_role role;
	int status;

	profiles_read(&profiles, options);
	if (options->json) {
		report = json_object();
		search.searched = json_array();
		search.notes = json_array();
		installed = json_array();
		json_put(report, "searched", search.searched);
		json_put(report, "notes", search.notes);
		json_put(report, "installed", installed);
	}

	search_run(&search, options->operands, options->operand_count);
	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		for (role = 0; is_wanted(&profiles, family) && role < TCU_ROLE_COUNT; role++)
			fill_role(&profiles.store[family], role, &search, installed);
	search_free(&search);

	status = profiles_report(&profiles, report);
	profiles_free(&profiles);
	return status;
}
