/* SPDX-License-Identifier: GPL-2.0 */
/* The filter, whose fields a box's counters share. */
#ifndef PMUBOX_FILTER_H
#define PMUBOX_FILTER_H

#include "engine/state.h"

/* Whether setting the request's fields would change one that is in use. */
static inline bool pmubox_filter_clashes(const struct pmubox_box *box,
					 const struct pmubox_request *request)
{
	return ((box->filter ^ request->filter) & box->filter_fields & request->fields) ||
	       (box->filter_fields && box->filter2 != request->filter2);
}

/* Returns 0 or -EIO. Unless @learned, it finds out what the fields read back as. */
int pmubox_filter_set(struct pmubox_box *box, const struct pmubox_request *request,
		      bool *learned);
/*
 * Gives the filter up to another tool, if a field that is in use has changed; or to
 * the in-tree driver, if that has any event on the box.
 */
void pmubox_filter_verify(struct pmubox_box *box);
/* Leaves no filter behind for an event that did not ask for one. */
void pmubox_filter_keep_only(struct pmubox_box *box, u64 fields);

#endif
