// SPDX-License-Identifier: GPL-2.0
/*
 * Says what a box is connected to: a root bus, a UPI peer or a NUMA node.
 * Where that is not known for sure, the box gets no label.
 */
#include <linux/bitfield.h>
#include <linux/nodemask.h>

#include "compat/helpers.h"
#include "engine/bank.h"
#include "platform/label.h"
#include "platform/stacks.h"
#include "platform/topology.h"

#define UPI_PEER		0x94
#define UPI_PEER_PORT		GENMASK(12, 8)
#define UPI_PEER_NODE		GENMASK(19, 16)
#define UPI_STATUS		0x120
#define UPI_TRAINED		BIT(4)
/* With more dies, node ids repeat. */
#define UPI_MAX_DIES		8

/* perf iostat writes a box's number in hex, and exits if there is no such PMU. */
#define IOSTAT_MAX_BOX		9

void pmubox_label_root_bus(const struct pmubox_found_type *found,
			   struct pmubox_place *place)
{
	int bus = pmubox_bus_of_box(found, place);

	if (bus >= 0)
		snprintf(place->root_bus, sizeof(place->root_bus), "%04x:%02x",
			 bus >> 8, bus & 0xff);
}

/* The root bus, also in the files that perf iostat reads. */
void pmubox_label_iio(const struct pmubox_found_type *found, struct pmubox_place *place)
{
	pmubox_label_root_bus(found, place);
	strscpy(place->die_file, place->root_bus, sizeof(place->die_file));
}

void pmubox_label_upi(const struct pmubox_found_type *found, struct pmubox_place *place)
{
	u32 status = pmubox_config_dword(place->pdev, UPI_STATUS);
	u32 peer = pmubox_config_dword(place->pdev, UPI_PEER);

	if (status != U32_MAX && status & UPI_TRAINED &&
	    pmubox_num_dies() <= UPI_MAX_DIES)
		snprintf(place->die_file, sizeof(place->die_file),
			 "upi_%lu,die_%lu", FIELD_GET(UPI_PEER_PORT, peer),
			 FIELD_GET(UPI_PEER_NODE, peer));
}

static void set_node(struct pmubox_place *place, const nodemask_t *nodes,
		     unsigned int cluster)
{
	place->has_node = true;
	place->node = find_nth_bit(nodes->bits, MAX_NUMNODES, cluster);
}

/* Gives the nodes of a box's die. If there is just one, that is its label. */
static unsigned int count_clusters(struct pmubox_place *place, nodemask_t *nodes)
{
	pmubox_nodes_of_die(place->die, nodes);
	if (nodes_weight(*nodes) == 1)
		set_node(place, nodes, 0);
	return nodes_weight(*nodes);
}

void pmubox_label_channel(const struct pmubox_found_type *found,
			  struct pmubox_place *place)
{
	const struct pmubox_cluster_map *map = pmubox_machine.family->cluster_maps;
	nodemask_t nodes;
	unsigned int clusters = count_clusters(place, &nodes);

	for (; map && map->clusters; map++) {
		if (map->clusters == clusters)
			set_node(place, &nodes,
				 map->cluster_of[place->id % map->period]);
	}
}

/* The clusters of a die take equal runs of its CHAs. */
void pmubox_label_cha(const struct pmubox_found_type *found, struct pmubox_place *place)
{
	nodemask_t nodes;
	unsigned int clusters = count_clusters(place, &nodes);
	unsigned int i, chas = 0, rank = 0;

	if (clusters <= 1 || !pmubox_machine.family->cluster_maps)
		return;

	for (i = 0; i < found->num_places; i++) {
		if (found->places[i].die != place->die)
			continue;
		chas++;
		if (found->places[i].id < place->id)
			rank++;
	}
	if (chas % clusters == 0)
		set_node(place, &nodes, rank / (chas / clusters));
}

static bool has_pmu(const struct pmubox_found_type *found, unsigned int id)
{
	const struct pmubox_bank *bank = found->bank;
	unsigned int i;

	for (i = 0; !bank && i < found->num_places; i++) {
		if (found->places[i].id == id && !found->places[i].unreachable)
			return true;
	}
	for (i = 0; bank && i < bank->num_boxes; i++) {
		if (bank->boxes[i]->place.id == id &&
		    !bank->boxes[i]->cause_of_death)
			return true;
	}
	return false;
}

static bool has_file(const struct pmubox_found_type *found, unsigned int die,
		     unsigned int id)
{
	const struct pmubox_place *place = pmubox_find_place(found, die, id);

	return place && place->die_file[0];
}

/*
 * perf iostat stops at the first missing PMU, and in a PMU at the first missing
 * file.  It expects as many dies as there are NUMA nodes.
 */
static bool is_reached(const struct pmubox_found_type *found,
		       const struct pmubox_place *place)
{
	unsigned int i;

	if (place->id > IOSTAT_MAX_BOX || place->die >= nr_node_ids)
		return false;
	for (i = 0; i <= place->id; i++) {
		if (!has_pmu(found, i))
			return false;
	}
	for (i = 0; i < place->die; i++) {
		if (!has_file(found, i, place->id))
			return false;
	}
	return true;
}

static bool is_left_out(const struct pmubox_found_type *found,
			const struct pmubox_place *place)
{
	if (place->partial || place->unreachable)
		return true;
	if (place->die_file[0])
		return !is_reached(found, place);
	/* A stack that is known to have no bus has no row to miss. */
	return !place->root_bus[0] && pmubox_bus_of_box(found, place) == -ENOENT;
}

/*
 * perf iostat leaves out in silence what it does not reach.  With no dieN files
 * it refuses to run, which is better than a short table.  So this takes them from
 * IIO boxes unless every stack would show, and returns whether any were taken.
 * Once the type is registered, boxes that turned out to be dead count as gaps.
 */
bool pmubox_withhold_from_iostat(struct pmubox_found_type *found)
{
	bool whole = true, taken = false;
	unsigned int i;

	if (found->unit->label != pmubox_label_iio)
		return false;

	for (i = 0; i < found->num_places; i++)
		whole &= !is_left_out(found, &found->places[i]);
	for (i = 0; !whole && i < found->num_places; i++) {
		taken |= found->places[i].die_file[0];
		found->places[i].die_file[0] = '\0';
	}
	return taken;
}
