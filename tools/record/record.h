/* SPDX-License-Identifier: GPL-2.0-only */
/* What a run found. It holds no verdicts: those are worked out from it whenever they are needed. */
#ifndef RECORD_H
#define RECORD_H

#include "conditions.h"
#include "lib/address.h"
#include "lib/compiler.h"
#include "modes.h"

#define RECORD_FORMAT	1

#define MAX_CARDS	64
#define MAX_GEMMS	32
#define MAX_NOTES	8
#define WORD_SIZE	96
#define TEXT_SIZE	512

/* Beyond any real figure, and still narrow enough to print. */
#define MAX_FIGURE	1e12
#define MIN_SPEED	0.000001

/* From this load on, a card has more to do than to show a desktop. */
#define BUSY_PERCENT	20

/* Power limits this close are the same: NVML rounds, and a laptop's limit drifts. */
#define LIMIT_TOLERANCE	0.01

/* Saved records are searched for this text, so it must not change. */
#define NOTE_SHORT_OF_MEMORY	"Memory is short, so some GEMMs are smaller or left out."

/* A figure that is not known is NaN, and such a text is empty. */
struct rate {
	bool is_present;
	bool is_wrong;
	double flop_per_sm_clock;
	double spread;
	int odd_sms;			/* how many run at another rate than the median one */
};

struct gemm {
	enum mode mode;
	int size;
	bool is_wrong;
	int checked_outputs;
	double worst_error;		/* as a fraction of what rounding allows */
	double tflops;
	double spread;
	double uncertainty;		/* the standard error of tflops, as a fraction of it */
	struct conditions conditions;
};

enum soak_end {
	SOAK_NOT_RUN,
	SOAK_PASSED,
	SOAK_WRONG,
	SOAK_SLOWDOWN,
	SOAK_CUT_SHORT,
	SOAK_CRASHED,
	SOAK_END_COUNT
};

extern const char *const soak_end_names[SOAK_END_COUNT];

struct soak {
	enum soak_end end;
	double seconds;
	double gemms;
	struct conditions conditions;
};

/* Of several timings. The last two are fractions of the figure, and unknown for one timing. */
struct estimate {
	double mean;			/* geometric; older records have only the median */
	double median;
	double spread;
	double uncertainty;		/* the standard error */
};

#define UNKNOWN_ESTIMATE	((struct estimate){ NAN, NAN, NAN, NAN })

static inline double estimate_value(const struct estimate *estimate)
{
	return estimate->mean > 0 ? estimate->mean : estimate->median;
}

/* The owner's own command, as one card saw it. Neither its text nor its output is here. */
struct job {
	char label[WORD_SIZE];		/* empty if there was no job */
	char command_tag[WORD_SIZE];	/* tells two commands apart */
	char governor[WORD_SIZE];
	int runs;
	bool has_warmed_up;

	struct estimate seconds;	/* unknown for a server, which always has a figure */
	struct estimate joules;
	struct estimate figure;		/* that the job printed */
	char unit[WORD_SIZE];		/* of the figure */
	bool is_rate;			/* so more is better; or else it is a time */

	double mean_load, peak_load;	/* of the card, in percent */
	double memory_load;		/* for how much of the time its memory was busy, likewise */
	double processes;		/* the most on it at once, the job's included */
	double cards;			/* how many worked */
	double other_cpus;		/* how many CPUs other programs kept busy */
	struct conditions conditions;
};

/* What one run found of one card. */
struct card_record {
	struct tcu_address address;
	char name[TEXT_SIZE];
	int capability;
	int sm_count;
	int ordinal, device;		/* CUDA's number and handle for it, during a run */

	char tag[WORD_SIZE];		/* tells two cards of one model apart */
	char time[WORD_SIZE];
	char driver[WORD_SIZE];
	char cublas[WORD_SIZE];
	char tf32_override[WORD_SIZE];
	char module_rate[WORD_SIZE];

	struct rate rates[MODE_COUNT];
	struct conditions conditions;	/* of the rates, which are taken in turns */
	struct gemm gemms[MAX_GEMMS];
	int gemm_count;
	struct soak soak;
	struct job job;

	char notes[MAX_NOTES][TEXT_SIZE];
	int note_count;
	char error[TEXT_SIZE];		/* why the run ended early */
};

/* The members of WORD_SIZE, and their keys in a saved record. Ends with an empty row. */
struct card_word {
	const char *key;
	size_t offset;
};

extern const struct card_word card_words[];

struct record {
	struct card_record *cards;
	int count;
	char written_by[WORD_SIZE];	/* the release that saved it, if it was read from a file */
};

/* The new card is blank. Pointers to the others do not survive this. */
struct card_record *record_add(struct record *record);
void record_remove(struct record *record, int index);
void record_free(struct record *record);

/* Drop every card that @targets does not name. Dies, naming @source, if one of them is missing. */
void record_select(struct record *record, const struct tcu_targets *targets, const char *source);

/* Notes and errors are saved and shared, so they never name a path. */
__printf(2, 3) void card_note(struct card_record *card, const char *format, ...);
bool card_has_note(const struct card_record *card, const char *text);

/* Keeps the first error. Returns -EIO. */
__printf(2, 3) int card_fail(struct card_record *card, const char *format, ...);

/* A crash in a soak counts: it is how a marginal voltage often shows. */
bool card_is_wrong(const struct card_record *card);

/* How fast a card gives wrong answers is of no use, and could only mislead. */
void card_drop_speeds_if_wrong(struct card_record *card);

const struct gemm *card_find_gemm(const struct card_record *card, enum mode mode, int size);

/* The lowest or highest that @reading was in any figure, with fmin or fmax for @pick. */
double card_extreme(const struct card_record *card, enum reading reading,
		    double (*pick)(double a, double b));
bool card_has_lowered_limit(const struct card_record *card);
bool card_was_busy(const struct card_record *card);

/* Makes it no job, with every figure unknown. */
void job_init(struct job *job);

static inline bool card_has_job(const struct card_record *card)
{
	return *card->job.label;
}

static inline bool job_has_figure(const struct job *job)
{
	return job->figure.median > 0;
}

/* False if that is not known. */
bool job_hardly_used_card(const struct job *job);

#endif
