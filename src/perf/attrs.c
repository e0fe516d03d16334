// SPDX-License-Identifier: GPL-2.0
#include <linux/bitmap.h>
#include <linux/device.h>
#include <linux/export.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "perf/attrs.h"

struct text_file {
	struct device_attribute attr;
	const char *text;
	char strings[];
};

struct text_group {
	struct attribute_group group;
	unsigned int used;
	struct attribute *attrs[];
};

static ssize_t text_show(struct device *dev, struct device_attribute *attr,
			 char *page)
{
	return sysfs_emit(page, "%s\n",
			  container_of(attr, struct text_file, attr)->text);
}

struct attribute_group *pmubox_text_group(const char *name, unsigned int size)
{
	struct text_group *group;

	group = kvzalloc(struct_size(group, attrs, size + 1), GFP_KERNEL);
	if (!group)
		return NULL;
	group->group.name = name;
	group->group.attrs = group->attrs;
	return &group->group;
}
EXPORT_SYMBOL_GPL(pmubox_text_group);

int pmubox_add_text(struct attribute_group *group, const char *name,
		    const char *text)
{
	struct text_group *texts = container_of(group, struct text_group, group);
	size_t name_size = strlen(name) + 1, text_size = strlen(text) + 1;
	struct text_file *file;

	file = kzalloc(struct_size(file, strings, name_size + text_size),
		       GFP_KERNEL);
	if (!file)
		return -ENOMEM;
	sysfs_attr_init(&file->attr.attr);
	file->attr.attr.name = memcpy(file->strings, name, name_size);
	file->attr.attr.mode = 0444;
	file->attr.show = text_show;
	file->text = memcpy(file->strings + name_size, text, text_size);
	texts->attrs[texts->used++] = &file->attr.attr;
	return 0;
}
EXPORT_SYMBOL_GPL(pmubox_add_text);

void pmubox_free_group(struct attribute_group *group)
{
	struct text_group *texts;

	if (!group)
		return;
	texts = container_of(group, struct text_group, group);
	while (texts->used--)
		kfree(container_of(texts->attrs[texts->used], struct text_file,
				   attr.attr));
	kvfree(texts);
}
EXPORT_SYMBOL_GPL(pmubox_free_group);

static int add_format(struct attribute_group *group,
		      const struct pmubox_format *format)
{
	static const char *const words[] = { "config", "config1", "config2" };
	DECLARE_BITMAP(bits, 64);
	char text[160];

	bitmap_from_u64(bits, format->mask);
	snprintf(text, sizeof(text), "%s:%*pbl", words[format->word], 64, bits);
	return pmubox_add_text(group, format->name, text);
}

struct attribute_group *pmubox_format_group(const struct pmubox_format *list)
{
	struct attribute_group *group;
	unsigned int i, count = 0;

	while (list && list[count].name)
		count++;
	group = pmubox_text_group("format", count);
	for (i = 0; group && i < count; i++) {
		if (add_format(group, &list[i])) {
			pmubox_free_group(group);
			return NULL;
		}
	}
	return group;
}
EXPORT_SYMBOL_GPL(pmubox_format_group);

static int add_event_file(struct attribute_group *group, const char *event,
			  const char *suffix, const char *text)
{
	char name[PMUBOX_MAX_NAME + sizeof(".scale")];

	if (!text)
		return 0;
	snprintf(name, sizeof(name), "%s%s", event, suffix);
	return pmubox_add_text(group, name, text);
}

struct attribute_group *
pmubox_events_group(const struct pmubox_named_event *list)
{
	struct attribute_group *group;
	unsigned int i, count = 0;

	while (list && list[count].name)
		count++;
	/* An empty group with no name leaves no directory. */
	group = pmubox_text_group(count ? "events" : NULL, 3 * count);
	for (i = 0; group && i < count; i++) {
		const struct pmubox_named_event *event = &list[i];

		if (add_event_file(group, event->name, "", event->terms) ||
		    add_event_file(group, event->name, ".scale", event->scale) ||
		    add_event_file(group, event->name, ".unit", event->unit)) {
			pmubox_free_group(group);
			return NULL;
		}
	}
	return group;
}
EXPORT_SYMBOL_GPL(pmubox_events_group);
