// SPDX-License-Identifier: GPL-2.0
/* Strings, files and shell commands. */
#include <fcntl.h>
#include <sys/wait.h>

#include "guest.h"
#include "internal.h"

const char *keep(char *string)
{
	static __thread char *kept[64];
	static __thread unsigned int next;

	free(kept[next]);
	kept[next] = string;
	next = (next + 1) % ARRAY_SIZE(kept);
	return string;
}

const char *vtext(const char *format, va_list args)
{
	char *string;

	assert_true(vasprintf(&string, format, args) >= 0);
	return keep(string);
}

const char *text(const char *format, ...)
{
	return FORMATTED(format);
}

static const char *read_all(FILE *file)
{
	char *content = NULL;
	size_t size = 0;
	ssize_t length = getdelim(&content, &size, '\0', file);

	assert_false(ferror(file));
	if (length < 0) {
		free(content);
		return "";
	}
	if (content[length - 1] == '\n')
		content[length - 1] = '\0';
	return keep(content);
}

const char *file_read(const char *format, ...)
{
	const char *path = FORMATTED(format), *content;
	FILE *file = fopen(path, "re");

	require(file, "cannot read %s: %s", path, strerror(errno));
	content = read_all(file);
	fclose(file);
	return content;
}

bool file_exists(const char *format, ...)
{
	return !access(FORMATTED(format), F_OK);
}

int file_try_write(const char *path, const char *format, ...)
{
	const char *content = FORMATTED(format);
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
	int error;

	if (fd < 0)
		return -errno;
	error = write(fd, content, strlen(content)) < 0 ? -errno : 0;
	close(fd);
	return error;
}

void file_write(const char *path, const char *format, ...)
{
	int error = file_try_write(path, "%s", FORMATTED(format));

	require(!error, "cannot write %s: %s", path, strerror(-error));
}

struct command_result shell_try(const char *format, ...)
{
	FILE *pipe = popen(text("exec 2>&1; %s", FORMATTED(format)), "re");
	struct command_result result;
	int status;

	assert_non_null(pipe);
	result.output = read_all(pipe);
	status = pclose(pipe);
	result.status = WIFEXITED(status) ? WEXITSTATUS(status) :
					    128 + WTERMSIG(status);
	return result;
}

const char *shell(const char *format, ...)
{
	const char *command = FORMATTED(format);
	struct command_result result = shell_try("%s", command);

	require(!result.status, "%s: status %d:\n%s", command, result.status,
		result.output);
	return result.output;
}
