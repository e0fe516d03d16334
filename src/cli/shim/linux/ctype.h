/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_SHIM_CTYPE_H
#define PMUBOX_SHIM_CTYPE_H

#include <ctype.h>

#endif
