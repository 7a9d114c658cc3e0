// SPDX-License-Identifier: GPL-2.0-only
/* Samples in a thread of its own, since NVML can be slow and the job's output must not wait. */
#include <math.h>
#include <pthread.h>
#include <semaphore.h>

#include "cuda/telemetry.h"
#include "lib/output.h"
#include "record/stats.h"
#include "watch.h"

#define SAMPLE_NS	100000000L
#define NS_PER_SECOND	1000000000L

struct average {
	double sum, count;
};

struct watched_card {
	struct telemetry telemetry;
	struct average load, memory_load;
	double peak_load, processes;
	double others, load_before;	/* the most, between the runs */

	/* The clocks of a card that waits for the job to start would say nothing of its work. */
	struct sampler working, waiting;

	double joules_at_start;
	struct average watts;
};

struct watch {
	struct record *record;
	struct watched_card *cards;
	double began;
	pthread_t thread;
	sem_t stop;
};

static void average_add(struct average *average, double value)
{
	if (!isnan(value)) {
		average->sum += value;
		average->count++;
	}
}

static double average_of(const struct average *average)
{
	return average->count ? average->sum / average->count : NAN;
}

static void sample(struct watched_card *card)
{
	const struct telemetry *telemetry = &card->telemetry;
	struct load loads = telemetry_load(telemetry);
	double load = loads.card;

	average_add(&card->load, load);
	average_add(&card->memory_load, loads.memory);
	average_add(&card->watts, telemetry_watts(telemetry));
	card->peak_load = fmax(card->peak_load, load);
	telemetry_sample(telemetry, load >= BUSY_PERCENT ? &card->working : &card->waiting);
	if (load >= BUSY_PERCENT && card->working.calls % PROCESS_SAMPLE_INTERVAL == 1)
		card->processes = fmax(card->processes, telemetry_processes(telemetry));
}

static bool is_stopped_after_pause(struct watch *watch)
{
	struct timespec until;

	clock_gettime(CLOCK_MONOTONIC, &until);
	until.tv_nsec += SAMPLE_NS;
	until.tv_sec += until.tv_nsec / NS_PER_SECOND;
	until.tv_nsec %= NS_PER_SECOND;
	return !sem_clockwait(&watch->stop, CLOCK_MONOTONIC, &until);
}

static void *keep_sampling(void *argument)
{
	struct watch *watch = argument;
	int i;

	do {
		for (i = 0; i < watch->record->count; i++)
			sample(&watch->cards[i]);
	} while (!is_stopped_after_pause(watch));
	return NULL;
}

struct watch *watch_create(struct record *record)
{
	struct watch *watch = xmalloc(sizeof(*watch));
	int i;

	*watch = (struct watch){
		.record = record,
		.cards = must(calloc(record->count, sizeof(*watch->cards))),
	};
	sem_init(&watch->stop, 0, 0);
	for (i = 0; i < record->count; i++) {
		struct watched_card *card = &watch->cards[i];

		card->peak_load = NAN;
		card->processes = NAN;
		card->others = NAN;
		card->load_before = NAN;
		telemetry_attach(&card->telemetry, &record->cards[i]);
	}
	return watch;
}

void watch_start(struct watch *watch)
{
	struct watched_card *card, *end = watch->cards + watch->record->count;

	/* While the job runs, its own processes and load cannot be told from others'. */
	for (card = watch->cards; card < end; card++) {
		telemetry_look_for_others(&card->telemetry);
		card->others = fmax(card->others, card->telemetry.processes_before);
		card->load_before = fmax(card->load_before, card->telemetry.load_before);
	}
	for (card = watch->cards; card < end; card++) {
		card->watts = (struct average){};
		card->joules_at_start = telemetry_joules(&card->telemetry);
	}
	watch->began = now();
	errno = pthread_create(&watch->thread, NULL, keep_sampling, watch);
	if (errno)
		die("cannot watch the job: %m");
}

void watch_stop(struct watch *watch, double joules[MAX_CARDS])
{
	int i;

	sem_post(&watch->stop);
	pthread_join(watch->thread, NULL);
	for (i = 0; i < watch->record->count; i++) {
		struct watched_card *card = &watch->cards[i];

		/* Not every card counts its energy. */
		joules[i] = telemetry_joules(&card->telemetry) - card->joules_at_start;
		if (!(joules[i] > 0))
			joules[i] = average_of(&card->watts) * (now() - watch->began);
		if (!(joules[i] >= MIN_SPEED))
			joules[i] = NAN;
	}
}

void watch_finish(struct watch *watch)
{
	int i;

	for (i = 0; i < watch->record->count; i++) {
		struct job *job = &watch->record->cards[i].job;
		struct watched_card *card = &watch->cards[i];

		sampler_finish(card->working.calls ? &card->working : &card->waiting,
			       &job->conditions);
		job->conditions.readings[READING_COMPUTE_PROCESSES] = card->others;
		job->conditions.readings[READING_LOAD_BEFORE] = card->load_before;
		job->mean_load = round(average_of(&card->load));
		job->memory_load = round(average_of(&card->memory_load));
		job->peak_load = card->peak_load;
		job->processes = card->processes;
	}
	sem_destroy(&watch->stop);
	free(watch->cards);
	free(watch);
}
