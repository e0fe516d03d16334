/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_EXPORT_H
#define PMUBOX_SHIM_EXPORT_H

/* A declaration, so that the semicolon after it is not a stray one. */
#define EXPORT_SYMBOL_GPL(...) _Static_assert(1, "")

#endif
