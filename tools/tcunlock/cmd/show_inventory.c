// SPDX-License-Identifier: GPL-2.0-only
#include "firmware/known.h"
#include "firmware/sources.h"
#include "show_inventory.h"

static const char * const state_names[FILE_STATE_COUNT] = {
	[FILE_MISSING]		= "missing",
	[FILE_OK]		= "ok",
	[FILE_WRONG]		= "wrong",
	[FILE_UNREADABLE]	= "unreadable",
};

static const char *remark(const struct store *store, const struct tcu_pin *pin)
{
	const struct tcu_pin *choice = store_choice(store, pin->role);
	bool in_order = store_file(store, choice)->state == FILE_OK;

	if (in_order && pin != choice)
		return pin < choice ? " (preferred, but optional)" : " (not needed)";
	if (in_order && pin != tcu_pin_next(pin->family, pin->role, NULL))
		return " (will be used; has fewer published hardware runs)";
	return "";
}

static void print_profile(const struct store *store, const char *folder, bool check)
{
	const struct tcu_pin *pin;
	enum tcu_role role;

	say("%s: %s%s; imports go to %s", tcu_family_names[store->family],
	    check ? "would be " : "", store_complete(store) ? "complete" : "incomplete", folder);

	/* A copy that the kernel takes from another folder is shown by its path. */
	for (pin = tcu_pins; pin < PINS_END; pin++)
		if (pin->family == store->family)
			say("  %-11s%s%s", state_names[store_file(store, pin)->state],
			    store_file(store, pin)->elsewhere ?: pin->name, remark(store, pin));

	for (role = 0; role < TCU_ROLE_COUNT; role++) {
		char *step __free(text) = role_next_step(store, role);

		if (!(store_missing(store) & BIT(role)))
			say_field("next step", step);
	}
}

static void print_missing(const struct inventory *inventory)
{
	unsigned int missing[TCU_FAMILY_COUNT] = {};
	struct words sentences __free(words) = {};
	enum tcu_family family;
	const char *sentence;

	for (family = 0; family < TCU_FAMILY_COUNT; family++)
		if (is_wanted(inventory, family))
			missing[family] = store_missing(&inventory->store[family]);
	describe_missing(&sentences, missing);

	for_each_word(sentence, &sentences)
		say("%s", sentence);
	if (sentences.count)
		say(THEN_IMPORT " Archives need no unpacking.");
}

static json_t *file_json(const struct store *store, const struct tcu_pin *pin)
{
	return json_pack("{s:s, s:s, s:i, s:s, s:s, s:b}", "name", pin->name,
			 "role", role_keywords[pin->role], "size", pin->size, "sha256", pin->sha256,
			 "state", state_names[store_file(store, pin)->state],
			 "selected", pin == store_choice(store, pin->role));
}

static json_t *profile_json(const struct store *store, const char *folder)
{
	json_t *files = json_array(), *steps = json_array();
	const struct tcu_pin *pin;
	enum tcu_role role;

	for (pin = tcu_pins; pin < PINS_END; pin++)
		if (pin->family == store->family)
			json_push(files, file_json(store, pin));

	for (role = 0; role < TCU_ROLE_COUNT; role++) {
		char *step __free(text) = role_next_step(store, role);

		if (step)
			json_push(steps, json_text(step));
	}
	return json_pack("{s:s, s:o, s:b, s:o, s:o}", "profile", tcu_family_names[store->family],
			 "folder", json_text(folder), "complete", store_complete(store),
			 "files", files, "next_steps", steps);
}

int show_inventory(const struct inventory *inventory, json_t *report)
{
	json_t *list = report ? json_array() : NULL;
	bool ok = !inventory->failed && inventory_complete(inventory);
	enum tcu_family family;

	for (family = 0; family < TCU_FAMILY_COUNT; family++) {
		char *folder __free(text) = NULL;
		const struct store *store = &inventory->store[family];

		if (!is_wanted(inventory, family))
			continue;
		folder = store_folder(family);
		if (report)
			json_push(list, profile_json(store, folder));
		else
			print_profile(store, folder, inventory->check);
	}

	if (report) {
		json_put(report, "profiles", list);
		json_put(report, "ok", json_boolean(ok));
		json_report(report);
	} else {
		print_missing(inventory);
	}
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
