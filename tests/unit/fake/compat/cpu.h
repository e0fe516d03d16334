/* SPDX-License-Identifier: GPL-2.0 */
/* A package has one die, one node and two caches, whose ids have gaps. */
#ifndef FAKE_COMPAT_CPU_H
#define FAKE_COMPAT_CPU_H

#define X86_FEATURE_PERFCTR_NB 1
#define X86_FEATURE_PERFCTR_LLC 2

#define nr_node_ids FAKE_PACKAGES
#define topology_max_packages() FAKE_PACKAGES
#define topology_max_dies_per_package() 1
#define topology_logical_die_id(cpu) fake_package(cpu)
#define topology_logical_package_id fake_package
#define cpu_to_node fake_package
#define pmubox_die_of_present_cpu fake_package
#define pmubox_cpu_has_run(...) true
#define pmubox_fabric_id fake_package
#define pmubox_l3_id(cpu) (8 * (cpu))

#endif
