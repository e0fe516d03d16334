/* SPDX-License-Identifier: GPL-2.0 */
/* What pmubox.ko says about its types, in each PMU's directory. */
#ifndef PMUBOX_CLI_KERNEL_CATALOGUE_H
#define PMUBOX_CLI_KERNEL_CATALOGUE_H

#include "cli/kernel/pmu.h"
#include "lib/parse.h"

/*
 * The type of the PMU named @pmu, or NULL if that is not one of our uncore
 * PMUs. Free it with pmubox_free_description(). The catalogue lacks the boxes'
 * addresses, and the descriptor needs root. Fields that only a later driver
 * knows are skipped, or an error if the type must be @whole.
 */
struct pmubox_description *read_catalogue(const char *pmu);
struct pmubox_description *read_descriptor(const char *pmu, bool whole);

bool has_socket_pmu(const struct pmubox_description *description);
/* Whether @pmu is one of its boxes, or its socket PMU. */
bool is_pmu_of(const struct pmu *pmu,
	       const struct pmubox_description *description);

/* Whether @event is one of the named events that the type calls approximate. */
bool is_approximate(const struct pmubox_type *type, const struct event *event);
/* How many events like @event fit on a box together. Each part of a sum takes a counter. */
unsigned int fit_at_once(const struct pmubox_type *type, const struct event *event);

/* The catalogue of each type once, ending with NULL. Exits if there is none. */
struct pmubox_description **read_catalogues(const struct pmu_list *pmus);
void free_catalogues(struct pmubox_description **list);

/*
 * For perf stat -e: @event, with @umask if that is not NULL, on every box of
 * @type or on its socket PMU.
 */
char *catalogue_string(const struct pmubox_type *type,
		       const struct pmubox_named_event *event,
		       const struct pmubox_umask *umask, bool socket);

#endif
