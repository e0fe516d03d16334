// SPDX-License-Identifier: GPL-2.0
/*
 * Sub-NUMA clustering: two or three nodes on each of two sockets.
 *
 * lab: --machine gnr,chas=12,snc=2
 * lab-all: --machine gnr,chas=12,snc=3,cores=3
 * lab-all: --machine gnr,chas=12,{snc=2|snc=3,cores=3} --clients --env PERF=perf-newest
 * lab-all: --machine gnr,snc=3,cores=3 --kernel @ends
 * lab-all: --machine spr,chas=12,snc=2 --kernel @ends
 */
#include "counters.h"

#define MAX_NODES 6

/* Each has one CPU. */
static int clusters(void)
{
	return sysconf(_SC_NPROCESSORS_CONF) / 2;
}

static int node_of(const char *pmu, int socket)
{
	const char *list = file_read(PMU_DIR "/%s/numa_nodes", pmu);
	int nodes[2];

	if (sscanf(list, "%d %d", &nodes[0], &nodes[1]) != 2)
		fail_msg("%s has the nodes '%s'", pmu, list);
	return nodes[socket];
}

/* Channels go to the clusters in pairs; on Granite Rapids the second leads. */
static int expected_node(const struct lab_box_info *channel)
{
	int cluster = channel->box / 2 % clusters();

	if (machine_is("gnr") && cluster < 2)
		cluster = !cluster;
	return clusters() * channel->socket + cluster;
}

static void cpumask_has_one_cpu_of_each_socket(void **state)
{
	const char *cpus = text("0,%d", clusters());

	assert_true(file_exists("/sys/devices/system/node/node%d",
				2 * clusters() - 1));
	assert_string_equal(file_read(PMU_DIR "/uncore_upi_0/cpumask"), cpus);
	assert_string_equal(file_read(PMU_DIR "/socket_imc/cpumask"), cpus);
}

static void channels_and_chas_name_their_nodes(void **state)
{
	int chas = lab_count_boxes(LAB_BOX("cha", 0, LAB_ALL)) / clusters();
	struct lab_box_info info;

	for_each_box(&info) {
		if (!strcmp(info.unit, "imc"))
			assert_int_equal(node_of(named_pmu(&info), info.socket),
					 expected_node(&info));
		if (!strcmp(info.unit, "cha"))
			assert_int_equal(node_of(named_pmu(&info), info.socket),
					 clusters() * info.socket +
						 info.box / chas);
	}
}

static void cpumask_names_the_nodes_of_a_box(void **state)
{
	struct lab_box_info info;

	for_each_box(&info) {
		const char *pmu;

		if (strcmp(info.unit, "imc") && strcmp(info.unit, "cha"))
			continue;
		pmu = named_pmu(&info);
		assert_string_equal(file_read(PMU_DIR "/%s/cpumask", pmu),
				    text("%d,%d", node_of(pmu, 0), node_of(pmu, 1)));
	}
}

static const char *stat_channels(const char *options, const char *script)
{
	return shell("%s stat -x ';' %s -e uncore_imc/event=0x05,umask=0xcf/ sh -c '%s'",
		     getenv("PERF") ?: "perf", options, script);
}

static void perf_puts_a_channel_on_its_node(void **state)
{
	struct lab_box channels = LAB_BOX("imc", LAB_ALL, LAB_ALL);
	double nodes[MAX_NODES] = {}, sockets[2] = {};
	const char *script = "", *output;
	struct lab_box_info info;

	for (int i = 0; lab_describe(channels, i, &info); i++) {
		if (info.box > 2 * (clusters() - 1) || info.box % 2)
			continue;
		script = text("%s labctl inject imc:%d:%d 0xcf05 %d;", script,
			      info.socket, info.box, 100 + i);
		nodes[expected_node(&info)] += 100 + i;
		sockets[info.socket] += 100 + i;
	}
	output = stat_channels("-a --per-node", script);
	for (int node = 0; node < 2 * clusters(); node++)
		assert_within(perf_stat_find(output, text("N%d", node), "imc").value,
			      nodes[node], 0);
	output = stat_channels("-a --per-socket", script);
	for (int socket = 0; socket < 2; socket++)
		assert_within(perf_stat_find(output, text("S%d", socket), "imc").value,
			      sockets[socket], 0);
	/* Any CPU still stands for its whole socket. */
	assert_within(perf_stat_find(stat_channels("-C 0", script), NULL, "imc").value,
		      sockets[0], 0);
}

static void owner_stands_in_for_an_offline_node(void **state)
{
	const char *pmu = machine_is("gnr") ? "uncore_imc_0" : "uncore_imc_2";
	int fd = event_open(1, "%s/event=0x05,umask=0xcf/", pmu), cpu = clusters() + 1;
	const char *without;

	cpu_set_online(cpu, false);
	without = file_read(PMU_DIR "/%s/cpumask", pmu);
	cpu_set_online(cpu, true);
	assert_string_equal(without, text(clusters() == 2 ? "1-%d" : "1,%d", clusters()));
	assert_int_equal(pmu_cpu(pmu, 1), cpu);
	lab_inject(LAB_BOX("imc", 1, LAB_ALL), LAB_EVENT(0xcf05), 12);
	assert_int_equal(event_count(fd), 12);

	/* perf may shift a mask that starts with CPU 0. */
	cpu_set_online(1, false);
	without = file_read(PMU_DIR "/%s/cpumask", pmu);
	cpu_set_online(1, true);
	assert_string_equal(without, text("0,%d", clusters()));
}

static void mixed_group_is_told_its_cpu(void **state)
{
	struct perf_event_attr attr = event_attr("uncore_imc_0/event=1/");

	assert_int_equal(event_open_attr(&attr, -1, 1, open_clock(-1, 1)), -EINVAL);
	assert_int_equal(log_count("must be opened on CPU 0"), 1);
	assert_true(event_open_attr(&attr, -1, 0, open_clock(-1, 0)) >= 0);
}

static void sockets_sum_their_nodes(void **state)
{
	static const int lines[MAX_NODES] = { 1000,    20000, 300000,
					      4000000, 50,    6 };
	struct lab_box channels = LAB_BOX("imc", LAB_ALL, LAB_ALL);
	const char *script = "", *output;
	struct lab_box_info info;
	double bytes[2] = {};

	for (int i = 0; lab_describe(channels, i, &info); i++) {
		int amount = lines[expected_node(&info)];

		if (info.box > 2 * (clusters() - 1))
			continue;
		script = text("%s labctl inject imc:%d:%d 0xcf05 %d;", script,
			      info.socket, info.box, amount);
		bytes[info.socket] += 64.0 * amount;
	}
	output = shell("perf stat -x ';' -a --per-socket -e %s sh -c '%s'",
		       "socket_imc/memory_read_bytes/", script);
	assert_within(perf_stat_find(output, "S0", "memory").value, bytes[0],
		      0);
	assert_within(perf_stat_find(output, "S1", "memory").value, bytes[1],
		      0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		guest_test(cpumask_has_one_cpu_of_each_socket),
		guest_test(channels_and_chas_name_their_nodes),
		guest_test(cpumask_names_the_nodes_of_a_box),
		guest_test(perf_puts_a_channel_on_its_node),
		guest_test(owner_stands_in_for_an_offline_node),
		guest_test(mixed_group_is_told_its_cpu),
		guest_test(sockets_sum_their_nodes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
