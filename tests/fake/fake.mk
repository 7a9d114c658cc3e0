# SPDX-License-Identifier: GPL-2.0-only
# The fake CUDA, NVML and cuBLAS libraries. Included by tests/tests.mk.
