#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""choices.py TOOL LOADER ROOT SEED STEPS: a random life of a mock machine.

The owner types commands, the machine boots, unlocks fail, and cards come, go and are renumbered.
What the owner has agreed to is kept here, card by card, with no addresses. After each step the
real loader is asked what the next boot would unlock.
"""
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

TOOL, LOADER, ROOT = sys.argv[1], sys.argv[2], Path(sys.argv[3])
MODELS = ("1e04", "1e82", "1e84")
SLOTS = range(1, 6)
TICKET = ROOT / "sys/firmware/efi/efivars/TcunlockOnce-5c0f1a7e-3b9d-4c62-a8e4-7d21f6b0c953"
dice = random.Random(int(sys.argv[4]))

# A card is (slot, model).
fitted = {1: MODELS[0], 2: MODELS[1], 3: MODELS[0]}
shift = 0
enabled, once, takes_all = False, False, True
named, left_out, failed, known = set(), set(), set(), set()


def present():
    return set(fitted.items())


def address(card):
    return f"0000:{sorted(fitted).index(card[0]) + 1 + shift:02x}:00.0"


def chosen():
    return ((present() | known) if takes_all else named) - left_out


def put(path, text):
    (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
    (ROOT / path).write_text(text)


def power_cycle():
    for folder in ("sys/devices", "sys/bus/pci/devices", "sys/class", "sys/module", "run"):
        shutil.rmtree(ROOT / folder, ignore_errors=True)
    (ROOT / "sys/bus/pci/devices").mkdir()
    for card in present():
        folder = f"devices/pci0000:00/0000:00:{card[0]:02x}.0/{address(card)}"
        for name, value in ("vendor", "10de"), ("device", card[1]), ("class", "030000"):
            put(f"sys/{folder}/{name}", f"0x{value}\n")
        (ROOT / "sys/bus/pci/devices" / address(card)).symlink_to(f"../../../{folder}")


def tool(*words):
    print("tcunlock", *words, flush=True)
    return subprocess.run([TOOL, "--root", ROOT, *words], capture_output=True, text=True)


def change(*words):
    """Each card that the command drops is named, by the owner or by the tool."""
    before = chosen() & present() if enabled else set()
    done = tool(*words)
    assert done.returncode == 0, done
    return before, " ".join(words) + done.stderr


def check_named(before, said):
    for card in before - chosen():
        assert address(card) in said, f"{address(card)} was dropped in silence"
    known.update(present())


def enable(*words, cards=None, add=False):
    global enabled, once, takes_all, named
    trial = dice.random() < 0.2
    words += tuple(map(address, cards or ())) + ("--once",) * trial + ("--add",) * add
    before, said = change("enable", "--force", *words)
    if "all" in words:
        takes_all = True
        left_out.clear()
    elif add and enabled and once == trial:
        named |= cards
    elif cards:
        takes_all, named = False, set(cards)
    left_out.difference_update(cards or ())
    enabled, once = True, trial
    check_named(before, said)


def some_cards():
    return set(dice.sample(sorted(present()), dice.randint(1, min(2, len(fitted)))))


def disable_all():
    global enabled
    change("disable")
    enabled = False


def disable_some():
    global enabled
    cards = some_cards()
    before, said = change("disable", *map(address, cards))
    left_out.update(cards)
    named.difference_update(cards)
    check_named(before, said)

    # It may also turn boots off, but only when that costs no card that is here.
    if not chosen() & present():
        enabled &= json.loads(tool("doctor", "--json").stdout)["enabled"]


def forget_gone():
    global enabled
    change("disable", "--gone")
    named.intersection_update(present())
    failed.intersection_update(present())
    if not chosen() & present():
        enabled &= json.loads(tool("doctor", "--json").stdout)["enabled"]


def loader_tries():
    """As the module would read its options, of which the last counts."""
    (ROOT / "loaded").unlink(missing_ok=True)
    subprocess.run([LOADER, "--root", ROOT], check=True)
    if not (ROOT / "loaded").exists():
        return set()
    options = dict(word.split("=") for word in (ROOT / "loaded").read_text().split() if "=" in word)
    if options["guard"] == "once" and not TICKET.exists():
        return set()
    return {card for card in present()
            if options["targets"] == "all" or address(card) in options["targets"]}


def boot():
    tried = loader_tries()
    TICKET.unlink(missing_ok=True)
    power_cycle()
    for card in sorted(tried):
        if dice.random() < 0.2:
            failed.add(card)
            put(f"sys/class/tcunlock/{address(card)}/outcome", "failed\n")
            put(f"sys/class/tcunlock/{address(card)}/reason", "booter-error\n")
    tool("monitor", "boot")


def open_the_case():
    global shift
    slot = dice.choice(SLOTS)
    if dice.random() < 0.4:
        shift = dice.randrange(3)
    elif slot in fitted and len(fitted) > 1 and dice.random() < 0.6:
        del fitted[slot]
    else:
        fitted[slot] = dice.choice(MODELS)
    print("cards:", {address(card): card for card in present()})
    power_cycle()


def check():
    armed = enabled and (not once or TICKET.exists())
    tried = loader_tries()
    assert tried == (chosen() & present() if armed else set()), (tried, chosen(), armed)

    cards = {card["address"]: card for card in json.loads(tool("status", "--json").stdout)["cards"]}
    sentence = json.loads(tool("--json").stdout)["next_boot"]
    promised, _, excepted = sentence.partition(" but ")
    for card in present():
        assert (cards[address(card)]["choice"] == "wanted") == (card in chosen()), cards
        assert card not in failed or cards[address(card)]["last_failure"], "a failure is forgotten"
        is_promised = "will try" in promised and address(card) not in excepted and (
            address(card) in promised or "each supported card" in promised)
        assert is_promised == (card in tried), sentence


STEPS = (enable, lambda: enable("all"), lambda: enable(cards=some_cards()),
         lambda: enable(cards=some_cards(), add=True), disable_all, disable_some, disable_some,
         forget_gone, boot, open_the_case, open_the_case, open_the_case)

power_cycle()
for _ in range(int(sys.argv[5])):
    dice.choice(STEPS)()
    check()
