/* SPDX-License-Identifier: GPL-2.0 */
/* A bank is a registered type with its boxes in all domains. */
#ifndef PMUBOX_BANK_H
#define PMUBOX_BANK_H

#include <linux/module.h>

#include "engine/state.h"
#include "lib/print.h"

struct pmubox_bank {
	const struct pmubox_type *type;
	struct pmubox_type *own_type;	/* @type, if that was made for the bank */
	struct module *owner;
	struct list_head node;

	/* Sorted by domain, then by id. */
	struct pmubox_box **boxes;
	unsigned int num_boxes;

	/* Events and claims; -1 while it has no PMUs. */
	atomic_t users;
	/* The bank of another module that it has stepped aside for. */
	const struct pmubox_bank *displaced_by;
	struct list_head pmus;
	/* Its description for sysfs, without and with addresses. */
	struct pmubox_text catalogue;
	struct pmubox_text descriptor;

	struct pmubox_limiter limiter;
};

static inline struct pmubox_box *pmubox_nth_box(const struct pmubox_bank *bank, unsigned int n)
{
	return n < bank->num_boxes ? bank->boxes[n] : NULL;
}

#define pmubox_for_each_box(box, bank) \
	for (unsigned int nth = 0; ((box) = pmubox_nth_box(bank, nth)); nth++)

/* A module whose set-up fails is freed, however many references it has. */
static inline bool pmubox_bank_get(struct pmubox_bank *bank)
{
	return READ_ONCE(bank->owner->state) != MODULE_STATE_COMING &&
	       atomic_inc_unless_negative(&bank->users);
}

/* @stem is the type's name or its alias. */
void pmubox_box_name(char name[PMUBOX_PMU_NAME_SIZE],
		     const struct pmubox_type *type, const char *stem, u32 id);

/* Checks and maps the boxes, but touches no register. */
struct pmubox_bank *pmubox_bank_create(const struct pmubox_type *type,
				       const struct pmubox_place *places,
				       unsigned int num_places,
				       struct module *owner,
				       struct pmubox_reason *why);
void pmubox_bank_destroy(struct pmubox_bank *bank);

#endif
