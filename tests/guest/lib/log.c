// SPDX-License-Identifier: GPL-2.0
/* The kernel's log, from a mark on. */
#include <fcntl.h>

#include "guest.h"
#include "internal.h"

static int kmsg = -1;
static FILE *stream;
static char *lines;
static size_t size;

/* The first mark is the program's start. */
__attribute__((__constructor__)) void log_mark(void)
{
	if (stream) {
		fclose(stream);
		free(lines);
	} else {
		kmsg = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	}
	stream = open_memstream(&lines, &size);
	lseek(kmsg, 0, SEEK_END);
}

const char *log_text(void)
{
	char record[8192];
	ssize_t length;

	/* A record is "fields;message\n", then perhaps lines of attributes. */
	while ((length = read(kmsg, record, sizeof(record) - 1)) > 0) {
		const char *message;

		record[length] = '\0';
		message = strchr(record, ';') + 1;
		fwrite(message, strcspn(message, "\n") + 1, 1, stream);
	}
	require(errno == EAGAIN, "/dev/kmsg: %s", strerror(errno));
	fflush(stream);
	return text("%s", lines);
}

unsigned int log_count(const char *part)
{
	const char *rest = log_text();
	unsigned int count = 0;

	for (; *rest && (rest = strstr(rest, part)); count++)
		rest = strchr(rest, '\n') + 1;
	return count;
}
