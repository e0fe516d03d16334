// SPDX-License-Identifier: GPL-2.0
/* pmubox check, load and unload: types from a file, through configfs. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "jsonfile.h"
#include "sysfs.h"
#include "text.h"
#include "typefile.h"

#define CONFIG_DIR "/sys/kernel/config/pmubox"

static void print_summary(const struct pmubox_description *description)
{
	const struct pmubox_box_row *row = description->boxes;
	const struct pmubox_type *type = &description->type;
	const struct pmubox_named_event *event = type->events;
	unsigned int boxes = row ? 0 : type->num_boxes, events = 0;

	for (; row && row->count; row++)
		boxes += row->count;
	for (; event && event->name; event++)
		events++;
	printf("%s: %u box%s%s, %u named event%s\n", type->name, boxes,
	       boxes == 1 ? "" : "es", row ? "" : " on each die", events,
	       events == 1 ? "" : "s");
}

static int run_check(int argc, char **argv)
{
	struct type_file file;

	next_option(argc, argv, "", NULL);
	expect_operands(argc, argv, 1, 1);
	read_type_file(argv[optind], &file);
	for (size_t i = 0; i < file.count; i++)
		print_summary(file.types[i].description);
	free_type_file(&file);
	return EXIT_SUCCESS;
}

const struct command check_command = {
	.name = "check",
	.summary = "find the faults in a file of types, without loading it",
	.help = "Usage: pmubox check FILE\n"
		"\n"
		"Apply the kernel's checks to the types in FILE, and list them. This needs\n"
		"no driver and no privilege, and so cannot tell whether the devices exist\n"
		"or their registers are free. A FILE of - is standard input.\n"
		"\n"
		"Examples:\n"
		"  pmubox check fpga.json\n",
	.run = run_check,
};

/* The functions below return NULL, or an error for the caller to free. */

static char *system_error(const char *action)
{
	if (errno == EACCES)
		return xstrdup("permission denied; run as root");
	return xasprintf("cannot %s: %m", action);
}

static char *set_enabled(const char *name, bool enabled)
{
	char *cause;
	int error;

	if (sysfs_write(enabled ? "1" : "0", CONFIG_DIR "/%s/enable", name))
		return NULL;
	error = errno;
	cause = sysfs_read(CONFIG_DIR "/%s/error", name);
	if (error != EACCES && cause && *cause)
		return cause;
	free(cause);
	errno = error;
	return system_error("write to its enable file");
}

static char *unload_type(const char *name)
{
	char *directory = xasprintf(CONFIG_DIR "/%s", name);
	char *error = set_enabled(name, false);

	if (!error && rmdir(directory))
		error = system_error("remove its directory");
	free(directory);
	return error;
}

static char *load_type(const struct file_type *type)
{
	const char *name = type->description->type.name;
	char *directory = xasprintf(CONFIG_DIR "/%s", name), *error;

	if (mkdir(directory, 0755)) {
		error = errno != EEXIST ? system_error("make its directory") :
			xasprintf("is there already; run 'pmubox unload %s' first",
				  name);
	} else {
		error = sysfs_write(type->text, "%s/descriptor", directory) ?
			set_enabled(name, true) :
			system_error("write its descriptor");
		if (error)
			rmdir(directory);
	}
	free(directory);
	return error;
}

/* From here on, an interrupt would leave the work half done. */
static void begin_change(void)
{
	sigset_t all;

	if (!sysfs_exists(CONFIG_DIR))
		errx(EXIT_FAILURE, "%s is missing; run '%s'", CONFIG_DIR,
		     sysfs_exists("/sys/module/pmubox_runtime") ?
		     "mount -t configfs none /sys/kernel/config" :
		     "modprobe pmubox_runtime");
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
}

static bool unload_or_warn(const char *name)
{
	char *error = unload_type(name);
	bool unloaded = !error;

	if (error)
		warnx("%s stays loaded: %s", name, error);
	free(error);
	return unloaded;
}

static int run_load(int argc, char **argv)
{
	struct type_file file;

	next_option(argc, argv, "", NULL);
	expect_operands(argc, argv, 1, 1);
	read_type_file(argv[optind], &file);
	begin_change();

	for (size_t i = 0; i < file.count; i++) {
		char *error = load_type(&file.types[i]);

		if (!error)
			continue;
		for (size_t undo = i; undo--;)
			unload_or_warn(file.types[undo].description->type.name);
		file_error(argv[optind],
			   xasprintf("types[%zu] (%s): %s", i,
				     file.types[i].description->type.name,
				     error));
	}
	for (size_t i = 0; i < file.count; i++)
		print_summary(file.types[i].description);
	free_type_file(&file);
	return EXIT_SUCCESS;
}

const struct command load_command = {
	.name = "load",
	.summary = "make PMUs from the types in a file",
	.help = "Usage: pmubox load FILE\n"
		"\n"
		"Make PMUs from all the types in FILE, or from none. A type writes to the\n"
		"registers that it names, so this needs CAP_SYS_RAWIO and a kernel that is\n"
		"not locked down. A FILE of - is standard input.\n"
		"\n"
		"Examples:\n"
		"  modprobe pmubox_runtime\n"
		"  pmubox load fpga.json\n",
	.run = run_load,
};

static const char *find_loaded(char **loaded, const char *name)
{
	for (; *loaded; loaded++)
		if (!strcasecmp(*loaded, name))
			return *loaded;
	errx(EXIT_FAILURE, "no type named '%s' was loaded from a file",
	     printable(name));
}

static int run_unload(int argc, char **argv)
{
	int status = EXIT_SUCCESS;
	char **loaded;

	next_option(argc, argv, "", NULL);
	expect_operands(argc, argv, 1, INT_MAX);
	begin_change();

	loaded = sysfs_list(CONFIG_DIR);
	for (int i = optind; i < argc; i++)
		find_loaded(loaded, argv[i]);
	for (int i = optind; i < argc; i++) {
		const char *name = find_loaded(loaded, argv[i]);

		/* A name may be given twice. */
		if (sysfs_exists(CONFIG_DIR "/%s", name) &&
		    !unload_or_warn(name))
			status = EXIT_FAILURE;
	}
	free_list(loaded);
	return status;
}

const struct command unload_command = {
	.name = "unload",
	.summary = "remove types that were loaded from a file",
	.help = "Usage: pmubox unload NAME...\n"
		"\n"
		"Remove the PMUs of each type. A type that has open events or claims stays.\n"
		"The names are the directories in " CONFIG_DIR ".\n"
		"\n"
		"Examples:\n"
		"  pmubox unload fpga\n",
	.run = run_unload,
};
