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

struct loads {
	struct average card, memory;
};

struct watched_card {
	struct telemetry telemetry;
	struct loads always, while_busy;
	double peak_load, processes;
	double others, load_before;	/* the most, between the runs */

	/* The clocks of a card that waits for the job to start would say nothing of its work. */
	struct sampler working, waiting;

	double counter, counted_at;	/* the card's own count of joules, and when it was read */
	double joules;			/* since the start of this run */
};

struct watch {
	struct record *record;
	struct watched_card *cards;
	pthread_t thread;
	sem_t stop;

	pthread_mutex_t lock;		/* never held while NVML is called */
	struct work untaken;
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

static void loads_add(struct loads *loads, struct load load)
{
	average_add(&loads->card, load.card);
	average_add(&loads->memory, load.memory);
}

/* Since the last call. Not every card counts its energy. */
static double take_joules(struct watched_card *card)
{
	double counter = telemetry_joules(&card->telemetry), time = now();
	double joules = counter - card->counter;

	if (!(counter > 0 && joules >= 0))
		joules = telemetry_watts(&card->telemetry) * (time - card->counted_at);
	card->counter = counter;
	card->counted_at = time;
	card->joules += joules;
	return joules;
}

static void sample(struct watch *watch, int index)
{
	struct watched_card *card = &watch->cards[index];
	const struct telemetry *telemetry = &card->telemetry;
	struct load load = telemetry_load(telemetry);
	bool is_busy = load.card >= BUSY_PERCENT;
	double joules = take_joules(card);

	loads_add(&card->always, load);
	card->peak_load = fmax(card->peak_load, load.card);
	telemetry_sample(telemetry, is_busy ? &card->working : &card->waiting);
	if (!is_busy)
		return;

	loads_add(&card->while_busy, load);
	if (card->working.calls % PROCESS_SAMPLE_INTERVAL == 1)
		card->processes = fmax(card->processes, telemetry_processes(telemetry));
	pthread_mutex_lock(&watch->lock);
	watch->untaken.was_seen = true;
	watch->untaken.joules[index] += joules;
	pthread_mutex_unlock(&watch->lock);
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
			sample(watch, i);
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
		.lock = PTHREAD_MUTEX_INITIALIZER,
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
		take_joules(card);
		card->joules = 0;
	}
	errno = pthread_create(&watch->thread, NULL, keep_sampling, watch);
	if (errno)
		die("cannot watch the job: %m");
}

struct work watch_take_work(struct watch *watch)
{
	struct work work;

	pthread_mutex_lock(&watch->lock);
	work = watch->untaken;
	watch->untaken = (struct work){};
	pthread_mutex_unlock(&watch->lock);
	return work;
}

struct work watch_stop(struct watch *watch)
{
	struct work work;
	int i;

	sem_post(&watch->stop);
	pthread_join(watch->thread, NULL);
	work = watch_take_work(watch);
	for (i = 0; i < watch->record->count; i++) {
		take_joules(&watch->cards[i]);
		work.joules[i] = watch->cards[i].joules;
	}
	return work;
}

void watch_finish(struct watch *watch, bool counts_idle_time)
{
	int i;

	for (i = 0; i < watch->record->count; i++) {
		struct job *job = &watch->record->cards[i].job;
		struct watched_card *card = &watch->cards[i];
		const struct loads *loads = &card->while_busy;

		if (counts_idle_time || !loads->card.count)
			loads = &card->always;
		sampler_finish(card->working.calls ? &card->working : &card->waiting,
			       &job->conditions);
		job->conditions.readings[READING_COMPUTE_PROCESSES] = card->others;
		job->conditions.readings[READING_LOAD_BEFORE] = card->load_before;
		job->mean_load = round(average_of(&loads->card));
		job->memory_load = round(average_of(&loads->memory));
		job->peak_load = card->peak_load;
		job->processes = card->processes;
	}
	sem_destroy(&watch->stop);
	free(watch->cards);
	free(watch);
}
