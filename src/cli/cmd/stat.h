/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUBOX_CLI_CMD_STAT_H
#define PMUBOX_CLI_CMD_STAT_H

#include "cli/util/options.h"

extern const struct command stat_command;

#endif
