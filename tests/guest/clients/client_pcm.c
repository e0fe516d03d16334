// SPDX-License-Identifier: GPL-2.0
/*
 * PCM's tools, unchanged and counting through perf_event, report the injected
 * traffic, and print no error that they do not print on the in-tree driver.
 * That driver knows Granite Rapids from 6.12 on.
 *
 * lab: --clients --machine spr,small -- pcm_power_*
 * lab: --clients --machine spr,small -- channel_*
 * lab-all: --clients --machine {skx,cores=2,threads=1|icx|spr,chas=4}
 * lab-all: --clients --machine gnr,chas=4,pmu-version=5 --kernel 6.12
 */
#include <glob.h>
#include <signal.h>
#include <sys/mount.h>

#include "guest.h"

#define LINES_PER_MB (1000 * 1000 / 64)
#define MCFG "/sys/firmware/acpi/tables/MCFG"
#define SHORT_MCFG "/tmp/MCFG"
#define EXPORTED "/tmp/pcm.prom"
#define ERRORS "/tmp/pcm-errors"
#define REFUSAL "Linux Perf: Error on programming PMU "

/* The CSV has two rows of headings, then the values. */
static double column(const char *output, const char *group, const char *name)
{
	const char *start = strstr(output, ",,SKT0");
	char *values, *groups, *names;

	if (!start)
		fail_msg("no table in:\n%s", output);
	values = strdupa(start);
	groups = strsep(&values, "\n");
	names = strsep(&values, "\n");
	while (groups && names && values) {
		bool in_group = !strcmp(strsep(&groups, ","), group);
		bool has_name = !strcmp(strsep(&names, ","), name);
		const char *value = strsep(&values, ",");

		if (in_group && has_name)
			return atof(value);
	}
	fail_msg("no heading %s %s in:\n%s", group, name, output);
	return 0;
}

static const char *check_bandwidth(const char *command)
{
	uint64_t read = 0xcf05, write = 0xf005;
	const char *output;

	if (machine_is("skx"))
		read = 0x0304, write = 0x0c04;
	if (machine_is("icx"))
		read = 0x0f04, write = 0x3004;
	lab_inject_steady(LAB_BOX("imc", 1, 0), LAB_EVENT(read),
			  1000 * LINES_PER_MB);
	lab_inject_steady(LAB_BOX("imc", 0, 1), LAB_EVENT(write),
			  500 * LINES_PER_MB);

	output = shell("%s -i=1 -csv", command);
	assert_within(column(output, "SKT1", "Mem Read (MB/s)"), 1000, 2);
	assert_within(column(output, "SKT0", "Mem Write (MB/s)"), 500, 2);
	assert_within(column(output, "System", "Memory"), 1500, 2);
	return output;
}

static void bandwidth_of_each_socket_is_the_injected_one(void **state)
{
	assert_contains(check_bandwidth("PCM_USE_UNCORE_PERF=1 pcm-memory 5"),
			"using Linux perf interface");
	assert_int_equal(log_count("pmubox: perf:"), 0);
}

static void assert_share(const char *file, int share)
{
	shell("grep -q 'ratio{socket=\"1\",.*direction=\"read\"} %d$' %s", share, file);
}

/* Here PCM writes the registers itself. */
static void claim_serves_pcm_beside_an_export(void **state)
{
	int export = atoi(shell("pmubox export -i 0.5 " EXPORTED " >/dev/null 2>&1 & echo $!"));

	/* PCM sets bits that the model reserves. */
	lab_allow_complaints(true);
	shell("for i in $(seq 60); do sleep 1; test -e " EXPORTED " && break; done");
	assert_share(EXPORTED, 1);
	shell("(sleep 4; cp " EXPORTED " " EXPORTED ".then) >/dev/null 2>&1 &");
	assert_null(strstr(check_bandwidth("pmubox claim uncore_imc -- pcm-memory 5"),
			   "using Linux perf interface"));
	assert_share(EXPORTED ".then", 0);
	sleep_ms(2000);
	assert_share(EXPORTED, 1);
	kill(export, SIGTERM);
}

/* The two drivers give a PMU different numbers. */
static const char *pmu_of_type(unsigned int type)
{
	const char *name = "an unknown PMU";
	glob_t pmus;

	assert_int_equal(glob(PMU_DIR "/uncore_*", 0, NULL, &pmus), 0);
	for (size_t i = 0; i < pmus.gl_pathc; i++) {
		if (pmu_number(basename(pmus.gl_pathv[i]), "type") == type) {
			name = text("%s", basename(pmus.gl_pathv[i]));
			break;
		}
	}
	globfree(&pmus);
	return name;
}

/* The numbers of units may differ, and a link's speed is measured. */
static bool is_inventory(const char *line)
{
	return strstr(line, " detected") || strstr(line, " GT/second)");
}

/* The rest of its standard error, a message to a line. */
static char *read_messages(void)
{
	char *all = strdup(file_read(ERRORS)), *rest = all, *line, *messages;
	size_t size;
	FILE *out = open_memstream(&messages, &size);

	fputc('\n', out);
	while ((line = strsep(&rest, "\n"))) {
		unsigned int type;
		int end;

		/* The next line has the event's config. */
		if (sscanf(line, REFUSAL "%u%n", &type, &end) == 1)
			fprintf(out, REFUSAL "%s%s; ", pmu_of_type(type), line + end);
		else if (!is_inventory(line))
			fprintf(out, "%s\n", line);
	}
	fclose(out);
	free(all);
	return messages;
}

static uint64_t writes_to(const char *unit, int socket)
{
	return lab_meter(LAB_BOX(unit, socket, LAB_ALL), LAB_WRITES);
}

/* A tool that stopped short of counting on @unit would agree with anything. */
static char *messages_on(const char *driver, const char *tool, const char *unit,
			 bool *counted)
{
	uint64_t before[2];
	char *messages;
	int status;

	use_driver(driver);
	/* The in-tree driver lacks some of the constraints in Intel's lists. */
	lab_allow_complaints(strcmp(driver, "pmubox"));
	for (int socket = 0; socket < 2; socket++)
		before[socket] = writes_to(unit, socket);
	status = shell_try("PCM_USE_UNCORE_PERF=1 %s 1 -i=1 >/dev/null 2>" ERRORS,
			   tool).status;
	messages = read_messages();
	if (status || !strstr(messages, "using Linux perf interface"))
		fail_msg("%s on %s: status %d:%s", tool, driver, status, messages);
	*counted = writes_to(unit, 0) > before[0] && writes_to(unit, 1) > before[1];
	return messages;
}

static void compare(const char *tool, const char *unit)
{
	bool they_counted, we_counted;
	char *theirs = messages_on("in-tree", tool, unit, &they_counted);
	char *ours = messages_on("pmubox", tool, unit, &we_counted);
	char *rest = ours, *line;
	unsigned int extra = 0;

	while ((line = strsep(&rest, "\n"))) {
		char *match = strstr(theirs, text("\n%s\n", line));

		/* Each of their lines excuses one of ours. */
		if (*line && match)
			match[1] = '#';
		else if (*line && extra++ < 10)
			print_error("%s\n", line);
	}
	free(theirs);
	free(ours);
	if (extra)
		fail_msg("%s prints %u messages only on pmubox", tool, extra);
	assert_true(they_counted);
	assert_true(we_counted);
}

static void pcm_has_no_new_error(void **state)
{
	compare("pcm", "upi");
}

static void pcm_memory_has_no_new_error(void **state)
{
	compare("pcm-memory", "imc");
}

static void pcm_power_has_no_new_error(void **state)
{
	compare("pcm-power", "pcu");
}

static void pcm_pcie_has_no_new_error(void **state)
{
	compare("pcm-pcie", "cha");
}

static void pcm_iio_has_no_new_error(void **state)
{
	compare("pcm-iio", "iio");
}

static void channel_disabled_on_one_socket_is_no_error(void **state)
{
	lab_fault(LAB_BOX("imc", 1, 1), LAB_DEAD);
	lab_fault(LAB_BOX("imc", 0, 0), LAB_INERT);
	compare("pcm-memory", "imc");
}

/*
 * PCM tries every function of every bus that the MCFG table spans, which is
 * most of its time here. So it gets a table of just the buses that exist.
 */
static void write_short_mcfg(void)
{
	struct {
		char signature[4];
		uint32_t length;
		char rest[36];
	} header;
	struct {
		uint64_t base;
		uint16_t segment;
		uint8_t first_bus, last_bus;
	} range;
	FILE *in = fopen(MCFG, "re"), *out = fopen(SHORT_MCFG, "we");
	glob_t buses;

	assert_true(in && out);
	assert_int_equal(fread(&header, sizeof(header), 1, in), 1);
	assert_int_equal(fread(&range, sizeof(range), 1, in), 1);
	assert_int_equal(glob("/sys/class/pci_bus/0000:*", 0, NULL, &buses), 0);
	header.length = sizeof(header) + buses.gl_pathc * sizeof(range);
	fwrite(&header, sizeof(header), 1, out);
	for (size_t i = 0; i < buses.gl_pathc; i++) {
		range.first_bus = strtoul(strchr(buses.gl_pathv[i], ':') + 1, NULL, 16);
		range.last_bus = range.first_bus;
		fwrite(&range, sizeof(range), 1, out);
	}
	globfree(&buses);
	fclose(in);
	assert_int_equal(fclose(out), 0);
}

static int set_up(void **state)
{
	module_load("msr");
	write_short_mcfg();
	return mount(SHORT_MCFG, MCFG, NULL, MS_BIND, NULL);
}

static int tear_down(void **state)
{
	return umount(MCFG);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(bandwidth_of_each_socket_is_the_injected_one),
		guest_test(claim_serves_pcm_beside_an_export),
		guest_test(pcm_has_no_new_error),
		guest_test(pcm_memory_has_no_new_error),
		guest_test(pcm_power_has_no_new_error),
		guest_test(pcm_pcie_has_no_new_error),
		guest_test(pcm_iio_has_no_new_error),
		guest_test(channel_disabled_on_one_socket_is_no_error),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
