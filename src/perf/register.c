// SPDX-License-Identifier: GPL-2.0
/* Registering a type, for which an unnamed one may have to step aside. */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/module.h>

#include "engine/overlap.h"
#include "engine/registry.h"
#include "lib/reason.h"
#include "perf/publish.h"
#include "perf/sized.h"

/* One registration at a time. The list of banks changes only under this too. */
static DEFINE_MUTEX(registration_lock);

/* Several types may each have taken some boxes of an unnamed one. */
static const struct pmubox_bank *next_tenant(const struct pmubox_bank *bank)
{
	const struct pmubox_bank *other;
	struct pmubox_reason why;

	list_for_each_entry(other, &pmubox_banks, node) {
		if (other != bank->displaced_by && other->owner != THIS_MODULE &&
		    pmubox_check_overlap(other, bank, &why))
			return other;
	}
	return NULL;
}

static void bring_back(const struct pmubox_bank *newcomer)
{
	struct pmubox_reason why;
	struct pmubox_bank *bank;

	list_for_each_entry(bank, &pmubox_banks, node) {
		if (bank->displaced_by != newcomer)
			continue;
		bank->displaced_by = next_tenant(bank);
		if (!bank->displaced_by && pmubox_publish(bank, &why))
			pr_warn("%s stays away until pmubox is reloaded: %s\n",
				bank->type->name, why.text);
	}
}

static void discard(struct pmubox_bank *bank)
{
	bring_back(bank);
	pmubox_registry_remove(bank);
	pmubox_bank_destroy(bank);
}

static int make_room(const struct pmubox_bank *newcomer,
		     struct pmubox_reason *why)
{
	struct pmubox_bank *bank;
	int err;

	err = pmubox_check_overlap(newcomer, newcomer, why);
	if (err)
		return err;

	list_for_each_entry(bank, &pmubox_banks, node) {
		if (bank->displaced_by)
			continue;
		err = pmubox_check_overlap(newcomer, bank, why);
		if (!err)
			continue;
		if (err != -EBUSY || !bank->type->unnamed)
			return err;
		if (pmubox_withdraw(bank))
			return pmubox_because(why, -EBUSY,
					      "uncore_%s has these registers and is in use; close its events and claims",
					      bank->type->name);
		bank->displaced_by = newcomer;
	}
	return 0;
}

struct pmubox_bank *pmubox_register_type(const struct pmubox_type *type,
					 const struct pmubox_place *places,
					 unsigned int num_places,
					 struct module *owner,
					 struct pmubox_reason *why)
{
	struct pmubox_bank *bank;
	int err = 0;

	mutex_lock(&registration_lock);
	if (!type->cpuid_leaf)
		bank = pmubox_bank_create(type, places, num_places, owner, why);
	else if (!places)
		bank = pmubox_create_sized(type, owner, why);
	else
		bank = ERR_PTR(invalid(why, "cpuid_leaf: is given, and so are places"));
	if (IS_ERR(bank))
		goto unlock;

	if (owner != THIS_MODULE)
		err = make_room(bank, why);
	if (!err) {
		pmubox_registry_add(bank);
		err = pmubox_publish(bank, why);
	}
	if (err) {
		discard(bank);
		bank = ERR_PTR(err);
	}
unlock:
	mutex_unlock(&registration_lock);
	return bank;
}
EXPORT_SYMBOL_GPL(pmubox_register_type);

int pmubox_unregister_type(struct pmubox_bank *bank)
{
	int err;

	mutex_lock(&registration_lock);
	err = pmubox_withdraw(bank);
	if (!err)
		discard(bank);
	mutex_unlock(&registration_lock);
	return err;
}
EXPORT_SYMBOL_GPL(pmubox_unregister_type);
