/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_EXPORT_H
#define PMUBOX_SHIM_EXPORT_H

#define EXPORT_SYMBOL_GPL(symbol) extern typeof(symbol) symbol

#endif
