// SPDX-License-Identifier: GPL-2.0-only
#include "lib/words.h"
#include "progress.h"

struct progress progress_for(json_t *report)
{
	struct progress progress = {};

	if (report) {
		json_put(report, "searched", progress.searched = json_array());
		json_put(report, "notes", progress.notes = json_array());
		json_put(report, "installed", progress.installed = json_array());
	}
	return progress;
}

void progress_searching(const struct progress *progress, const char *path)
{
	if (progress->searched)
		json_push(progress->searched, json_text(path));
	else
		say("Searching %s", path);
}

void progress_unused(const struct progress *progress, const char *path, const char *kind,
		     const char *format, ...)
{
	char *message __free(text) = FORMATTED();

	if (progress->notes)
		json_push(progress->notes, json_pack("{s:o, s:s, s:o}", "path", json_text(path),
						     "kind", kind, "message", json_text(message)));
	else
		say("Not used: %s: %s.", path, message);
}

void progress_installed(const struct progress *progress, const struct tcu_pin *pin,
			const char *source, bool replaced, bool check)
{
	const char *done = replaced ? "Replaced" : "Installed";
	const char *planned = replaced ? "Would replace" : "Would install";
	const char *profile = tcu_family_names[pin->family];

	if (progress->installed)
		json_push(progress->installed,
			  json_pack("{s:s, s:s, s:o, s:b}", "profile", profile, "name", pin->name,
				    "source", json_text(source), "replaced", replaced));
	else
		say("%s %s/%s from %s", check ? planned : done, profile, pin->name, source);
}
