// SPDX-License-Identifier: GPL-2.0-only
/* Cuts a job's output into lines, and picks out those that have its figure. */
#include <math.h>
#include <stdio.h>

#include "amount.h"
#include "figure.h"

#define GAP		"..."
#define ESCAPE		0x1b

static const struct named_job *job_named(const char *name)
{
	const struct named_job *job;

	for (job = named_jobs; job->name; job++)
		if (!strcasecmp(name, job->name))
			return job;
	return NULL;
}

static const struct named_job *job_that_answers_to(const char *unit)
{
	const struct named_job *job;

	for (job = named_jobs; job->name; job++)
		if (job->answers_to_unit && !strcmp(unit, job->unit))
			return job;
	return NULL;
}

static char *describe_choices(const char *wanted)
{
	struct words names __free(words) = {};
	char *list __free(text) = NULL;
	const struct named_job *job;

	for (job = named_jobs; job->name; job++)
		words_add(&names, "%s", job->name);
	list = words_join(&names, ", ");
	return xasprintf("--figure takes a rate such as it/s, a time such as ms, %s (%s), not '%s'",
			 "or a job's name", list, wanted);
}

static char *add_form(struct finder *finder, const char *pattern)
{
	regex_t *form = &finder->forms[finder->form_count];
	int err = regcomp(form, pattern, REG_EXTENDED);
	char cause[WORD_SIZE] = "it needs parentheses around the figure";

	if (err)
		regerror(err, form, cause, sizeof(cause));
	else
		finder->form_count++;
	return err || !form->re_nsub ? xasprintf("--match '%s': %s", pattern, cause) : NULL;
}

static void add_job(struct finder *finder, const struct named_job *job)
{
	int i;

	finder->job = job;
	for (i = 0; i < MAX_FORMS && job->forms[i]; i++)
		if (add_form(finder, job->forms[i]))
			abort();
	if (job->no_run && regcomp(&finder->no_run, job->no_run, REG_EXTENDED | REG_NOSUB))
		abort();
}

char *finder_init(struct finder *finder, const char *wanted, const char *match)
{
	const struct named_job *job = job_named(wanted);
	const char *gap = strstr(wanted, GAP);
	const char *unit = job ? job->unit : gap ? skip_blanks(gap + strlen(GAP)) : wanted;

	*finder = (struct finder){
		.recorded_unit = job ? job->unit : wanted,
		.is_by_unit = !job && !match,
		.last.figure = NAN,
	};
	snprintf(finder->after, WORD_SIZE, "%.*s", gap ? (int)(gap - wanted) : 0, wanted);
	unit_init(&finder->unit, unit);
	if (finder->unit.kind == UNIT_UNKNOWN)
		return describe_choices(wanted);
	if (match && (job || gap))
		return xstrdup("with --match, --figure takes only the figure's unit");
	if (match)
		return add_form(finder, match);

	job = job ?: job_that_answers_to(unit);
	if (job)
		add_job(finder, job);
	return NULL;
}

void finder_restart(struct finder *finder)
{
	finder->last = (struct printed){ .figure = NAN };
	finder->to_pass_over = 0;
}

static struct finding find_by_form(const struct finder *finder, const char *line)
{
	char figure[MAX_LINE];
	regmatch_t found[2];
	int i;

	for (i = 0; i < finder->form_count; i++) {
		if (regexec(&finder->forms[i], line, 2, found, 0) || found[1].rm_so < 0)
			continue;

		/* A pattern that starts with its figure may have started in the middle of one. */
		if (found[1].rm_so == found[0].rm_so &&
		    follows_other_number(line, line + found[1].rm_so))
			return (struct finding){ true, NAN };
		snprintf(figure, sizeof(figure), "%.*s", found[1].rm_eo - found[1].rm_so,
			 line + found[1].rm_so);
		return (struct finding){
			true, figure_at(line, skip_blanks(figure), &finder->unit)
		};
	}
	return (struct finding){};
}

static struct finding find(struct finder *finder, const char *line)
{
	const char *after = strstr(line, finder->after);
	struct finding finding;

	if (!after)
		return (struct finding){};
	finding = find_by_form(finder, line);

	/* ComfyUI also lists how many seconds each of its parts took to load. */
	if (finder->is_by_unit && finding.is_there) {
		finder->last = (struct printed){ .figure = NAN };
		finder->lines_told = 0;
		finder->is_by_unit = false;
	}
	if (!finder->is_by_unit)
		return finding;
	return find_by_unit(line, *finder->after ? after + strlen(finder->after) : NULL,
			    &finder->unit);
}

static void search_line(struct finder *finder, struct line *line)
{
	struct finding finding = find(finder, line->text);
	const struct named_job *job = finder->job;
	struct printed *printed = &line->printed;

	if (job && job->no_run && !regexec(&finder->no_run, line->text, 0, NULL, 0))
		finder->to_pass_over = 1 + job->spoils_two;
	printed->kind = PRINTED_NOTHING;
	if (!finding.is_there)
		return;

	if (finder->to_pass_over && !finder->is_by_unit) {
		finder->to_pass_over--;
		printed->kind = PRINTED_NO_RUN;
	} else if (finding.value >= MIN_SPEED && finding.value <= MAX_FIGURE) {
		printed->kind = PRINTED_FIGURE;
	} else {
		printed->kind = PRINTED_UNREADABLE;
	}
	printed->figure = printed->kind == PRINTED_FIGURE ? finding.value : NAN;
	memcpy(printed->source, line->text, line->length + 1);
	if (printed->kind != PRINTED_NO_RUN || finder->last.kind == PRINTED_NOTHING)
		finder->last = *printed;
}

static void end_line(struct finder *finder, struct line *line, bool is_finished)
{
	line->text[line->length] = '\0';
	if (line->length)
		search_line(finder, line);
	line->length = 0;
	line->state = IN_TEXT;
	if (!is_finished || line->printed.kind == PRINTED_NOTHING)
		return;
	if (finder->on_line)
		finder->on_line(finder->context, &line->printed, finder->lines_told++);
	line->printed.kind = PRINTED_NOTHING;
}

/* Of a line that is too long, the end is kept, which is where figures stand. */
static void add_byte(struct line *line, char byte)
{
	if (line->length == MAX_LINE - 1) {
		line->length = MAX_LINE / 2 - 1;
		memmove(line->text, line->text + MAX_LINE / 2, line->length);
	}
	line->text[line->length++] = byte;
}

void finder_feed(struct finder *finder, struct line *line, const char *bytes, size_t count)
{
	const char *next;

	for (next = bytes; next < bytes + count; next++) {
		if (*next == '\n' || *next == '\r') {
			end_line(finder, line, *next == '\n');
		} else if (*next == ESCAPE) {
			line->state = IN_ESCAPE;
		} else if (line->state == IN_ESCAPE) {
			line->state = *next == '[' ? IN_CONTROL_SEQUENCE : IN_TEXT;
		} else if (line->state == IN_CONTROL_SEQUENCE) {
			/* Colours and cursor movements end with a letter. */
			line->state = *next >= '@' ? IN_TEXT : IN_CONTROL_SEQUENCE;
		} else {
			add_byte(line, *next == '\b' || !*next ? ' ' : *next);
		}
	}
}
