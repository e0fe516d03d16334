/* SPDX-License-Identifier: GPL-2.0 */
/* kernel.h has what the engine needs of it. */
