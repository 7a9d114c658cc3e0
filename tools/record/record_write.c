// SPDX-License-Identifier: GPL-2.0-only
/* Turns records and comparisons into JSON. */
#include <math.h>

#include "lib/output.h"
#include "record_write.h"
#include "verdict.h"

static json_t *figure(double value)
{
	if (!isfinite(value))
		return json_null();
	return value == floor(value) ? json_integer(llrint(value)) : json_real(value);
}

static json_t *text_or_null(const char *text)
{
	return json_text(*text ? text : NULL);
}

static json_t *address_to_json(const struct card_record *card)
{
	char address[ADDRESS_SIZE];

	return json_string(address_format(&card->address, address));
}

static json_t *conditions_to_json(const struct conditions *conditions)
{
	json_t *object = json_object(), *names = json_null();
	struct words throttles __free(words) = {};
	enum reading reading;
	const char *name;

	for (reading = 0; reading < READING_COUNT; reading++)
		json_put(object, reading_names[reading], figure(conditions->readings[reading]));

	if (conditions->knows_throttles)
		names = json_array();
	throttles_name(&throttles, conditions->throttles);
	for_each_word(name, &throttles)
		json_push(names, json_string(name));
	json_put(object, "throttle_reasons", names);
	return object;
}

static void put_ruling(json_t *object, const struct ruling *ruling)
{
	json_put(object, "verdict", json_string(verdict_names[ruling->verdict]));
	json_put(object, "cause", json_text(ruling->cause ? ruling->cause->name : NULL));
}

static json_t *rates_to_json(const struct card_record *card, const struct judgement *judgement)
{
	json_t *all = json_object();
	enum mode mode;

	for_each_mode(mode) {
		const struct rate *rate = &card->rates[mode];
		json_t *object;

		if (!rate->is_present)
			continue;
		object = json_object();
		put_ruling(object, &judgement->modes[mode]);
		json_put(object, "flop_per_sm_clock", figure(rate->flop_per_sm_clock));
		json_put(object, "spread", figure(rate->spread));
		json_put(object, "odd_sms", json_integer(rate->odd_sms));
		json_put(object, "wrong", json_boolean(rate->is_wrong));
		json_put(all, modes[mode].name, object);
	}
	return all;
}

static json_t *gemm_to_json(const struct gemm *gemm)
{
	json_t *object = json_object();

	json_put(object, "mode", json_string(modes[gemm->mode].name));
	json_put(object, "size", json_integer(gemm->size));
	json_put(object, "tflops", figure(gemm->tflops));
	json_put(object, "spread", figure(gemm->spread));
	json_put(object, "uncertainty", figure(gemm->uncertainty));
	json_put(object, "checked_outputs", json_integer(gemm->checked_outputs));
	json_put(object, "worst_error", figure(gemm->worst_error));
	json_put(object, "wrong", json_boolean(gemm->is_wrong));
	json_put(object, "conditions", conditions_to_json(&gemm->conditions));
	return object;
}

static json_t *soak_to_json(const struct soak *soak)
{
	if (soak->end == SOAK_NOT_RUN)
		return json_null();
	return json_pack("{s:s,s:o,s:o,s:o}", "end", soak_end_names[soak->end],
			 "seconds", figure(soak->seconds), "gemms", figure(soak->gemms),
			 "conditions", conditions_to_json(&soak->conditions));
}

static json_t *estimate_to_json(const struct estimate *estimate)
{
	if (isnan(estimate->median))
		return json_null();
	return json_pack("{s:o,s:o,s:o,s:o}", "mean", figure(estimate->mean),
			 "median", figure(estimate->median), "spread", figure(estimate->spread),
			 "uncertainty", figure(estimate->uncertainty));
}

static json_t *job_to_json(const struct job *job)
{
	json_t *object = json_object();

	json_put(object, "label", json_text(job->label));
	json_put(object, "command_tag", text_or_null(job->command_tag));
	json_put(object, "runs", json_integer(job->runs));
	json_put(object, "warmed_up", json_boolean(job->has_warmed_up));
	json_put(object, "seconds", estimate_to_json(&job->seconds));
	json_put(object, "joules", estimate_to_json(&job->joules));
	json_put(object, "figure", estimate_to_json(&job->figure));
	json_put(object, "unit", job_has_figure(job) ? json_text(job->unit) : json_null());
	json_put(object, "figure_is_rate", json_boolean(job->is_rate));
	json_put(object, "mean_load_percent", figure(job->mean_load));
	json_put(object, "peak_load_percent", figure(job->peak_load));
	json_put(object, "memory_load_percent", figure(job->memory_load));
	json_put(object, "compute_processes", figure(job->processes));
	json_put(object, "cards_used", figure(job->cards));
	json_put(object, "other_cpu_load", figure(job->other_cpus));
	json_put(object, "cpu_governor", text_or_null(job->governor));
	json_put(object, "conditions", conditions_to_json(&job->conditions));
	return object;
}

static json_t *card_to_json(const struct card_record *card)
{
	json_t *object = json_object(), *gemms = json_array(), *notes = json_array();
	struct judgement judgement = judge(card);
	const struct card_word *word;
	int i;

	json_put(object, "address", address_to_json(card));
	json_put(object, "name", json_text(card->name));
	json_put(object, "compute_capability",
		 json_sprintf("%d.%d", CAPABILITY_MAJOR(card->capability),
			      CAPABILITY_MINOR(card->capability)));
	json_put(object, "sm_count", json_integer(card->sm_count));
	put_ruling(object, &judgement.card);
	for (word = card_words; word->key; word++)
		json_put(object, word->key, text_or_null((const char *)card + word->offset));
	json_put(object, "module_disagrees", json_boolean(judgement.module_disagrees));
	json_put(object, "modes", rates_to_json(card, &judgement));
	json_put(object, "conditions", conditions_to_json(&card->conditions));

	for (i = 0; i < card->gemm_count; i++)
		json_push(gemms, gemm_to_json(&card->gemms[i]));
	for (i = 0; i < card->note_count; i++)
		json_push(notes, json_text(card->notes[i]));
	json_put(object, "gemm", gemms);
	json_put(object, "soak", soak_to_json(&card->soak));
	json_put(object, "job", card_has_job(card) ? job_to_json(&card->job) : json_null());
	json_put(object, "notes", notes);
	json_put(object, "error", text_or_null(card->error));
	return object;
}

json_t *record_to_json(const struct record *record)
{
	json_t *cards = json_array();
	int i;

	for (i = 0; i < record->count; i++)
		json_push(cards, card_to_json(&record->cards[i]));
	return json_pack("{s:i,s:s,s:o}", "format", RECORD_FORMAT, "written_by",
			 "tcunlock-verify " TCU_VERSION, "cards", cards);
}

static void put_gain(json_t *object, const struct row *row)
{
	json_put(object, "before", figure(row->sides[BEFORE].value));
	json_put(object, "after", figure(row->sides[AFTER].value));
	json_put(object, "gain", figure(row->gain));
	json_put(object, "gain_low", figure(row->low));
	json_put(object, "gain_high", figure(row->high));
	json_put(object, "answer", json_text(answer_names[row_answer(row)]));
	json_put(object, "advice", json_text(row_advice(row)));
	json_put(object, "changed", json_boolean(row->has_changed));
	json_put(object, "gain_from", json_text(source_names[row->source]));
}

static json_t *row_to_json(const struct row *row)
{
	json_t *object = json_object();

	json_put(object, "kind", json_string(row->size ? "gemm" : "mma"));
	json_put(object, "mode", json_string(modes[row->mode].name));
	json_put(object, "size", row->size ? json_integer(row->size) : json_null());
	put_gain(object, row);
	json_put(object, "lags_instruction_rate", json_boolean(row->lags));
	return object;
}

static json_t *job_gain_to_json(const struct job_gain *job)
{
	json_t *object = json_object();

	json_put(object, "label", json_text(job->label));
	json_put(object, "unit", json_text(job->unit));
	put_gain(object, &job->row);
	json_put(object, "single", json_boolean(isnan(job->row.low)));
	json_put(object, "joules_before", figure(job->joules[BEFORE]));
	json_put(object, "joules_after", figure(job->joules[AFTER]));
	json_put(object, "energy_change", figure(job->energy_change));
	return object;
}

json_t *comparison_to_json(const struct comparison *comparison)
{
	json_t *object = json_object(), *rows = json_array(), *differences = json_array();
	enum side side;
	int i;

	json_put(object, "address", address_to_json(comparison->cards[AFTER]));
	for_each_side(side)
		json_put(object, side_names[side],
			 json_string(verdict_names[judge(comparison->cards[side]).card.verdict]));
	for (i = 0; i < comparison->row_count; i++)
		json_push(rows, row_to_json(&comparison->rows[i]));
	for (i = 0; i < comparison->difference_count; i++)
		json_push(differences,
			  json_pack("{s:s,s:o}", "name", comparison->differences[i].name,
				    "text", json_text(comparison->differences[i].text)));
	json_put(object, "figures", rows);
	json_put(object, "job",
		 comparison->job.label ? job_gain_to_json(&comparison->job) : json_null());
	json_put(object, "differences", differences);
	return object;
}
