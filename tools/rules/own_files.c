// SPDX-License-Identifier: GPL-2.0-only
#include "own_files.h"

const char *settings_path = SETTINGS_PATH;
const char *watch_folder = LEDGER_FOLDER;
