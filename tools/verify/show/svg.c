// SPDX-License-Identifier: GPL-2.0-only
/* Draws comparisons as a bar chart. */
#include <math.h>
#include <stdio.h>

#include "job_text.h"
#include "lib/alloc.h"
#include "lib/output.h"
#include "record/verdict.h"
#include "svg.h"

#define WIDTH		1080
#define MARGIN		20
#define BAR_LEFT	160
#define BAR_LENGTH	440
#define BAR_HEIGHT	14
#define LINE_HEIGHT	18
#define GAP		8

static const char style[] =
	"text { font: 13px sans-serif; fill: #1f2328 }\n"
	".title { font-size: 16px; font-weight: bold } .heading { font-weight: bold }\n"
	".before { fill: #afb8c1 } .after { fill: #2da44e } .doubted { fill: #d4a72c }\n";

/* Lines go down the page, and @y is the baseline of the latest. */
struct canvas {
	FILE *out;
	int y;
};

static void put_escaped(FILE *out, const char *text)
{
	char *escaped = escape(text);
	const char *next;

	for (next = escaped; *next; next++) {
		/* U+FFFE and U+FFFF are good UTF-8, but not allowed in XML. */
		if (!strncmp(next, "\xef\xbf\xbe", 3) || !strncmp(next, "\xef\xbf\xbf", 3)) {
			fputc('?', out);
			next += 2;
		} else if (strchr("<>&", *next)) {
			fprintf(out, "&#%d;", *next);
		} else {
			fputc(*next, out);
		}
	}
	free(escaped);
}

static __printf(4, 5) void draw_text(struct canvas *canvas, int x, const char *class,
				     const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);

	fprintf(canvas->out, "<text class=\"%s\" x=\"%d\" y=\"%d\">", class, x, canvas->y);
	put_escaped(canvas->out, text);
	fputs("</text>\n", canvas->out);
	free(text);
}

/* A job's row has no @label, since a heading of any length stands over it. */
static void draw_row(struct canvas *canvas, const struct row *row, const char *label, double scale,
		     enum side first)
{
	bool is_doubted = row->source == SOURCE_DOUBTFUL || row->source == SOURCE_OTHER;
	char text[WORD_SIZE];
	enum side side;

	canvas->y += GAP;
	for (side = first; side < SIDES; side++) {
		double value = row->sides[side].value;
		int length = lround(BAR_LENGTH * value / scale), end = BAR_LEFT + length + GAP;
		int digits = *label ? 1 : job_decimals(value);

		canvas->y += LINE_HEIGHT;
		if (side == first)
			draw_text(canvas, MARGIN, "label", "%s", label);
		fprintf(canvas->out,
			"<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n",
			side == AFTER && is_doubted ? "doubted" : side_names[side],
			BAR_LEFT, canvas->y + 2 - BAR_HEIGHT, length, BAR_HEIGHT);
		if (first == AFTER)
			draw_text(canvas, end, "value", "%.*f", digits, value);
		else if (side == BEFORE)
			draw_text(canvas, end, "value", "%.*f before", digits, value);
		else
			draw_text(canvas, end, "value", "%.*f after, %s", digits, value,
				  row_gain(row, text));
	}
}

/* Unless @text is NULL. */
static void draw_line(struct canvas *canvas, int gap, const char *class, const char *text)
{
	if (!text)
		return;
	canvas->y += gap + LINE_HEIGHT;
	draw_text(canvas, MARGIN, class, "%s", text);
}

static void draw_job(struct canvas *canvas, const struct job_gain *job, enum side first)
{
	char *energy __free(text) = describe_energy_change(job);
	const struct row *row = &job->row;
	char gain[WORD_SIZE];

	canvas->y += 2 * LINE_HEIGHT;
	draw_text(canvas, MARGIN, "heading", "Job %s, in %s%s%s", job->label, job->unit,
		  first == BEFORE ? ": " : "", first == BEFORE ? row_gain(row, gain) : "");
	draw_row(canvas, row, "", fmax(row->sides[BEFORE].value, row->sides[AFTER].value), first);
	if (first == BEFORE) {
		draw_line(canvas, GAP, "value", energy);
		draw_line(canvas, GAP, "advice", row_advice(row));
	}
}

static void draw_card(struct canvas *canvas, const struct comparison *comparison)
{
	const struct card_record *before = comparison->cards[BEFORE];
	const struct card_record *after = comparison->cards[AFTER];
	enum side first = before == after ? AFTER : BEFORE;
	char address[ADDRESS_SIZE], label[WORD_SIZE];
	int i;

	canvas->y += 2 * LINE_HEIGHT;
	draw_text(canvas, MARGIN, "title", "%s at %s: %s%s%s", after->name,
		  address_format(&after->address, address),
		  first == BEFORE ? verdict_names[judge(before).card.verdict] : "",
		  first == BEFORE ? ", then " : "", verdict_names[judge(after).card.verdict]);

	for (i = 0; i < comparison->row_count; i++) {
		const struct row *row = &comparison->rows[i];

		draw_line(canvas, LINE_HEIGHT, "heading", row_heading(comparison, row));
		draw_row(canvas, row, row_label(row, label), row_scale(comparison, row), first);
	}
	draw_line(canvas, GAP, "advice", first == BEFORE ? gemm_advice(comparison) : NULL);
	if (comparison->job.label)
		draw_job(canvas, &comparison->job, first);

	canvas->y += GAP;
	for (i = 0; i < comparison->difference_count; i++)
		draw_line(canvas, 0, "difference", comparison->differences[i].text);
}

struct blob draw_svg(const struct comparison *comparisons, int count)
{
	char *body = NULL, *svg;
	size_t size;
	struct canvas canvas = { .out = must(open_memstream(&body, &size)) };
	int i;

	for (i = 0; i < count; i++)
		draw_card(&canvas, &comparisons[i]);
	must(fclose(canvas.out) ? NULL : body);

	svg = xasprintf("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\">\n"
			"<style>%s</style>\n"
			"<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
			WIDTH, canvas.y + MARGIN, style, body);
	free(body);
	return (struct blob){ (u8 *)svg, strlen(svg) };
}
