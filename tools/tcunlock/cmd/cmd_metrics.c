// SPDX-License-Identifier: GPL-2.0-only
/* tcunlock status --prometheus, and monitor export: the same facts as Prometheus's gauges. */
#include <stdio.h>
#include <time.h>

#include "command.h"
#include "doctor/checklist.h"
#include "doctor/health.h"
#include "lib/atomic.h"
#include "lib/output.h"
#include "logic/result.h"

#define EXPORT_NAME	"tcunlock.prom"
#define UNKNOWN		"unknown"

enum flag { EXPECTED, PRESENT, DEGRADED, LOST, FAILED_LAST, WRONG_RESULTS, FLAG_COUNT };

/* A card's series. One that has left the bus has them all too. */
struct row {
	const char *address;
	const char *name;
	const char *profile;
	const char *driver;
	const char *rate;
	const char *outcome;
	const char *reason;
	bool flag[FLAG_COUNT];
};

struct rows {
	struct row *row;
	size_t count;
};

static const struct row *row_at(const struct rows *rows, size_t index)
{
	return index < rows->count ? &rows->row[index] : NULL;
}

#define for_each_row(each, rows) \
	for (size_t r_ = 0; ((each) = row_at(rows, r_)); r_++)

static void list_rows(struct rows *rows, const struct survey *survey)
{
	const struct system *system = survey->system;
	const struct seen_card *card;
	const char *address;

	rows->row = xmalloc((system->cards.count + survey->absent.count) * sizeof(*rows->row));
	rows->count = 0;
	for_each_seen_card(card, survey) {
		const struct facts *facts = &card->facts;

		/* Another card at an expected one's address must not double its series. */
		if (words_has(&survey->absent, facts->card->address))
			continue;
		rows->row[rows->count++] = (struct row){
			.address = facts->card->address,
			.name = facts->card->name,
			.profile = profile_of(facts),
			.driver = facts->card->driver,
			.rate = facts->state.rate,
			.outcome = facts->state.outcome,
			.reason = facts->state.reason,
			.flag[EXPECTED] = health_expects(system, card),
			.flag[PRESENT] = true,
			.flag[DEGRADED] = health_is_degraded(system, card),
			.flag[LOST] = card->advice.lost,
			.flag[FAILED_LAST] = last_attempt_failed(facts),
			.flag[WRONG_RESULTS] = facts->choice == CHOICE_WRONG_RESULTS,
		};
	}
	for_each_word(address, &survey->absent)
		rows->row[rows->count++] = (struct row){
			.address = address,
			.outcome = words_has(&system->dead, address) ?
				   tcu_outcome_names[TCU_OUTCOME_NEEDS_POWER_OFF] : NULL,
			.flag[EXPECTED] = true,
			.flag[DEGRADED] = true,
		};
}

static void put_header(FILE *out, const char *name, const char *help)
{
	fprintf(out, "# HELP tcunlock_%s %s\n# TYPE tcunlock_%s gauge\n", name, help, name);
}

static void put_flag(FILE *out, const char *name, bool known, bool value, const char *help)
{
	put_header(out, name, help);
	fprintf(out, "tcunlock_%s %s\n", name, !known ? "NaN" : value ? "1" : "0");
}

/* One byte that is not UTF-8 would make node_exporter drop the whole file. */
static void put_label(FILE *out, const char *name, const char *value)
{
	char *plain __free(text) = escape(value ?: "");
	const char *next;

	fprintf(out, ",%s=\"", name);
	for (next = plain; *next; next++) {
		if (*next == '\\' || *next == '"')
			fputc('\\', out);
		fputc(*next, out);
	}
	fputc('"', out);
}

/* Leaves the braces open. pci_bus_id is spelt as NVML spells it, or it would join nothing. */
static void begin_series(FILE *out, const char *name, const struct row *row)
{
	struct tcu_address at = {};

	address_parse(&at, row->address);
	fprintf(out, "tcunlock_%s{pci_bus_id=\"%08X:%02X:%02X.%X\"", name, at.domain, at.bus,
		at.slot, at.function);
	put_label(out, "address", row->address);
}

/* A series for each word, with exactly one at 1. A newer module's word counts as unknown. */
static void put_states(FILE *out, const char *name, const struct row *row, const char *value,
		       const char * const *words, size_t count)
{
	struct words states __free(words) = {};
	const char *state;
	size_t i;

	for (i = 0; i < count; i++)
		words_add_once(&states, words[i]);
	words_add_once(&states, UNKNOWN);
	if (!value || !words_has(&states, value))
		value = UNKNOWN;

	for_each_word(state, &states) {
		begin_series(out, name, row);
		put_label(out, name + strlen("card_"), state);
		fprintf(out, "} %d\n", is_word(value, state));
	}
}

static void put_card_flags(FILE *out, const struct rows *rows)
{
	static const struct {
		const char *name;
		const char *help;
	} flags[] = {
		[EXPECTED] = { "card_expected",
		  "Whether the card is one to unlock on this machine." },
		[PRESENT] = { "card_present",
		  "Whether the card is on the bus." },
		[DEGRADED] = { "card_degraded",
		  "Whether an expected card is missing, was not unlocked or has lost the unlock." },
		[LOST] = { "card_lost",
		  "Whether the card was at full rate, and has lost that since." },
		[FAILED_LAST] = { "card_failed_last",
		  "Whether the last unlock on record failed, in this boot or an earlier one." },
		[WRONG_RESULTS] = { "card_wrong_results",
		  "Whether the card is left capped because it gave wrong results at full rate." },
	};
	const struct row *row;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(flags); i++) {
		put_header(out, flags[i].name, flags[i].help);
		for_each_row(row, rows) {
			begin_series(out, flags[i].name, row);
			fprintf(out, "} %d\n", row->flag[i]);
		}
	}
}

static void put_cards(FILE *out, const struct system *system)
{
	const struct scenario scenario = scenario_of(system);
	struct survey survey __free(survey) = {};
	const struct row *row;
	struct rows rows;

	survey_take(&survey, &scenario, NULL);
	list_rows(&rows, &survey);
	put_header(out, "card_info", "The card's name and driver, and the reason for its outcome.");
	for_each_row(row, &rows) {
		begin_series(out, "card_info", row);
		put_label(out, "name", row->name);
		put_label(out, "profile", row->profile);
		put_label(out, "driver", row->driver);
		put_label(out, "reason", row->reason);
		fputs("} 1\n", out);
	}

	put_header(out, "card_rate", "The card's rate now.");
	for_each_row(row, &rows)
		put_states(out, "card_rate", row, row->rate, tcu_rate_names, TCU_RATE_COUNT);

	put_header(out, "card_outcome", "How the last attempt to unlock the card ended.");
	for_each_row(row, &rows)
		put_states(out, "card_outcome", row, row->outcome, tcu_outcome_names,
			   TCU_OUTCOME_COUNT);

	put_card_flags(out, &rows);
	free(rows.row);
}

static void put_status(FILE *out, const struct system *system)
{
	bool is_live = !system->from_dump, known = is_live && !system->settings_error;

	put_header(out, "build_info", "The release of the tcunlock command.");
	fputs("tcunlock_build_info{version=\"" TCU_VERSION "\"} 1\n", out);
	put_flag(out, "module_loaded", is_live, system->module.loaded,
		 "Whether the module is loaded.");
	put_flag(out, "enabled", known, settings_enabled(&system->settings),
		 "Whether loading the module at boot is on.");
	put_flag(out, "settings_valid", known, health_settings_are_valid(system),
		 "Whether a boot will accept the settings.");
	put_flag(out, "guarded", known, health_is_guarded(system),
		 "Whether the boot guard is on, and has EFI variables to work with.");
	put_flag(out, "guard_tripped", is_live, health_guard_tripped(system),
		 "Whether the boot guard has tripped, so that boots unlock no card.");
	put_cards(out, system);
}

int metrics_command(const struct options *options)
{
	struct system system __free(system) = {};

	if (options->json)
		usage_error("give either --json or --prometheus");
	system_read_now(&system, options->pci_dump);
	if (!health_can_be_seen(&system))
		return EXIT_FAILURE;
	put_status(stdout, &system);
	return EXIT_SUCCESS;
}

static void put_next_boot(FILE *out, const struct system *system)
{
	const struct scenario scenario = scenario_of(system);
	struct findings findings __free(findings) = {};
	struct words problems __free(words) = {};
	const struct finding *finding;
	const char *id;

	checklist_run(&findings, &scenario);
	for_each_finding(finding, &findings)
		if (finding->severity >= WARNING || finding->flags & STOPS)
			words_add_once(&problems, finding->id);

	put_flag(out, "next_boot_unlocks", true, !problems.count && !system->settings.dry_run,
		 "Whether nothing was found that stands in the way of the next boot's unlock.");
	put_header(out, "next_boot_problem", "Each kind of problem that 'tcunlock doctor' finds.");
	for_each_word(id, &problems)
		fprintf(out, "tcunlock_next_boot_problem{id=\"%s\"} 1\n", id);
}

int monitor_export_command(const struct options *options)
{
	char *folder __free(text) = realpath(options->operands[0], NULL);
	struct system system __free(system) = {};
	char *text __free(text) = NULL;
	const char *given = options->operands[0];
	size_t size;
	FILE *out;
	int err;

	/* To make the folder would hide that nothing reads it. */
	if (!folder)
		die("%s: %s; name node_exporter's --collector.textfile.directory", given,
		    strerror(errno));
	system_read(&system);
	if (!health_can_be_seen(&system))
		return EXIT_FAILURE;

	out = must(open_memstream(&text, &size));
	put_status(out, &system);
	put_next_boot(out, &system);
	put_header(out, "export_timestamp_seconds", "When these metrics were written.");
	fprintf(out, "tcunlock_export_timestamp_seconds %lld\n", (long long)time(NULL));
	if (fclose(out))
		must(NULL);

	err = write_atomically(folder, EXPORT_NAME, &(struct blob){ (u8 *)text, size });
	if (err)
		die("cannot write %s/" EXPORT_NAME ": %s", given, strerror(-err));
	return EXIT_SUCCESS;
}
