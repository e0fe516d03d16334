/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_LEFTOVER_H
#define PMUBOX_LEFTOVER_H

#include "engine/state.h"

/*
 * For a request that finds no counter. Clears one obstacle, if the tool that set it
 * up seems to be gone.
 */
void pmubox_clear_leftover(struct pmubox_box *box, const struct pmubox_request *request);

#endif
