// SPDX-License-Identifier: GPL-2.0
#include <glob.h>

#include "types.h"

int types_begin(void **state)
{
	module_load("pmubox_runtime");
	return 0;
}

int types_begin_without_uncore(void **state)
{
	module_unload("pmubox_runtime");
	module_unload("pmubox");
	return module_try_load("pmubox", "uncore=0") ?: types_begin(state);
}

int types_end(void **state)
{
	module_unload("pmubox_runtime");
	return 0;
}

int types_teardown(void **state)
{
	glob_t found = {};
	int error = 0;

	close_events();
	glob(TYPES_DIR "/*", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		file_write(text("%s/enable", found.gl_pathv[i]), "0");
		error |= rmdir(found.gl_pathv[i]);
	}
	globfree(&found);
	return guest_teardown(state) | error;
}

struct command_result types_try_load(const char *format, ...)
{
	FILE *file = fopen("/tmp/types.json", "w");
	va_list args;

	assert_non_null(file);
	va_start(args, format);
	fprintf(file, "{\"version\": 1, \"types\": [%s]}", vtext(format, args));
	va_end(args);
	assert_int_equal(fclose(file), 0);
	return shell_try("pmubox load /tmp/types.json");
}

unsigned int types_loaded(void)
{
	glob_t found = {};
	unsigned int count;

	glob(TYPES_DIR "/*", 0, NULL, &found);
	count = found.gl_pathc;
	globfree(&found);
	return count;
}
