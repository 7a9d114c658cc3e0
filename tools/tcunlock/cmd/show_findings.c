// SPDX-License-Identifier: GPL-2.0-only
#include "show_findings.h"

void finding_print(const struct finding *finding)
{
	say("%s [%s]: %s", severity_names[finding->severity], finding->id, finding->text);
	if (*finding->fix)
		say("    %s", finding->fix);
	say("%s", "");
}

void findings_print(const struct findings *findings, enum severity at_least)
{
	const struct finding *finding;

	for_each_finding(finding, findings)
		if (finding->severity >= at_least)
			finding_print(finding);
}

json_t *findings_json(const struct findings *findings, enum severity at_least)
{
	const struct finding *finding;
	json_t *list = json_array();

	for_each_finding(finding, findings) {
		json_t *json;

		if (finding->severity < at_least)
			continue;
		json = json_object();
		json_put(json, "id", json_text(finding->id));
		json_put(json, "severity", json_text(severity_names[finding->severity]));
		json_put(json, "text", json_text(finding->text));
		json_put(json, "fix", json_text(finding->fix));
		json_push(list, json);
	}
	return list;
}
