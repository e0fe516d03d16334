// SPDX-License-Identifier: GPL-2.0
/* pmubox switch: replace the running uncore driver with the other one. */
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cmd/switch.h"
#include "cli/kernel/cpu.h"
#include "cli/kernel/pmu.h"
#include "cli/kernel/sysfs.h"
#include "cli/util/split.h"
#include "cli/util/text.h"

#define OURS "pmubox"
#define IN_TREE "intel_uncore"

enum { OPTION_BACK = 256 };

static const struct option options[] = {
	{ "back", no_argument, NULL, OPTION_BACK },
	{}
};

/* pmubox can also be loaded beside the other driver, or only to serve its own modules. */
static bool drives_uncore(const char *module)
{
	auto_char *uncore = sysfs_read("/sys/module/%s/parameters/uncore", module);
	bool idle = uncore && (*uncore == 'N' || is_beside());

	return sysfs_exists("/sys/module/%s/initstate", module) && !idle;
}

static bool run_modprobe(const char *option, const char *module)
{
	const char *const argv[] = { "/sbin/modprobe", option, module, NULL };
	int status;
	pid_t pid;

	errno = posix_spawn(&pid, argv[0], NULL, NULL, (char **)argv, environ);
	if (errno || waitpid(pid, &status, 0) < 0)
		err(EXIT_FAILURE, "cannot run %s", argv[0]);
	return !status;
}

/* modprobe also succeeds for a driver that is built in and was kept idle. */
static bool load(const char *module)
{
	return run_modprobe("--", module) && drives_uncore(module);
}

/*
 * Nothing reports an event's PMU.  But a request to modify the event, which only
 * breakpoints support, fails with EINVAL first if it names another PMU.
 */
static bool is_event_of(int fd, const struct pmu_list *pmus)
{
	struct perf_event_attr attr = { .size = PERF_ATTR_SIZE_VER0 };
	const struct pmu *pmu;

	for_each_pmu(pmu, pmus) {
		attr.type = pmu_type(pmu);
		if (ioctl(fd, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &attr) &&
		    errno == EOPNOTSUPP)
			return true;
	}
	return false;
}

static bool holds_event(pid_t pid, int fd, const struct pmu_list *pmus)
{
	int process = syscall(SYS_pidfd_open, pid, 0);
	int copy = syscall(SYS_pidfd_getfd, process, fd, 0);
	/* Better to name a process that we may not inspect than to miss it. */
	bool holds = copy < 0 || is_event_of(copy, pmus);

	close(copy);
	close(process);
	return holds;
}

static bool holds_driver(pid_t pid, const struct pmu_list *pmus)
{
	auto_list fds = sysfs_list("/proc/%d/fd", pid);
	bool holds = false;

	for (char **fd = fds; *fd && !holds; fd++) {
		auto_char *path = xasprintf("/proc/%d/fd/%s", pid, *fd);
		char target[32] = "";

		if (readlink(path, target, sizeof(target) - 1) > 0)
			holds = !strcmp(target, "/dev/pmubox") ||
				(!strcmp(target, "anon_inode:[perf_event]") &&
				 holds_event(pid, atoi(*fd), pmus));
	}
	return holds;
}

static void name_process(pid_t pid)
{
	auto_char *comm = sysfs_read("/proc/%d/comm", pid);
	auto_char *name = printable(comm ?: "?");

	fprintf(stderr, "  process %d (%s): stop it\n", pid, name);
}

static struct pmu_list list_pmus_of(const char *module)
{
	struct pmu_list every = list_every_pmu(), list = { every.pmus };
	struct pmu *pmu;

	for_each_pmu(pmu, &every) {
		if (is_ours(pmu) == !strcmp(module, OURS))
			list.pmus[list.count++] = *pmu;
		else
			free_pmu(pmu);
	}
	return list;
}

static void name_users(const char *module)
{
	auto_list holders = sysfs_list("/sys/module/%s/holders", module);
	auto_list processes = sysfs_list("/proc");
	struct pmu_list pmus = list_pmus_of(module);
	uint64_t pid;

	for (char **name = processes; *name; name++) {
		if (parse_u64(*name, &pid) && holds_driver(pid, &pmus))
			name_process(pid);
	}
	for (char **name = holders; *name; name++)
		fprintf(stderr, "  module %s: run 'rmmod %s'\n", *name, *name);
	free_pmus(&pmus);
}

static void refuse_busy(const char *module)
{
	warnx("%s is in use, so it stays", module);
	name_users(module);
}

static bool is_busy(const char *module)
{
	uint64_t users;

	return sysfs_read_u64(&users, "/sys/module/%s/refcnt", module) && users;
}

static bool take_out(const char *module)
{
	if (!syscall(SYS_delete_module, module, O_NONBLOCK) || errno == ENOENT)
		return true;
	if (errno != EWOULDBLOCK) {
		warn("cannot unload %s", module);
		return false;
	}
	refuse_busy(module);
	return false;
}

static int replace(const char *old, const char *new)
{
	bool had_driver = drives_uncore(old) || (!strcmp(old, OURS) && is_beside());
	sigset_t signals;

	if (drives_uncore(new)) {
		printf("%s already drives the uncore\n", new);
		return EXIT_SUCCESS;
	}
	if (geteuid())
		errx(EXIT_FAILURE, "only root can change the driver");
	if (!run_modprobe("--dry-run", new))
		errx(EXIT_FAILURE, "%s is not installed for this kernel", new);
	/* It has to be loaded anew, and the old one would reset boxes if it came back. */
	if (is_busy(new)) {
		refuse_busy(new);
		return EXIT_FAILURE;
	}

	/* A hangup must not leave the machine with neither driver. */
	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	if (had_driver && !take_out(old))
		return EXIT_FAILURE;
	/* It may be loaded and idle. */
	if (take_out(new)) {
		if (load(new)) {
			printf("%s now drives the uncore\n", new);
			return EXIT_SUCCESS;
		}
		warnx("%s does not load; dmesg and 'pmubox doctor' say why", new);
	}
	if (had_driver)
		warnx(load(old) ? "%s is back" : "%s does not load either", old);
	return EXIT_FAILURE;
}

static bool in_tree_is_built_in(void)
{
	struct pmu_list pmus = list_pmus_of(IN_TREE);
	bool active = pmus.count;

	free_pmus(&pmus);
	return active && !drives_uncore(IN_TREE);
}

static int take_over(void)
{
	if (in_tree_is_built_in())
		errx(EXIT_FAILURE,
		     "%s is built into this kernel, so it stays. %s counts beside it; to replace it, boot with initcall_blacklist=intel_uncore_init",
		     IN_TREE, is_beside() ? OURS : "After 'modprobe " OURS "', " OURS);
	return replace(IN_TREE, OURS);
}

static int give_back(void)
{
	if (!is_beside() || !(in_tree_is_built_in() || drives_uncore(IN_TREE)))
		return replace(OURS, IN_TREE);
	if (!take_out(OURS))
		return EXIT_FAILURE;
	printf(IN_TREE " now drives the uncore alone\n");
	return EXIT_SUCCESS;
}

/* amd_uncore is never replaced, so only pmubox comes or goes. */
static int join_or_leave(bool join)
{
	if (join && is_beside()) {
		printf(OURS " already counts beside the kernel's driver\n");
		return EXIT_SUCCESS;
	}
	if (geteuid())
		errx(EXIT_FAILURE, "only root can change the driver");
	if (join && !run_modprobe("--dry-run", OURS))
		errx(EXIT_FAILURE, OURS " is not installed for this kernel");
	/* It may be loaded and idle. */
	if (!take_out(OURS))
		return EXIT_FAILURE;
	if (join && !(run_modprobe("--", OURS) && is_beside()))
		errx(EXIT_FAILURE, OURS " does not load; dmesg and 'pmubox doctor' say why");
	printf(join ? OURS " now counts beside the kernel's driver, which keeps the amd_* PMUs\n" :
		      OURS " now leaves the uncore to the kernel's driver\n");
	return EXIT_SUCCESS;
}

static int run(int argc, char **argv)
{
	bool back = false;

	while (next_option(argc, argv, "", options) == OPTION_BACK)
		back = true;
	expect_operands(argc, argv, 0, 0);
	if (identify_cpu().amd)
		return join_or_leave(!back);
	return back ? give_back() : take_over();
}

const struct command switch_command = {
	.name = "switch",
	.summary = "replace the in-tree driver with pmubox, or the reverse",
	.help = "Usage: pmubox switch [--back]\n"
		"\n"
		"Unloads intel_uncore and loads pmubox. If the running driver is in use,\n"
		"it names the users and changes nothing. If the new driver does not load,\n"
		"the old one returns. The next boot is not affected.\n"
		"On AMD the kernel's driver stays, and only pmubox is loaded or unloaded.\n"
		"\n"
		"Options:\n"
		"      --back  return to intel_uncore\n"
		"\n"
		"Examples:\n"
		"  sudo pmubox switch\n"
		"  sudo pmubox switch --back\n",
	.run = run,
};
