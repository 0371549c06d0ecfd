/* What the command prints while it works: the log on stderr, kept clear of what stdout shows. Thread-safe. */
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

/* One line each, whatever the text holds. -v0 leaves out the first kind. */
void console_info(const char *format, ...) CLI_PRINTF(1, 2);
void console_warning(const char *format, ...) CLI_PRINTF(1, 2);
void console_error(const hb_error_t *error);

/* Writes text that may come from a file or a driver, with control characters spelled as \xNN. */
void console_write_safely(FILE *stream, const char *text);

/* Writes `text`, which is not empty, to stdout in one call, so that a reader does not see half of it. */
void console_write_whole(const char *text);

/* Makes console_flush() fail. `cause` is as in errno. */
void console_note_loss(int cause);

/* Replaces the last line on stdout, a terminal, by one that fills `width` columns. */
void console_show_status(const char *line, int width);

/* Erases that line, or ends the one that console_write_whole() left open. */
void console_end_progress(void);

/* Whether another job of the shell has the terminal with this descriptor. */
bool console_in_background(int terminal);

/* Whether `path` is the file or pipe that stdout goes to. */
bool console_is_stdout(const char *path);

/* HB_ERR_FAILED if something written to stdout did not arrive. */
hb_status_t console_flush(hb_error_t *error);

#endif
