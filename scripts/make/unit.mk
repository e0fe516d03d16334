# SPDX-License-Identifier: GPL-2.0
# The unit tests: the kernel's code in programs of the host, with sanitizers.

FAKE_KERNEL := -include tests/unit/fake/kernel.h -iquote tests/unit/fake \
	-Itests/unit -Isrc -idirafter build/unit/include -Wno-sign-compare
ENGINE_SOURCES := $(wildcard src/engine/*.c src/lib/*.c) src/access/fields.c
ENGINE_OBJECTS := $(ENGINE_SOURCES:%.c=build/obj/unit/%.o) \
	$(call objects,tests/unit/fake/*.c)

# The kernel's headers that these sources name are empty files.
EMPTY_HEADERS := $(addprefix build/unit/include/, $(sort $(shell \
	sed -n 's,^\#include <\(linux/.*\)>,\1,p' src/engine/*.[ch] \
		src/access/*.h src/compat/hrtimer.h)))

$(EMPTY_HEADERS):
	@mkdir -p $(@D) && touch $@

build/obj/unit/%.o: %.c | $(EMPTY_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) $(FAKE_KERNEL) $(SANITIZE) -MMD -MP -c -o $@ $<

build/obj/tests/unit/%.o: BASE_FLAGS += $(FAKE_KERNEL)
build/obj/tests/unit/%.o: CFLAGS := $(SANITIZE)
$(call objects,tests/unit/*.c tests/unit/fake/*.c): | $(EMPTY_HEADERS)

UNIT_TESTS := $(patsubst %.c,build/%,$(wildcard tests/unit/*.c))

$(UNIT_TESTS): build/tests/unit/%: build/obj/tests/unit/%.o $(ENGINE_OBJECTS) \
		build/obj/tests/guest/lib/start.o
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) -o $@ $^ -lcmocka

build/tests/unit/amd_models: $(patsubst %.c,build/obj/unit/%.o,$(wildcard src/platform/amd/*.c))
