# SPDX-License-Identifier: GPL-2.0
# The tests and the picture of the pmubox command.

build/obj/tests/host/flow.o: BASE_FLAGS += -Isrc
build/tests/host/flow: build/obj/src/cli/flow.o

.PHONY: picture
picture: ## remake Documentation/top.svg in the lab
	@scripts/top-picture
