# SPDX-License-Identifier: GPL-2.0
# The fuzzers, and the other tests of the code that reads users' files.

READERS := $(wildcard src/lib/*.c src/cli/util/*.c src/cli/eventlist/*.c) \
	$(addprefix src/cli/,typefile/typefile.c kernel/cpu.c kernel/intree.c \
	kernel/pmu.c kernel/sysfs.c)
READER_FLAGS := -Isrc
READER_LIBS := -ljansson -lmuparser -lm
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_SECONDS ?= 60

.PHONY: fuzz
fuzz: ## run each libFuzzer target for FUZZ_SECONDS
	@scripts/fuzz $(FUZZ_SECONDS)

build/obj/tests/fuzz/%.o: BASE_FLAGS += $(READER_FLAGS)
READER_TESTS := tests/host/type_file tests/host/formula tests/events/evaluate
$(READER_TESTS:%=build/obj/%.o): BASE_FLAGS += $(READER_FLAGS)
$(READER_TESTS:%=build/%): $(call objects,$(READERS))
$(READER_TESTS:%=build/%): LDLIBS += $(READER_LIBS)

build/obj/libfuzzer/%.o: %.c
	@mkdir -p $(@D)
	clang $(BASE_FLAGS) $(READER_FLAGS) $(SANITIZE) \
		-fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

build/fuzz/%: build/obj/libfuzzer/tests/fuzz/%.o \
		$(READERS:%.c=build/obj/libfuzzer/%.o)
	@mkdir -p $(@D)
	clang $(SANITIZE) -fsanitize=fuzzer -o $@ $^ $(READER_LIBS)

# The same targets without libFuzzer, and so without clang, for given inputs.
build/obj/replay/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(READER_FLAGS) $(SANITIZE) -MMD -MP -c -o $@ $<

build/replay/%: build/obj/replay/tests/fuzz/%.o \
		$(patsubst %.c,build/obj/replay/%.o,tests/fuzz/replay.c $(READERS))
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) -o $@ $^ $(READER_LIBS)
