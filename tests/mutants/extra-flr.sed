# SPDX-License-Identifier: GPL-2.0-only
# Hand Turing over with an FLR.
s/\(\.handover_by_flr\t*=\) false/\1 true/
