/* SPDX-License-Identifier: GPL-2.0 */
/* sysfs files whose text never changes: format/, events/ and the like. */
#ifndef PMUBOX_ATTRS_H
#define PMUBOX_ATTRS_H

#include <linux/sysfs.h>
#include <pmubox/type.h>

/* Each returns NULL when out of memory. The list may be NULL. */
struct attribute_group *pmubox_format_group(const struct pmubox_format *list);
struct attribute_group *
pmubox_events_group(const struct pmubox_named_event *list);

/* A group with room for @size files; a NULL @name is the PMU's directory. */
struct attribute_group *pmubox_text_group(const char *name, unsigned int size);
int pmubox_add_text(struct attribute_group *group, const char *name,
		    const char *text);

/* Accepts NULL. */
void pmubox_free_group(struct attribute_group *group);

#endif
