/* SPDX-License-Identifier: GPL-2.0 */
/* The names of the scopes, for type files, sysfs and the log. */
#ifndef PMUBOX_SCOPE_H
#define PMUBOX_SCOPE_H

#include "lib/port.h"

#define PMUBOX_NUM_SCOPES	(PMUBOX_SCOPE_FABRIC + 1)

static inline const char *pmubox_scope_name(enum pmubox_scope scope)
{
	static const char *const names[PMUBOX_NUM_SCOPES] = {
		[PMUBOX_SCOPE_DIE] = "die",
		[PMUBOX_SCOPE_PACKAGE] = "package",
		[PMUBOX_SCOPE_NODE] = "node",
		[PMUBOX_SCOPE_L3] = "l3",
		[PMUBOX_SCOPE_FABRIC] = "fabric",
	};

	return names[scope];
}

#endif
