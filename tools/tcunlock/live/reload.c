// SPDX-License-Identifier: GPL-2.0-only
/* reload.sh does the work. This tells it how the machine is now, and checks it afterwards. */
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "boot/console.h"
#include "host/child.h"
#include "host/module_state.h"
#include "lib/output.h"
#include "lib/root.h"
#include "lib/tree.h"
#include "nodes.h"
#include "reload.h"

#define LOCK_NAME	"tcunlock-try.lock"

/* The bits of the script's exit status. Any other means that it never started. */
#define NOT_LOADED	16
#define CALLED_OFF	32
#define SERVICE_FAILED	64

/* The owner's options for our module that a try obeys. */
static const char * const kept[] = { "resume", "hibernate" };

static int lock = -1;

void reload_lock(void)
{
	char *folder __free(text) = root_path("/run");
	char *path __free(text) = xasprintf("%s/" LOCK_NAME, folder ?: "/nonexistent");

	if (geteuid())
		die("this needs root: run 'sudo tcunlock try'");
	lock = open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (lock < 0)
		die("cannot make %s: %s", path, strerror(errno));
	if (!flock(lock, LOCK_EX | LOCK_NB))
		return;
	caution("waiting for another try to finish");
	flock(lock, LOCK_EX);
}

static void add_list(struct words *variables, const char *name, const struct words *list)
{
	char *lines __free(text) = words_join(list, "\n");

	words_add(variables, "%s=%s%s", name, lines, list->count ? "\n" : "");
}

static void add_targets(struct words *variables, const char *name, const struct words *cards)
{
	char *list __free(text) = words_join(cards, ",");

	words_add(variables, "%s=%s", name, cards->count ? list : "none");
}

/* The cards that the loaded module would unlock again after a suspend. It must go on doing so. */
static void list_unlocked(struct words *addresses, const struct routes *routes)
{
	const struct pci_card *card;
	struct card_state state;

	for_each_card(card, &routes->system.cards) {
		card_state_read(&state, card->address);
		if (is_word(state.rate, "full") &&
		    matches(state.reason, "@(confirmed|found-full|driver-bound)"))
			words_add(addresses, "%s", card->address);
		card_state_free(&state);
	}
}

static void describe_module(struct words *variables, const struct routes *routes)
{
	struct words parameters __free(words) = {};
	struct words targets __free(words) = {};
	const char *address;
	size_t i;

	words_add(&parameters, "guard=%s", is_word(routes->wanted.guard, "off") ? "off" : "on");

	/* As at a boot. The module can see a console on a card where we cannot. */
	words_add(&parameters, "keep_console=%d",
		  console_foresee(&routes->system, routes->kernel).left_alone);
	for (i = 0; i < ARRAY_SIZE(kept); i++) {
		const char *value = modprobe_option(&routes->system.modprobe, "tcunlock", kept[i]);

		if (value)
			words_add(&parameters, "%s=%d", kept[i], option_is_on(value));
	}
	words_add(variables, "OUR_MODULE=%s", routes->kernel->module_path);
	add_list(variables, "PARAMETERS", &parameters);
	add_list(variables, "CARDS", &routes->cards[ROUTE_LIVE]);

	list_unlocked(&targets, routes);
	if (tree_has("/sys/module/tcunlock"))
		add_targets(variables, "FORMER_TARGETS", &targets);
	for_each_word(address, &routes->cards[ROUTE_LIVE])
		words_add_once(&targets, address);
	add_targets(variables, "TARGETS", &targets);
}

static void describe_driver(struct words *variables, const struct routes *routes)
{
	const struct words *top_down = &routes->stack.modules;
	struct words bottom_up __free(words) = {};
	struct words nodes __free(words) = {};
	size_t i;

	for (i = top_down->count; i--;)
		words_add(&bottom_up, "%s", top_down->word[i]);
	nodes_list(&nodes);
	add_list(variables, "UNITS", &routes->users.helpers);
	add_list(variables, "TOP_DOWN", top_down);
	add_list(variables, "BOTTOM_UP", &bottom_up);
	add_list(variables, "DRIVER_OPTIONS", &routes->stack.options);
	add_list(variables, "NODES", &nodes);
}

/* Returns the exit status. Each line that the script printed is added to @said. */
static int run_step(const char *step, const struct words *machine, struct words *said)
{
	struct words variables __free(words) = {};
	struct words lines __free(words) = {};
	char *output __free(text) = NULL;
	const char *word;
	int status;

	words_add(&variables, "STEP=%s", step);
	for_each_word(word, machine)
		words_add(&variables, "%s", word);
	status = child_run_apart(reload_script, &variables, lock, &output);
	words_cut(&lines, output, "\n");
	for_each_word(word, &lines)
		words_add_once(said, word);
	return status;
}

/* By looking, and not by the script's word. */
static bool driver_is_back(const struct stack *before, const char *said, struct words *remarks)
{
	struct stack now __free(stack) = {};
	const char *module, *option, *lowest = NULL;

	stack_read(&now);
	for_each_word(module, &before->modules)
		if (!words_has(&now.modules, module))
			lowest = module;
	if (lowest) {
		complain("%s did not come back (%s); see 'sudo dmesg'", lowest, said);
		return false;
	}
	for_each_word(option, &before->options)
		if (!words_has(&now.options, option))
			words_add(remarks, "The driver came back without this option: %s", option);
	return true;
}

static enum reload judge(int status, const struct routes *routes, const struct words *lines,
			 struct words *remarks)
{
	char *said __free(text) = words_join(lines, "; ");
	bool is_back = driver_is_back(&routes->stack, said, remarks);

	if (status == CHILD_KILLED) {
		complain("the driver's reload was killed twice; reboot to put all back");
		return RELOAD_INCOMPLETE;
	}
	if (status == NOT_LOADED || status & ~(CALLED_OFF | SERVICE_FAILED)) {
		complain("the tcunlock module did not load (%s); see 'sudo tcunlock doctor'", said);
		return RELOAD_CALLED_OFF;
	}
	if (status & SERVICE_FAILED)
		complain("NVIDIA's services did not all start again (%s)", said);
	if (status & CALLED_OFF) {
		complain("the driver could not be %s, so nothing was unlocked (%s)",
			 is_back ? "unloaded" : "reloaded", said);
		return RELOAD_CALLED_OFF;
	}
	return is_back && !status ? RELOAD_DONE : RELOAD_INCOMPLETE;
}

enum reload reload_unlock(const struct routes *routes, const struct words *tuning,
			  struct words *remarks)
{
	struct words machine __free(words) = {};
	struct words majors __free(words) = {};
	struct words said __free(words) = {};
	enum reload reload;
	int status;

	describe_module(&machine, routes);
	describe_driver(&machine, routes);
	add_list(&machine, "TUNING", tuning);
	driver_majors(&majors);

	status = run_step("unlock", &machine, &said);
	if (status == CHILD_KILLED)
		status = run_step("put_back", &machine, &said);

	reload = judge(status, routes, &said, remarks);
	if (reload == RELOAD_DONE)
		nodes_remark_on_containers(remarks, &majors);
	return reload;
}
