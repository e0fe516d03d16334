# SPDX-License-Identifier: GPL-2.0
# The checks against Intel's event lists, and the core PMU's encoder on the host.

.PHONY: check-events
check-events: ## check against Intel's events and metrics in EVENTS=DIR
	@scripts/check-events '$(EVENTS)'

build/tests/events/%: LDLIBS += -ljansson

# The command, on a machine that the environment describes.
build/obj/tests/events/pmubox_on.o: BASE_FLAGS += -Isrc
build/tests/events/pmubox_on: LDLIBS += -Wl,--wrap=identify_cpu,--wrap=list_pmus \
	$(shell pkg-config --libs $(CLI_PACKAGES))
build/tests/events/pmubox_on: $(call objects,tests/events/pmubox_on.c $(CLI_SOURCES))
	$(link)

build/obj/tests/events/builtins.o: BASE_FLAGS += -Isrc
build/tests/events/builtins: LDLIBS += $(shell pkg-config --libs $(CLI_PACKAGES))
build/tests/events/builtins: $(filter-out %/main.o, \
		$(call objects,tests/events/builtins.c $(CLI_SOURCES)))
	$(link)

CORE_ENCODER := $(addprefix build/obj/,tests/events/core_encoder.o \
	src/core/amd.o src/core/encode.o src/core/intel.o src/core/models.o \
	src/lib/layout.o src/lib/schedule.o)
CORE_ON_HOST := tests/events/core_list tests/host/core_cpuid tests/host/core_events

build/obj/src/core/%.o: BASE_FLAGS += -iquote tests/events/shim
build/obj/tests/events/core_encoder.o $(CORE_ON_HOST:%=build/obj/%.o): \
	BASE_FLAGS += -Isrc -Itests/events
$(CORE_ON_HOST:%=build/%): $(CORE_ENCODER)
