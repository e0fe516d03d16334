// SPDX-License-Identifier: GPL-2.0
/* Starting, pacing and stopping the threads. */
#include <fcntl.h>

#include "soak.h"

static atomic_ulong operations;
static atomic_bool stopping;

void give_up(const char *format, ...)
{
	va_list args;

	printf("# after %lu operations: ", operations_done());
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	fflush(stdout);
	_exit(EXIT_FAILURE);
}

unsigned int pick(struct actor *actor, unsigned int below)
{
	return nrand48(actor->random) % below;
}

unsigned long operations_done(void)
{
	return operations;
}

bool try_read(const char *path, char *buffer, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : read(fd, buffer, size - 1);

	expect(length >= 0 || errno == ENOENT || errno == ENODEV, "%s: %m", path);
	if (fd >= 0)
		close(fd);
	buffer[length < 0 ? 0 : length] = '\0';
	return length >= 0;
}

static void *run(void *arg)
{
	struct actor *actor = arg;

	while (!stopping) {
		if ((actor->done + actor->refused) * actor->every > operations) {
			sleep_ms(2);
			continue;
		}
		if (actor->act(actor))
			actor->done++;
		else
			actor->refused++;
		operations++;
		/* Lets timers, grace periods and the slower actors have a turn. */
		if (actor->pause_ms)
			sleep_ms(pick(actor, actor->pause_ms));
		else if (!pick(actor, 16))
			sleep_ms(1 + pick(actor, 4));
	}
	if (actor->finish)
		actor->finish(actor);
	return NULL;
}

void actors_start(struct actor *actors, size_t count, uint64_t seed)
{
	/* cmocka's checks cannot return to the test from another thread. */
	setenv("CMOCKA_TEST_ABORT", "1", 1);
	operations = 0;
	stopping = false;
	for (size_t i = 0; i < count; i++) {
		actors[i].random[0] = seed;
		actors[i].random[1] = seed >> 16;
		actors[i].random[2] = (seed >> 32) + i * 7919;
		assert_int_equal(pthread_create(&actors[i].thread, NULL, run,
						&actors[i]), 0);
	}
}

void actors_stop(struct actor *actors, size_t count)
{
	stopping = true;
	for (size_t i = 0; i < count; i++) {
		pthread_join(actors[i].thread, NULL);
		printf("# %-8s %9lu done, %lu refused\n", actors[i].name,
		       actors[i].done, actors[i].refused);
	}
}
