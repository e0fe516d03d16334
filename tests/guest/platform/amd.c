// SPDX-License-Identifier: GPL-2.0
/*
 * AMD's units, beside amd_uncore. The debug kernel has it as a module, and the others built in.
 *
 * lab: --machine {rome|genoa|turin|ryzen} -- any_quick_*
 * lab-all: --machine {rome,naples|rome,milan|rome,family=0x18,model=0} -- any_quick_*
 * lab-all: --machine {turin,venice|genoa,gaps|genoa,first-cores=1} -- any_quick_*
 * lab-all: --kernel {5.10|6.1|6.12|newest|rt} --machine genoa -- !other_*
 * lab-all: --kernel debug --machine genoa --driver both -- {any_quick*|any_l3*|other_module*}
 * lab-all: --tmpfs --kernel @ends --machine genoa -- other_suspend_*
 * lab-all: --tmpfs --machine rome,naples -- other_suspend_*
 * lab-all: --kernel {5.10|6.12|newest} --machine rome,naples -- any_*
 * lab-all: --machine rome -- other_perf_zen2*
 * lab-all: --kernel newest --machine genoa --clients -- other_perf_zen4*
 * lab-all: --kernel newest --machine turin --clients -- other_perf_zen5*
 * lab-all: --kernel {6.12|newest} --machine genoa -- other_umc_*
 * lab-all: --machine rome,cpuid-bits=0 --driver none -- other_no_counters*
 */
#include "boxes.h"
#include "engine.h"
#include "mixture.h"

#define UMC_READ 0x10a
#define UMC_WRITE 0x20a
#define L3_LOOKUPS 0xff04
#define FIRST_DF_COUNTER 0xc0010241
#define MOST_BOXES 64
#define RANGE (1ULL << 48)

static bool machine_has(const char *option)
{
	return strstr(getenv("LAB_MACHINE"), option);
}

static struct lab_box_info describe(const char *unit, int node, int box)
{
	struct lab_box_info info;

	assert_true(lab_describe(LAB_BOX(unit, node, box), 0, &info));
	return info;
}

static const char *our_pmu(const struct lab_box_info *info)
{
	return strcmp(info->unit, "imc") ? text("uncore_%s", info->unit) :
					   text("uncore_imc_%d", info->box);
}

static int open_on(int cpu, const char *event)
{
	struct perf_event_attr attr = event_attr("%s", event);
	int fd = event_open_attr(&attr, -1, cpu, -1);

	if (fd < 0)
		fail_msg("cannot open %s on CPU %d: %s", event, cpu, strerror(-fd));
	return fd;
}

static int open_code(int cpu, const char *pmu, uint64_t config)
{
	return open_on(cpu, text("%s/config=%#" PRIx64 "/", pmu, config));
}

static void reload(void)
{
	close_events();
	use_driver(getenv("LAB_DRIVER"));
}

static int restore_driver(void **state)
{
	close_events();
	use_driver("none");
	guest_teardown(state);
	use_driver(getenv("LAB_DRIVER"));
	return 0;
}

/* Every complex and every node has the same MSRs, so a read on the wrong CPU would show. */
static void any_quick_boxes_count_whichever_cpu_reads(void **state)
{
	int fds[MOST_BOXES], cpus = sysconf(_SC_NPROCESSORS_ONLN);
	struct lab_box_info info;
	unsigned int count = 0, controllers = 0;

	for_each_box(&info) {
		controllers += !info.socket && !strcmp(info.unit, "imc");
		assert_true(count < ARRAY_SIZE(fds));
		fds[count++] = open_code(info.cpu, our_pmu(&info), PLAIN_CODE);
	}
	for (int cpu = 0; cpu < cpus; cpu++) {
		cpu_pin(cpu);
		for_each_box(&info) {
			lab_inject(box_of(&info), LAB_EVENT(PLAIN_CODE), 64 * (nth + 1));
			assert_whole(fds[nth], 64 * (nth + 1) * (cpu + 1));
		}
	}
	cpu_pin(-1);
	assert_int_equal(pmu_count("uncore_imc_*"), controllers);
	assert_string_equal(file_read(PMU_DIR "/uncore_l3/cpumask"),
			    strdupa(file_read(PMU_DIR "/amd_l3/cpumask")));
}

/* Instance n of a fabric's event adds 0x40 n to its code. */
static const struct instances {
	const char *machines;
	const char *name;
	const char *suffix;
	const char *total;
	unsigned int count, bytes, code, umasks[2];
} instances[] = {
	{ "naples", "channel", "", NULL, 2, 64, 0x07, { 0x38 } },
	{ "rome", "channel", "", NULL, 8, 64, 0x07, { 0x38 } },
	{ "rome", "link", "_transmit", "upi", 4, 32, 0x7c7, { 0x02 } },
	{ "genoa", "channel", "_read", NULL, 12, 64, 0x1f, { 0x7fe, 0xbfe } },
	{ "genoa", "channel", "_write", NULL, 12, 64, 0x1f, { 0x7ff, 0xbff } },
	{ "genoa", "link", "_transmit", "upi", 8, 64, 0xb5f, { 0xf3e } },
	{ "genoa", "stack", "_read", "pcie", 4, 64, 0x81f, { 0x7fe, 0xbfe } },
	{ "genoa", "stack", "_write", "pcie", 4, 64, 0x81f, { 0x7ff, 0xbff } },
	{ "turin", "link", "_transmit", "upi", 6, 64, 0xd5f, { 0xf3e } },
	{ "turin", "link", "_receive", "upi", 6, 64, 0xd5f, { 0xf3f } },
	{ "turin", "stack", "_read", "pcie", 8, 64, 0x81f, { 0xffe } },
	{ "turin", "stack", "_write", "pcie", 8, 64, 0x81f, { 0xfff } },
};

static uint64_t inject_instance(const struct instances *row, unsigned int n)
{
	uint64_t code = row->code + 0x40 * n, sum = 0;

	for (unsigned int i = 0; i < 2 && row->umasks[i]; i++) {
		uint64_t umask = row->umasks[i], amount = code * 1000 + umask;

		lab_inject(LAB_BOX("df", 0, 0), LAB_EVENT((code & 0xff) | code >> 8 << 32 |
							  (umask & 0xff) << 8 | umask >> 8 << 24),
			   amount);
		sum += amount;
	}
	return sum;
}

static int open_bytes(const char *pmu, const char *name, unsigned int bytes)
{
	assert_int_equal(pmu_number(pmu, text("events/%s.scale", name)), bytes);
	return open_on(0, text("%s/%s/", pmu, name));
}

static void check_instances(const struct instances *row)
{
	int total = -1;
	uint64_t sum = 0;

	if (row->total)
		total = open_bytes("socket_df", text("%s%s_bytes", row->total, row->suffix),
				   row->bytes);
	for (unsigned int n = 0; n < row->count; n++) {
		int fd = open_bytes("uncore_df", text("%s%u%s_bytes", row->name, n, row->suffix),
				    row->bytes);
		uint64_t amount = inject_instance(row, n);

		assert_whole(fd, amount);
		sum += amount;
		close(fd);
	}
	if (row->total)
		assert_whole(total, sum);
	close_events();
}

static void any_quick_fabric_names_what_is_known(void **state)
{
	const struct instances *row = instances;
	unsigned int expected = 0;

	for (; row < instances + ARRAY_SIZE(instances); row++) {
		if (machine_has("venice") || machine_has("family=0x18") ||
		    !(machine_has("naples") ? !strcmp(row->machines, "naples") :
					      machine_is(row->machines)))
			continue;
		check_instances(row);
		expected += row->count + !!row->total;
	}
	assert_int_equal(pmu_count("*[et]_df/events/*_bytes"), expected);
}

static void any_l3_masks_mean_what_they_do_for_amd_uncore(void **state)
{
	static const char *const old[] = { "", ",slicemask=1", ",threadmask=3",
					   ",slicemask=3,threadmask=0xf" };
	static const char *const new[] = { "", ",threadmask=1", ",coreid=1,sliceid=2",
					   ",threadmask=3,enallcores=1" };
	bool is_new = file_exists(PMU_DIR "/uncore_l3/format/coreid");
	unsigned int partial = 0;

	for (size_t i = 0; i < ARRAY_SIZE(old); i++) {
		const char *terms = (is_new ? new : old)[i];
		uint64_t config = event_attr("uncore_l3/event=4,umask=0xff%s/", terms).config;
		int ours = open_code(0, "uncore_l3", config);
		int theirs = open_code(0, "amd_l3", config);

		lab_inject(LAB_BOX("l3", 0, 0), LAB_EVENT(L3_LOOKUPS), 1 << 20);
		assert_whole(ours, event_count(theirs));
		assert_in_range(event_count(ours), i ? 1 : 1 << 20, 1 << 20);
		partial += event_count(ours) < 1 << 20;
		close_events();
	}
	assert_in_range(partial, 2, 3);
}

static void inject_lookups(int complex, uint64_t amount)
{
	lab_inject(LAB_BOX("l3", 0, complex), LAB_EVENT(L3_LOOKUPS), amount);
}

static void any_l3_survives_hotplug_of_a_complex(void **state)
{
	int first = describe("l3", 0, 1).cpu, last = first + 1;
	int stays = open_on(0, "socket_l3/llc_lookups/");
	int leaves = open_on(last, "socket_l3/llc_lookups/");
	int fabric = open_code(first, "uncore_df", PLAIN_CODE), again;

	cpu_set_online(first, false);
	inject_lookups(0, 64);
	inject_lookups(1, 640);
	assert_whole(leaves, 640);

	cpu_set_online(last, false);
	inject_lookups(0, 128);
	sleep_ms(1000);
	assert_int_equal(event_count(leaves), 640);
	assert_true(running_percent(leaves) < 90);
	assert_string_equal(file_read(PMU_DIR "/socket_l3/cpumask"),
			    strdupa(file_read(PMU_DIR "/amd_l3/cpumask")));

	cpu_set_online(last, true);
	cpu_set_online(first, true);
	again = open_on(first, "socket_l3/llc_lookups/");
	inject_lookups(0, 256);
	inject_lookups(1, 6400);
	lab_inject(LAB_BOX("df", 0, 0), LAB_EVENT(PLAIN_CODE), 7);
	assert_whole(again, 6400);
	assert_whole(stays, 64 + 128 + 256);
	assert_whole(fabric, 7);
	assert_int_equal(event_count(leaves), 640);
	assert_string_equal(file_read(PMU_DIR "/socket_l3/cpumask"),
			    strdupa(file_read(PMU_DIR "/amd_l3/cpumask")));
}

static void any_l3_of_a_complex_that_was_offline_at_load(void **state)
{
	int first = describe("l3", 0, 1).cpu, fd;

	cpu_set_online(first, false);
	cpu_set_online(first + 1, false);
	reload();
	cpu_set_online(first, true);
	cpu_set_online(first + 1, true);
	fd = open_on(first + 1, "socket_l3/llc_lookups/");
	inject_lookups(0, 64);
	inject_lookups(1, 128);
	assert_whole(fd, 128);
}

/* The memory controllers' counters saturate, and the others wrap. */
static void any_counter_passes_three_times_its_range_unread(void **state)
{
	const uint64_t burst = RANGE >> 8, bursts = 3 << 8 | 1;
	struct lab_box boxes[3];
	struct lab_box_info info, units[3];
	unsigned int count = 0;
	int fds[3];

	for_each_box(&info) {
		if (!box_is_first(&info))
			continue;
		units[count] = info;
		boxes[count] = box_of(&units[count]);
		fds[count++] = open_code(info.cpu, our_pmu(&info), PLAIN_CODE);
	}
	assert_in_range(count, 2, 3);
	for (unsigned int i = 0; i < bursts; i++) {
		sleep_ms(1000);
		for (unsigned int unit = 0; unit < count; unit++)
			lab_inject(boxes[unit], LAB_EVENT(PLAIN_CODE), burst);
	}
	sleep_ms(1000);
	while (count--)
		assert_whole(fds[count], burst * bursts);
}

static void mix(const struct shared_unit *unit)
{
	struct mixture_result result = {};

	for (unsigned int seed = 1; seed <= 3; seed++)
		run_mixture(unit, seed, 12 * unit->most_events, &result);
	/* Both must have happened, or this has shown little. */
	assert_in_range(result.whole, 10, UINT32_MAX);
	if (unit->their_counters == describe(unit->name, 0, 0).counters)
		assert_in_range(result.lost, 1, UINT32_MAX);
}

static void any_random_mixtures_leave_both_drivers_right(void **state)
{
	/* Linux 5.10 knows only four, and so never reaches ours on Zen 4. */
	unsigned int df = linux_up_to("5.10") ? 4 : describe("df", 0, 0).counters;

	mix(&(struct shared_unit){ "l3", "amd_l3", "uncore_l3", PLAIN_CODE, false, 6, 18 });
	mix(&(struct shared_unit){ "df", "amd_df", "uncore_df", PLAIN_CODE, false, df, 3 * df });
}

/* Rewinding takes a read and a write, and what comes between them is lost. */
static void umc_rewinding_loses_little_of_a_steady_flow(void **state)
{
	int fd = open_code(0, "uncore_imc_0", UMC_READ);
	const uint64_t amount = 3 * RANGE;

	lab_inject_at(IMC(0, 0), LAB_EVENT(UMC_READ), amount, 1ULL << 40);
	lab_wait();
	print_message("%" PRIu64 " counts were lost\n", amount - event_count(fd));
	assert_in_range(event_count(fd), amount - amount / 10000000, amount);
	assert_within(running_percent(fd), 100, 0);
}

static uint64_t inject_memory(int node, uint64_t config)
{
	struct lab_box_info info;
	uint64_t lines = 0;

	for (unsigned int i = 0; lab_describe(IMC(node, LAB_ALL), i, &info); i++) {
		uint64_t amount = 100003 * (i + 1) + 17 * node + config;

		lab_inject(box_of(&info), LAB_EVENT(config), amount);
		lines += amount;
	}
	return lines;
}

static void await_counter(struct lab_box box, uint64_t config)
{
	for (int ms = 0; lab_find_counter(box, config) < 0; ms++) {
		assert_true(ms < 10000);
		sleep_ms(1);
	}
}

static void umc_readme_command_is_exact_and_so_is_amd_uncore(void **state)
{
	static const char *const names[] = { "memory_read_bytes", "memory_write_bytes" };
	static const uint64_t configs[] = { UMC_READ, UMC_WRITE };
	int df = open_code(0, "amd_df", PLAIN_CODE), l3 = open_code(0, "amd_l3", L3_LOOKUPS);
	int umc = linux_up_to("6.1") ? -1 : open_code(0, "amd_umc_0", PLAIN_CODE);
	const char *command = shell("sed -n 's/^# perf stat /perf stat /p' README.md");
	FILE *perf = popen(text("%s 2>&1", command), "r");
	unsigned int socket, checked = 0;
	uint64_t expected[2][2];
	char line[200];

	for (socket = 0; socket < 2; socket++) {
		for (int write = 0; write < 2; write++) {
			await_counter(IMC(socket, 11), configs[write]);
			expected[socket][write] = 64 * inject_memory(socket, configs[write]);
		}
	}
	lab_inject(LAB_BOX(NULL, 0, 0), LAB_EVENT(PLAIN_CODE), 640);
	inject_lookups(0, 128);
	while (fgets(line, sizeof(line), perf)) {
		uint64_t bytes;

		if (sscanf(line, "S%u %*u %" SCNu64, &socket, &bytes) != 2)
			continue;
		assert_in_range(socket, 0, 1);
		assert_int_equal(bytes, expected[socket][!strstr(line, names[0])]);
		assert_null(strchr(line, '%'));
		checked++;
	}
	assert_int_equal(pclose(perf), 0);
	assert_int_equal(checked, 4);
	assert_whole(df, 640);
	assert_whole(l3, 128);
	if (umc >= 0)
		assert_whole(umc, 640);
}

static void load_with_leaf(unsigned int ebx, unsigned int ecx)
{
	use_driver("none");
	lab_option(text("cpuid-ebx=%#x", ebx));
	lab_option(text("cpuid-ecx=%#x", ecx));
	log_mark();
	use_driver("pmubox");
}

/* An event on each counter of each of the node's boxes shows a wrong step between them. */
static void check_every_counter(const char *unit)
{
	struct lab_box_info info;
	int fds[64];
	unsigned int count = 0;

	for (unsigned int i = 0; lab_describe(LAB_BOX(unit, 0, LAB_ALL), i, &info); i++) {
		for (unsigned int k = 0; k < info.counters; k++) {
			assert_true(count < ARRAY_SIZE(fds));
			fds[count++] = open_code(0, our_pmu(&info), PLAIN_CODE + k);
			lab_inject(box_of(&info), LAB_EVENT(PLAIN_CODE + k), count);
		}
	}
	assert_true(count);
	for (; count; count--)
		assert_whole(fds[count - 1], count);
	close_events();
}

/* The values of leaf 0x80000022 that real parts have. tests/unit/amd_models.c names them. */
static void umc_boxes_follow_cpuid(void **state)
{
	static const unsigned int leaves[][2] = {
		{ 0x044106, 0x8 }, { 0x104106, 0x249 }, { 0x204106, 0x6db }, { 0x204106, 0xb6d },
		{ 0x084106, 0x3 }, { 0x081106, 0x3 }, { 0x101106, 0xf }, { 0x102106, 0xf },
		{ 0x104106, 0xf }, { 0x402106, 0xffff }, { 0x404106, 0xffff }, { 0x304106, 0xfff },
	};

	for (size_t i = 0; i < ARRAY_SIZE(leaves); i++) {
		load_with_leaf(leaves[i][0], leaves[i][1]);
		assert_int_equal(pmu_count("uncore_imc_*"), __builtin_popcount(leaves[i][1]));
		check_every_counter("imc");
		check_every_counter("df");
	}
}

static void umc_nodes_may_differ(void **state)
{
	int fds[2];

	use_driver("none");
	lab_option("first-umc-mask=0x249");
	use_driver("pmubox");
	for (int node = 0; node < 2; node++)
		fds[node] = event_open(node, "socket_imc/memory_read_bytes/");
	for (int node = 0; node < 2; node++)
		assert_whole(fds[node], inject_memory(node, UMC_READ));
}

/* Bergamo has 32 counters for 12 controllers. */
static void umc_of_doubtful_stride_is_not_touched(void **state)
{
	uint64_t accesses;

	use_driver("none");
	lab_option("cpuid-ebx=0x204106");
	accesses = lab_meter(IMC(LAB_ALL, LAB_ALL), LAB_READS);
	load_with_leaf(0x204106, 0xfff);
	assert_contains(log_text(), "imc skipped: CPUID gives 32 counters for 12 boxes");
	assert_int_equal(pmu_count("*_imc*"), 0);
	assert_int_equal(lab_meter(IMC(LAB_ALL, LAB_ALL), LAB_READS), accesses);
	check_every_counter("df");
}

/* amd_uncore zeroes a counter before it starts it, and an idle controller drops that. */
static void other_umc_counters_are_left_as_amd_uncore_expects(void **state)
{
	int fds[4];

	lab_lose_registers();
	for (int turn = 0; turn < 2; turn++) {
		for (int i = 0; i < 4; i++) {
			fds[i] = open_code(0, turn ? "amd_umc_0" : "uncore_imc_0", PLAIN_CODE + i);
			lab_inject(IMC(0, 0), LAB_EVENT(PLAIN_CODE + i), 100 + i);
		}
		for (int i = 0; i < 4; i++)
			assert_whole(fds[i], 100 + i);
		close_events();
	}
}

/* That quirk makes amd_uncore wrong by itself, once it takes a counter for the second time. */
static void other_umc_random_mixtures(void **state)
{
	lab_quirk(IMC(LAB_ALL, LAB_ALL), LAB_IDLE_DEAF_COUNTERS, 0);
	mix(&(struct shared_unit){ "imc", "amd_umc", "uncore_imc", PLAIN_CODE, true, 4, 14 });
}

static void other_perf_zen2_counts_its_own_events_once(void **state)
{
	const char *output =
		shell("perf stat -a -x ';' -e l3_lookup_state.all_l3_req_typs "
		      "-M l3_read_miss_latency -e dram_channel_data_controller_0 sh -c '"
		      "labctl inject l3:1:1 0x90 6400; labctl inject l3:1:1 0x3f9a 320;"
		      "labctl inject l3:0:1 0xff04 640; labctl inject df:1:0 0x3807 1000000'");

	assert_within(perf_stat_find(output, NULL, "all_l3_req_typs").value, 640, 0);
	assert_within(perf_stat_find(output, NULL, "data_controller_0").value, 1000000, 0);
	assert_contains(output, ";320.0;");
}

static void check_newest_perf(const char *fabric_event, unsigned int config)
{
	const char *output =
		shell("perf-newest stat -a -x ';' -e l3_lookup_state.l3_miss,umc_cas_cmd.wr "
		      "-e %s -M umc_cas_cmd_read_ratio -e socket_imc/memory_read_bytes/ sh -c '"
		      "labctl inject l3:1:1 0x104 640; labctl inject df:1:0 %#x 55;"
		      "labctl inject imc:1:3 0x10a 300; labctl inject imc:1:3 0x20a 100;"
		      "labctl inject imc:1:3 0x00a 400'", fabric_event, config);

	assert_within(perf_stat_find(output, NULL, "l3_miss").value, 640, 0);
	assert_within(perf_stat_find(output, NULL, fabric_event).value, 55, 0);
	assert_within(perf_stat_find(output, NULL, "umc_cas_cmd.wr").value, 100, 0);
	assert_within(perf_stat_find(output, NULL, "umc_cas_cmd.all").value, 400, 0);
	assert_within(perf_stat_find(output, NULL, "memory_read_bytes").value, 64 * 300, 0);
	assert_contains(output, ";75.0");
}

static void other_perf_zen4_counts_its_own_events_once(void **state)
{
	check_newest_perf("local_processor_read_data_beats_cs0", 0x700fe1f);
}

static void other_perf_zen5_counts_its_own_events_once(void **state)
{
	check_newest_perf("local_or_remote_socket_read_data_beats_dram_0", 0xf00fe1f);
}

static void inject_everywhere(uint64_t amount)
{
	lab_inject(LAB_EVERY_BOX, LAB_EVENT(PLAIN_CODE), amount);
}

static void open_everywhere(int fds[MOST_BOXES])
{
	struct lab_box_info info;

	for_each_box(&info) {
		assert_true(nth < MOST_BOXES);
		fds[nth] = open_code(info.cpu, our_pmu(&info), PLAIN_CODE);
	}
}

static void assert_whole_everywhere(const int *fds, uint64_t count)
{
	struct lab_box_info info;

	for_each_box(&info)
		assert_whole(fds[nth], count);
}

/* Only the first CPU stays online, so the events of every other complex and fabric end. */
static void other_suspend_is_survived_or_shows_as_lost_time(void **state)
{
	int old[MOST_BOXES], new[MOST_BOXES], theirs;
	struct lab_box_info info;

	open_everywhere(old);
	inject_everywhere(640);
	msr_write(0, FIRST_DF_COUNTER, 5);
	assert_int_equal(msr_read(0, FIRST_DF_COUNTER), 5);
	suspend_to_ram();
	assert_int_equal(msr_read(0, FIRST_DF_COUNTER), 0);

	inject_everywhere(64);
	open_everywhere(new);
	theirs = open_code(0, "amd_df", PLAIN_CODE);
	sleep_ms(1500);
	inject_everywhere(128);
	for_each_box(&info) {
		struct event_reading reading = event_read(old[nth]);

		assert_int_equal(reading.count, info.cpu ? 640 : 640 + 64 + 128);
		assert_true(!info.cpu || reading.enabled - reading.running >= 1500000000);
	}
	assert_whole_everywhere(new, 128);
	assert_whole(theirs, 128);
	assert_int_equal(pmu_number("uncore_df", "stats/conflicts"), 0);
}

/* The first socket has lost a complex, and must not pass off the other one as its total. */
static void other_suspend_makes_the_commands_totals_estimates(void **state)
{
	const char *output =
		shell("pmubox stat --csv -e llc_lookups -- sh -c '"
		      "echo +2 >/sys/class/rtc/rtc0/wakealarm; echo deep >/sys/power/mem_sleep;"
		      "echo mem >/sys/power/state; sleep 2; labctl inject l3:0:0 0xff04 640'");

	assert_contains(log_text(), "Waking up from system sleep state S3");
	assert_contains(output, ",true,0.");
	assert_null(strstr(output, ",false,"));
}

/* It fills a fabric with events equal to ours, so that no register shows the theft. */
static void check_that_amd_uncore_goes_first(const int *everywhere)
{
	struct lab_box_info info = describe("df", 1, 0), other;
	int ours = -1, theirs[32];
	uint64_t before;

	for_each_box(&other)
		if (other.socket == info.socket && !strcmp(other.unit, info.unit))
			ours = everywhere[nth];
	before = event_count(ours);
	assert_true(info.counters <= ARRAY_SIZE(theirs));
	for (unsigned int i = 0; i < info.counters; i++)
		theirs[i] = open_code(info.cpu, "amd_df", PLAIN_CODE);
	lab_inject(box_of(&info), LAB_EVENT(PLAIN_CODE), 77);
	assert_int_equal(event_count(ours), before);
	assert_true(running_percent(ours) < 100);
	close(ours);
	lab_inject(box_of(&info), LAB_EVENT(PLAIN_CODE), 3);
	for (unsigned int i = 0; i < info.counters; i++)
		assert_whole(theirs[i], 80);
}

static void assert_same_owners(void)
{
	static const char *const units[] = { "df", "l3" };

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		assert_string_equal(file_read(PMU_DIR "/uncore_%s/cpumask", units[i]),
				    file_read(PMU_DIR "/amd_%s/cpumask", units[i]));
}

static void other_module_loaded_before_us_keeps_its_events(void **state)
{
	static const char *const pmus[] = { "amd_df", "amd_l3", "amd_umc_0" };
	int ours[MOST_BOXES], theirs[ARRAY_SIZE(pmus)];

	use_driver("in-tree");
	assert_true(module_loaded("amd_uncore"));
	for (size_t i = 0; i < ARRAY_SIZE(pmus); i++)
		theirs[i] = open_code(0, pmus[i], PLAIN_CODE);
	inject_everywhere(640);
	module_load("pmubox");
	assert_same_owners();
	open_everywhere(ours);
	inject_everywhere(64);
	assert_whole_everywhere(ours, 64);
	check_that_amd_uncore_goes_first(ours);
	for (size_t i = 0; i < ARRAY_SIZE(pmus); i++)
		assert_whole(theirs[i], 640 + 64);
}

/* The hotplug leaves our events on another CPU than the one that it will choose. */
static void other_module_loaded_under_our_events(void **state)
{
	int ours[MOST_BOXES], first = describe("df", 1, 0).cpu;

	use_driver("pmubox");
	assert_false(pmu_exists("amd_df"));
	open_everywhere(ours);
	cpu_set_online(first, false);
	cpu_set_online(first, true);
	assert_int_not_equal(pmu_cpu("uncore_df", 1), first);
	inject_everywhere(640);

	module_load("amd_uncore");
	assert_same_owners();
	inject_everywhere(64);
	assert_whole_everywhere(ours, 640 + 64);
	check_that_amd_uncore_goes_first(ours);
}

static void other_module_unloaded_under_our_events(void **state)
{
	int ours[MOST_BOXES], first = describe("df", 1, 0).cpu;

	open_everywhere(ours);
	for (int turn = 1; turn <= 2; turn++) {
		int theirs = open_code(first, "amd_df", PLAIN_CODE);

		inject_everywhere(640);
		assert_whole(theirs, 640);
		close(theirs);
		module_unload("amd_uncore");
		assert_false(pmu_exists("amd_df"));

		/* Each of these would look at the PMUs that have gone. */
		close(open_code(first, "uncore_df", PLAIN_CODE + 1));
		cpu_set_online(first, false);
		cpu_set_online(first, true);
		inject_everywhere(64);
		assert_whole_everywhere(ours, turn * (640 + 64));
		module_load("amd_uncore");
		assert_same_owners();
	}
}

static void other_no_counters_in_cpuid_is_a_refusal(void **state)
{
	assert_int_equal(module_try_load("pmubox", ""), -ENODEV);
	assert_contains(log_text(), "CPUID shows no such counters");
	assert_int_equal(register_accesses(), 0);
	assert_int_not_equal(shell_try("modprobe -R $(cat /sys/devices/system/cpu/modalias) | "
				       "grep -x pmubox").status, 0);
}

#define reloading_test(function) cmocka_unit_test_teardown(function, restore_driver)

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(any_quick_boxes_count_whichever_cpu_reads),
		guest_test(any_quick_fabric_names_what_is_known),
		guest_test(any_l3_masks_mean_what_they_do_for_amd_uncore),
		guest_test(umc_readme_command_is_exact_and_so_is_amd_uncore),
		guest_test(any_counter_passes_three_times_its_range_unread),
		guest_test(umc_rewinding_loses_little_of_a_steady_flow),
		guest_test(any_random_mixtures_leave_both_drivers_right),
		guest_test(any_l3_survives_hotplug_of_a_complex),
		guest_test(any_l3_of_a_complex_that_was_offline_at_load),
		reloading_test(umc_boxes_follow_cpuid),
		reloading_test(umc_nodes_may_differ),
		reloading_test(umc_of_doubtful_stride_is_not_touched),
		guest_test(other_umc_counters_are_left_as_amd_uncore_expects),
		guest_test(other_umc_random_mixtures),
		guest_test(other_perf_zen2_counts_its_own_events_once),
		guest_test(other_perf_zen4_counts_its_own_events_once),
		guest_test(other_perf_zen5_counts_its_own_events_once),
		guest_test(other_suspend_is_survived_or_shows_as_lost_time),
		guest_test(other_suspend_makes_the_commands_totals_estimates),
		reloading_test(other_module_loaded_before_us_keeps_its_events),
		reloading_test(other_module_loaded_under_our_events),
		reloading_test(other_module_unloaded_under_our_events),
		guest_test(other_no_counters_in_cpuid_is_a_refusal),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
