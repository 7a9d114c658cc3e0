# SPDX-License-Identifier: GPL-2.0-only
# Hand Ampere and Ada over without an FLR.
s/\(\.handover_by_flr\t*=\) true/\1 false/
