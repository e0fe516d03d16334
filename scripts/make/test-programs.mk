# SPDX-License-Identifier: GPL-2.0
# The programs of the lab and of the tests.

LAB_PORT := $(call objects,tests/lab/port/lab.c tests/lab/port/cpu.c)

build/obj/tests/%.o: BASE_FLAGS += -Itests/lab/port -Itests/guest/lib
build/tests/%: LDLIBS += -lm -pthread

build/labctl: $(call objects,tests/lab/port/labctl.c) $(LAB_PORT)
	$(link)

build/libguest.a: $(call objects,tests/guest/lib/*.c) $(LAB_PORT)
	rm -f $@ && $(AR) rcs $@ $^

build/tests/programs/%: build/obj/tests/programs/%.o $(LAB_PORT)
	$(link)

build/tests/%: build/obj/tests/%.o build/obj/tests/guest/lib/start.o \
		build/libguest.a
	$(link) -lcmocka

# What single tests need besides

build/obj/tests/host/flow.o: BASE_FLAGS += -Isrc
build/tests/host/flow: build/obj/src/cli/measure/flow.o

build/tests/guest/core/core_hybrid build/tests/guest/core/core_perf: | $(EXAMPLES)

build/tests/guest/clients/published: LDLIBS += -ljansson

build/libpfm:
	@mkdir -p $(@D)
	dir=$$(scripts/lib/libpfm.sh) && ln -sfn "$$dir" $@

build/obj/tests/guest/clients/client_libpfm.o: BASE_FLAGS += -isystem build/libpfm/include
build/obj/tests/guest/clients/client_libpfm.o: | build/libpfm
build/tests/guest/clients/client_libpfm: LDLIBS += build/libpfm/lib/x86_64-linux-gnu/libpfm.a

# The 32-bit caller needs only the kernel's headers, which serve both widths.

build/tests/programs/claim32: tests/programs/claim32.c include/uapi/pmubox.h
	@mkdir -p $(@D)
	$(CC) -m32 -O2 $(WARNINGS) -ffreestanding -fno-pie -fno-stack-protector \
		-nostdlib -static -Iinclude/uapi \
		-idirafter /usr/include/$$($(CC) -print-multiarch) -o $@ $<
