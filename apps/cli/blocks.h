/* What --json prints: blocks of a label and an indented object, each in one write. docs/output.md lists them. */
#ifndef CLI_BLOCKS_H
#define CLI_BLOCKS_H

#include <handbrake/status.h>

#include <jansson.h>

/* The HandBrake release whose command line and output front-ends may count on. */
#define COMPATIBLE_MAJOR 1
#define COMPATIBLE_MINOR 6
#define COMPATIBLE_POINT 1

/* Prints `before`, the value in ASCII, and a newline. Consumes `value`, which is NULL if memory ran out. Any failure is
 * left for console_flush() to report. */
void blocks_print(const char *before, json_t *value);

void blocks_print_version(void);

#endif
