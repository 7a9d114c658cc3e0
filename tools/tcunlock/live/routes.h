/* SPDX-License-Identifier: GPL-2.0-only */
/* How each card can be tried, and what stands in the way. Nothing here changes anything. */
#ifndef ROUTES_H
#define ROUTES_H

#include "boot/scenario.h"
#include "stack.h"
#include "users.h"

/* One try takes one route: the first of these that any card can take. */
enum route {
	ROUTE_LIVE,	/* reload the driver, and unlock as it binds */
	ROUTE_MEASURE,	/* the card is at full rate already */
	ROUTE_BOOT,	/* only a boot can unlock it */
	ROUTE_NONE,
	ROUTE_COUNT
};

extern const char * const route_names[ROUTE_COUNT];

struct candidate {
	const struct pci_card *card;
	enum route route;
	const char *obstacle;	/* why that is not ROUTE_LIVE, as a stable keyword; or NULL */
	char *why;		/* the same in sentences */
};

struct routes {
	struct system system;
	struct settings wanted;		/* as the route would have them; never written */
	struct scenario scenario;	/* of those two */
	const struct kernel *kernel;	/* the running one; NULL if it is no longer installed */
	struct stack stack;
	struct users users;
	struct candidate *candidate;
	size_t count;
	struct words cards[ROUTE_COUNT];	/* their addresses */
	enum route taken;
	bool every_boot;	/* the owner has enabled that, so there is no boot to arm */
	char *console_fix;	/* the line that the boot needs in CONSOLE_OPTIONS_PATH, or NULL */
	struct findings findings;
};

static inline struct candidate *candidate_at(const struct routes *routes, size_t index)
{
	return index < routes->count ? &routes->candidate[index] : NULL;
}

#define for_each_candidate(each, routes) \
	for (size_t s_ = 0; ((each) = candidate_at(routes, s_)); s_++)

/* Of the cards @named, or if there are none, of those that the settings name. */
void routes_find(struct routes *routes, const struct words *named);

/* Read the stack and its users again, since measuring takes time. */
void routes_look_again(struct routes *routes);

void free_routes(struct routes *routes);

#endif
