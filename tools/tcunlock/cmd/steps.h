/* SPDX-License-Identifier: GPL-2.0-only */
/* A numbered list of what the owner has to do. */
#ifndef STEPS_H
#define STEPS_H

#include "lib/output.h"
#include "lib/words.h"

#define STEP_TRY	"Unlock, and measure the gain. This asks first, and then offers to keep it."

struct steps {
	struct words texts;
	struct words commands;	/* "" for a step that has none */
};

void step(struct steps *steps, const char *text, const char *command);
void steps_print(const struct steps *steps);
json_t *steps_json(const struct steps *steps);
void free_steps(struct steps *steps);

#endif
