// SPDX-License-Identifier: GPL-2.0
/*
 * pmubox_runtime.ko: a directory in /sys/kernel/config/pmubox is a type. Write
 * its text to "descriptor" and 1 to "enable"; "error" explains a refusal.
 */
#define pr_fmt(fmt) "pmubox: " fmt

#include <linux/capability.h>
#include <linux/configfs.h>
#include <linux/err.h>
#include <linux/kstrtox.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "compat/lockdown.h"
#include "lib/check.h"
#include "lib/parse.h"
#include "lib/version.h"
#include "runtime/places.h"

struct runtime_type {
	struct config_item item;
	/* Guards the members below. */
	struct mutex lock;
	char *text;
	size_t size;
	struct pmubox_reason why;
	/* Both are set while the type is enabled. */
	struct pmubox_description *description;
	struct pmubox_bank *bank;
};

static struct configfs_subsystem subsystem;

static struct runtime_type *to_runtime(struct config_item *item)
{
	return container_of(item, struct runtime_type, item);
}

static int refuse(struct runtime_type *runtime, int error, const char *cause)
{
	strscpy(runtime->why.text, cause, sizeof(runtime->why.text));
	return error;
}

/*
 * A type writes to any register that it names, so it asks for what
 * /dev/cpu/N/msr, /dev/mem and a write to configuration space do.
 */
static int check_permission(struct runtime_type *runtime)
{
	if (!capable(CAP_SYS_RAWIO))
		return refuse(runtime, -EPERM,
			      "a type writes to registers, which needs CAP_SYS_RAWIO");
	if (pmubox_is_locked_down())
		return refuse(runtime, -EPERM,
			      "a type writes to registers, which kernel lockdown forbids");
	return 0;
}

static int read_description(struct runtime_type *runtime)
{
	struct pmubox_reason *why = &runtime->why;
	unsigned int line;
	int error;

	if (!runtime->text)
		return refuse(runtime, -EINVAL, "write to descriptor first");
	error = pmubox_parse_description(runtime->text, runtime->size,
					 &runtime->description, &line, why);
	if (error == -EINVAL && line)
		return pmubox_reject_in(why, "line %u: ", line);
	if (error)
		return error;
	if (strcmp(runtime->description->type.name,
		   config_item_name(&runtime->item)))
		return refuse(runtime, -EINVAL,
			      "name: must be that of the directory");
	return pmubox_check_description(runtime->description, why);
}

static void forget_description(struct runtime_type *runtime)
{
	pmubox_free_description(runtime->description);
	runtime->description = NULL;
	runtime->bank = NULL;
	configfs_undepend_item_unlocked(&runtime->item);
}

static int enable(struct runtime_type *runtime)
{
	int error = check_permission(runtime);

	if (error)
		return error;
	/* drop_item() cannot fail, so rmdir is refused while we are enabled. */
	error = configfs_depend_item_unlocked(&subsystem, &runtime->item);
	if (error)
		return refuse(runtime, error, "the directory is being removed");

	error = read_description(runtime);
	if (!error) {
		runtime->bank = pmubox_register_description(runtime->description,
							    &runtime->why);
		error = PTR_ERR_OR_ZERO(runtime->bank);
	}
	if (error)
		forget_description(runtime);
	return error;
}

static int disable(struct runtime_type *runtime)
{
	int error = pmubox_unregister_type(runtime->bank);

	if (error)
		return refuse(runtime, error,
			      "it has open events or claims; end their programs first");
	forget_description(runtime);
	return 0;
}

static ssize_t runtime_enable_show(struct config_item *item, char *page)
{
	struct runtime_type *runtime = to_runtime(item);
	bool enabled;

	mutex_lock(&runtime->lock);
	enabled = runtime->bank;
	mutex_unlock(&runtime->lock);
	return scnprintf(page, PAGE_SIZE, "%d\n", enabled);
}

static ssize_t runtime_enable_store(struct config_item *item, const char *page,
				    size_t count)
{
	struct runtime_type *runtime = to_runtime(item);
	int error = 0;
	bool wanted;

	mutex_lock(&runtime->lock);
	if (kstrtobool(page, &wanted))
		error = refuse(runtime, -EINVAL, "enable takes 0 or 1");
	else if (wanted && !runtime->bank)
		error = enable(runtime);
	else if (!wanted && runtime->bank)
		error = disable(runtime);

	if (error)
		pr_info("type %s: %s\n", config_item_name(item),
			runtime->why.text);
	else
		runtime->why.text[0] = '\0';
	mutex_unlock(&runtime->lock);
	return error ?: count;
}

static ssize_t runtime_error_show(struct config_item *item, char *page)
{
	struct runtime_type *runtime = to_runtime(item);
	ssize_t length = 0;

	mutex_lock(&runtime->lock);
	if (runtime->why.text[0])
		length = scnprintf(page, PAGE_SIZE, "%s\n", runtime->why.text);
	mutex_unlock(&runtime->lock);
	return length;
}

/* configfs first asks for the size, with no buffer. */
static ssize_t runtime_descriptor_read(struct config_item *item, void *buffer,
				       size_t room)
{
	struct runtime_type *runtime = to_runtime(item);
	ssize_t size;

	mutex_lock(&runtime->lock);
	size = runtime->size;
	if (buffer && size != room)
		size = -EAGAIN;
	else if (buffer)
		memcpy(buffer, runtime->text, size);
	mutex_unlock(&runtime->lock);
	return size;
}

/* Called at close(), which cannot fail: hence "enable", as a separate step. */
static ssize_t runtime_descriptor_write(struct config_item *item,
					const void *text, size_t size)
{
	struct runtime_type *runtime = to_runtime(item);
	ssize_t result = size;

	mutex_lock(&runtime->lock);
	if (runtime->bank) {
		result = refuse(runtime, -EBUSY,
				"descriptor cannot change while enable is 1");
	} else {
		kvfree(runtime->text);
		runtime->text = kvmalloc(size, GFP_KERNEL);
		runtime->size = runtime->text ? size : 0;
		if (runtime->text)
			memcpy(runtime->text, text, size);
		else
			result = refuse(runtime, -ENOMEM, "out of memory");
	}
	mutex_unlock(&runtime->lock);
	return result;
}

CONFIGFS_ATTR(runtime_, enable);

/* These two hold addresses, which configfs's macros would show to everyone. */
static struct configfs_attribute runtime_attr_error = {
	.ca_name = "error",
	.ca_mode = 0400,
	.ca_owner = THIS_MODULE,
	.show = runtime_error_show,
};

static struct configfs_bin_attribute runtime_attr_descriptor = {
	.cb_attr = {
		.ca_name = "descriptor",
		.ca_mode = 0600,
		.ca_owner = THIS_MODULE,
	},
	.cb_max_size = PMUBOX_MAX_TEXT,
	.read = runtime_descriptor_read,
	.write = runtime_descriptor_write,
};

static struct configfs_attribute *runtime_attrs[] = {
	&runtime_attr_enable,
	&runtime_attr_error,
	NULL
};

static struct configfs_bin_attribute *runtime_bin_attrs[] = {
	&runtime_attr_descriptor,
	NULL
};

static void runtime_release(struct config_item *item)
{
	struct runtime_type *runtime = to_runtime(item);

	mutex_destroy(&runtime->lock);
	kvfree(runtime->text);
	kfree(runtime);
}

static struct configfs_item_operations runtime_item_ops = {
	.release = runtime_release,
};

static const struct config_item_type runtime_item_type = {
	.ct_owner = THIS_MODULE,
	.ct_item_ops = &runtime_item_ops,
	.ct_attrs = runtime_attrs,
	.ct_bin_attrs = runtime_bin_attrs,
};

static struct config_item *make_item(struct config_group *group,
				     const char *name)
{
	struct runtime_type *runtime;

	if (strlen(name) > PMUBOX_MAX_NAME)
		return ERR_PTR(-ENAMETOOLONG);
	runtime = kzalloc(sizeof(*runtime), GFP_KERNEL);
	if (!runtime)
		return ERR_PTR(-ENOMEM);
	mutex_init(&runtime->lock);
	config_item_init_type_name(&runtime->item, name, &runtime_item_type);
	/* A long name is allocated, and configfs hides a failure. */
	if (!config_item_name(&runtime->item)) {
		runtime_release(&runtime->item);
		return ERR_PTR(-ENOMEM);
	}
	return &runtime->item;
}

static struct configfs_group_operations root_ops = {
	.make_item = make_item,
};

static const struct config_item_type root_type = {
	.ct_owner = THIS_MODULE,
	.ct_group_ops = &root_ops,
};

static int __init runtime_init(void)
{
	config_group_init_type_name(&subsystem.su_group, "pmubox", &root_type);
	mutex_init(&subsystem.su_mutex);
	return configfs_register_subsystem(&subsystem);
}
module_init(runtime_init);

/* Each directory pins the module, so none is left. */
static void __exit runtime_exit(void)
{
	configfs_unregister_subsystem(&subsystem);
}
module_exit(runtime_exit);

MODULE_DESCRIPTION("Counter units for pmubox that are described at run time");
MODULE_VERSION(PMUBOX_VERSION);
MODULE_LICENSE("GPL");
