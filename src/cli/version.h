/* SPDX-License-Identifier: GPL-2.0 */
/* The release number. Packaging reads it from the line below. */
#ifndef PMUBOX_CLI_VERSION_H
#define PMUBOX_CLI_VERSION_H

#define PMUBOX_VERSION "0.1.0"

#endif
