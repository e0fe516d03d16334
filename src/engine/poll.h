/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_POLL_H
#define PMUBOX_POLL_H

#include "engine/domain.h"

/* Does one slice of the poll, and sets @domain->poll_at for the next. */
void pmubox_poll(struct pmubox_domain *domain);

#endif
