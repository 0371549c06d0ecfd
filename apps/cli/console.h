/* What the command prints while it works: the log on stderr and progress on stdout. Thread-safe. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include <handbrake/handbrake.h>

#include <stdbool.h>
#include <stdio.h>

#define CLI_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

void console_set_error(hb_error_t *error, const char *format, ...) CLI_PRINTF(2, 3);

/* Fills in `error` and gives `status`. Macros, so that analysers see which status comes back. */
#define cli_fail(error, status, ...) (console_set_error(error, __VA_ARGS__), (status))
#define cli_fail_memory(error)       cli_fail(error, HB_ERR_FAILED, "out of memory")

/* Starts printing libhb's log. */
void console_open(hb_log_level_t level);

/* One line each, whatever the text holds. */
void console_warning(const char *format, ...) CLI_PRINTF(1, 2);
void console_error(const hb_error_t *error);

/* Writes text that may come from a file or a driver, with control characters spelled as \xNN. */
void console_write_safely(FILE *stream, const char *text);

/* For hb_run_params_t; prints HandBrake's form, which front-ends parse. */
void console_progress(void *opaque, const hb_progress_t *progress);

/* Ends the line of progress, if there is one. */
void console_end_progress(void);

/* Whether `path` is the file or pipe that stdout goes to. */
bool console_is_stdout(const char *path);

/* HB_ERR_FAILED if something written to stdout did not arrive. */
hb_status_t console_flush(hb_error_t *error);

#endif
