# SPDX-License-Identifier: GPL-2.0
# The pmubox command.

CLI_SOURCES := src/cli/*.c src/cli/*/*.c src/lib/*.c
CLI_PACKAGES := jansson libpci muparser ncursesw

.PHONY: cli
cli: build/pmubox ## the command, as build/pmubox

build/obj/src/%.o: BASE_FLAGS += -Isrc \
	$(shell pkg-config --cflags-only-I $(CLI_PACKAGES))
build/pmubox: LDLIBS += $(shell pkg-config --libs $(CLI_PACKAGES)) -lm
build/pmubox: $(call objects,$(CLI_SOURCES))
	$(link)
