// SPDX-License-Identifier: GPL-2.0
/*
 * Shows a PMU's type and boxes as the text that pmubox_runtime.ko takes. The
 * files are binary, since the text may be longer than a page.
 */
#include <linux/fs.h>
#include <linux/pci.h>
#include <linux/slab.h>

#include "compat/sysfs.h"
#include "lib/print.h"
#include "perf/describe.h"
#include "perf/pmu.h"

/* Guards the texts of every bank until they are set. They never change. */
static DEFINE_MUTEX(texts_lock);

static struct pmubox_box_row describe_box(const struct pmubox_box *box,
					  bool addresses)
{
	const struct pmubox_place *place = &box->place;
	struct pmubox_box_row row = {
		.die = place->die,
		.id = place->id,
		.count = 1,
		.bar = PMUBOX_NO_BAR,
		.unreachable = !box->attached,
		.partial = place->partial,
		.node = place->has_node ? place->node : PMUBOX_NO_NODE,
		.root_bus = place->root_bus[0] ? place->root_bus : NULL,
		.die_file = place->die_file[0] ? place->die_file : NULL,
	};

	if (addresses && box->attached) {
		row.base = place->base;
		row.pci = box->window.pdev ? pci_name(box->window.pdev) : NULL;
		row.filter_pci = place->filter_pdev ? pci_name(place->filter_pdev) : NULL;
	}
	return row;
}

static void describe_bank(struct pmubox_text *text,
			  const struct pmubox_bank *bank, bool addresses)
{
	struct pmubox_shared_reg shared[PMUBOX_MAX_SHARED_REGS + 1] = {};
	struct pmubox_description description = {
		.type = *bank->type,
		.shared_regs = shared,
	};
	struct pmubox_text measured = {};
	struct pmubox_box_row *rows;
	unsigned int i, used = 0;

	rows = kvcalloc(bank->num_boxes + 1, sizeof(*rows), GFP_KERNEL);
	if (!rows)
		return;
	for (i = 0; i < bank->num_boxes; i++)
		rows[i] = describe_box(bank->boxes[i], addresses);
	description.boxes = rows;
	for (i = 0; i < PMUBOX_MAX_SHARED_REGS; i++)
		if (bank->type->shared_regs[i].bits)
			shared[used++] = bank->type->shared_regs[i];

	pmubox_print_description(&measured, &description);
	text->size = measured.length + 1;
	text->buffer = kvmalloc(text->size, GFP_KERNEL);
	if (text->buffer)
		pmubox_print_description(text, &description);
	kvfree(rows);
}

/* A text is made when it is first read, which on most machines is never. */
static ssize_t read_text(struct kobject *kobj, bool addresses, char *buffer,
			 loff_t offset, size_t count)
{
	struct pmu *pmu = dev_get_drvdata(kobj_to_dev(kobj));
	struct pmubox_bank *bank = to_pmubox_pmu(pmu)->bank;
	struct pmubox_text *text = addresses ? &bank->descriptor :
					       &bank->catalogue;
	bool made;

	mutex_lock(&texts_lock);
	if (!text->buffer)
		describe_bank(text, bank, addresses);
	made = text->buffer;
	mutex_unlock(&texts_lock);
	if (!made)
		return -ENOMEM;
	return memory_read_from_buffer(buffer, count, &offset, text->buffer,
				       text->length);
}

static ssize_t catalogue_read(struct file *file, struct kobject *kobj,
			      PMUBOX_BIN_READ_CONST struct bin_attribute *attr,
			      char *buffer, loff_t offset, size_t count)
{
	return read_text(kobj, false, buffer, offset, count);
}

static ssize_t descriptor_read(struct file *file, struct kobject *kobj,
			       PMUBOX_BIN_READ_CONST struct bin_attribute *attr,
			       char *buffer, loff_t offset, size_t count)
{
	return read_text(kobj, true, buffer, offset, count);
}

static struct bin_attribute catalogue_attr =
	__BIN_ATTR(catalogue, 0444, catalogue_read, NULL, 0);
static struct bin_attribute descriptor_attr =
	__BIN_ATTR(descriptor, 0400, descriptor_read, NULL, 0);

static struct bin_attribute *describe_attrs[] = {
	&catalogue_attr,
	&descriptor_attr,
	NULL
};

/* The cast suits the kernels whose list is const, and the others. */
const struct attribute_group pmubox_describe_group = {
	.bin_attrs = (void *)describe_attrs,
};
