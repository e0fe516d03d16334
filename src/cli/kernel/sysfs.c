// SPDX-License-Identifier: GPL-2.0
/* Reading and writing small kernel files. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/kernel/sysfs.h"
#include "cli/util/split.h"

/* Expand the caller's last named argument, a printf format, into @buffer. */
#define FORMAT_PATH(buffer, format) do {			\
	va_list args;						\
								\
	va_start(args, format);					\
	vsnprintf(buffer, PATH_MAX, format, args);		\
	va_end(args);						\
} while (0)

/* Callers take a failure for absence, which would drop boxes without a word. */
static void exit_if_exhausted(const char *name)
{
	if (errno == EMFILE)
		errx(EXIT_FAILURE, "out of file descriptors; raise 'ulimit -n'");
	if (errno == ENFILE || errno == ENOMEM)
		err(EXIT_FAILURE, "cannot read %s", name);
}

/* A start reads hundreds of these, and a FILE would make each dearer. */
char *sysfs_read(const char *path, ...)
{
	char name[PATH_MAX], page[4096], *text = NULL;
	size_t size = 0;
	ssize_t length;
	int fd, error;

	FORMAT_PATH(name, path);
	fd = open(name, O_RDONLY | O_CLOEXEC);
	if (fd < 0) {
		exit_if_exhausted(name);
		return NULL;
	}
	while ((length = read(fd, page, sizeof(page))) > 0) {
		text = checked(realloc(text, size + length + 1));
		memcpy(text + size, page, length);
		size += length;
	}
	error = length ? errno : 0;
	close(fd);

	if (error || !size) {
		free(text);
		errno = error;
		return error ? NULL : xstrdup("");
	}
	text[size - (text[size - 1] == '\n')] = '\0';
	return text;
}

bool sysfs_read_u64(uint64_t *value, const char *path, ...)
{
	auto_char *text = NULL;
	char name[PATH_MAX];

	FORMAT_PATH(name, path);
	text = sysfs_read("%s", name);
	return text && parse_u64(text, value);
}

size_t read_ranges(int **numbers, const char *path, ...)
{
	char name[PATH_MAX], *text;
	size_t count;

	FORMAT_PATH(name, path);
	text = sysfs_read("%s", name);
	parse_ranges(text, numbers, &count);
	free(text);
	return count;
}

bool sysfs_write(const char *text, const char *path, ...)
{
	ssize_t length = strlen(text), written;
	char name[PATH_MAX];
	int fd, error;

	FORMAT_PATH(name, path);
	fd = open(name, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	written = write(fd, text, length);
	error = written < 0 ? errno : EFBIG;
	if (close(fd))
		return false;
	if (written != length)
		errno = error;
	return written == length;
}

bool sysfs_exists(const char *path, ...)
{
	char name[PATH_MAX];

	FORMAT_PATH(name, path);
	return !access(name, F_OK);
}

char **sysfs_list(const char *path, ...)
{
	char name[PATH_MAX], **list = NULL;
	struct dirent **entries = NULL;
	size_t count = 0;
	int found;

	FORMAT_PATH(name, path);
	found = scandir(name, &entries, NULL, versionsort);
	if (found < 0)
		exit_if_exhausted(name);
	for (int i = 0; i < found; i++) {
		if (entries[i]->d_name[0] != '.')
			*APPEND(list, count) = xstrdup(entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	APPEND(list, count);
	return list;
}
