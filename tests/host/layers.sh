# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# scripts/layers refuses each kind of fault, planted in a copy of src/.
#
# reads: src scripts/layers scripts/lib/layers.awk

# shellcheck source=tests/guest/lib/tap.sh
. tests/guest/lib/tap.sh

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

# plant FILE TEXT...: in a fresh copy, each text goes at the top of its file.
plant() {
	rm -rf "$copy/src"
	cp -r src "$copy"
	while (($#)); do
		echo "$2" >"$copy/src/$1"
		[[ ! -e src/$1 ]] || cat "src/$1" >>"$copy/src/$1"
		shift 2
	done
}

refused() {
	plant "$@"
	fails scripts/layers "$copy"
	equal "$status" 1
}

test_an_upward_include() {
	refused lib/layout.c '#include "engine/log.h"'
	equal "$output" 'src/lib/layout.c:1: includes engine/log.h, but engine/log is above lib/'
	refused compat/pmu.h '#include <lib/port.h>'
	equal "$output" 'src/compat/pmu.h:1: includes lib/port.h, but lib/ is above compat/'
}

test_an_upward_include_within_the_engine() {
	refused engine/counter.c '#include "engine/sync.h"'
	contains "$output" 'engine/sync is above engine/counter'
}

test_an_include_of_a_neighbour() {
	refused runtime/places.c '#include "platform/found.h"'
	contains "$output" 'platform/ is beside runtime/'
}

test_a_relative_include() {
	refused lib/layout.c '#include "../engine/log.h"'
	contains "$output" 'includes ../engine/log.h, which is no path from src/'
}

test_a_circle_of_includes() {
	refused core/a.c '#include "core/b.h"' core/a.h '' \
		core/b.h '#include "core/c.h"' core/c.h '#include "core/a.h"'
	equal "$(sort <<<"$output")" "$(sort <<-EOF
		These go in a circle:
		  src/core/a.c:1: includes core/b.h
		  src/core/b.h:1: includes core/c.h
		  src/core/c.h:1: includes core/a.h
	EOF
	)"
}

# A function of include/pmubox/ can be called with no include of src/.
test_a_circle_of_calls() {
	refused perf/publish.c 'static int f(void) { return pmubox_unregister_type(NULL); }'
	contains "$output" 'These go in a circle:'
	contains "$output" 'src/perf/publish.c:1: uses pmubox_unregister_type of src/perf/register.c'
	contains "$output" 'includes perf/publish.h'
}

test_a_circle_through_the_model_list() {
	refused platform/intel/gnr.c '#include "platform/match.h"'
	contains "$output" 'uses pmubox_gnr of src/platform/intel/gnr.c'
}

test_an_upward_call() {
	refused access/pci.c 'static int f(void) { return pmubox_num_dies(); }'
	contains "$output" 'uses pmubox_num_dies of src/engine/domain.c, but engine/domain is above access/'
}

test_a_declaration_outside_its_own_header() {
	refused core/pmu.h 'struct core_cpu *core_enter(void);'
	equal "$output" 'src/core/pmu.h:1: declares core_enter, which belongs in src/core/overflow.h'
	refused core/main.c 'extern struct core_pmu *core_pmus[];'
	equal "$output" 'src/core/main.c:1: declares core_pmus, which belongs in src/core/state.h'
}

test_a_file_in_no_layer() {
	refused engine/planted.c ''
	contains "$output" 'src/engine/planted.c: is in no layer'
}

test_comments_strings_and_members_are_no_calls() {
	plant lib/layout.c '/* pmubox_num_dies()
		#include "engine/log.h" */
		static int f(void) { return g("pmubox_num_dies()", s->pmubox_num_dies); }'
	equal "$(scripts/layers "$copy")" ''
}

run_tests
