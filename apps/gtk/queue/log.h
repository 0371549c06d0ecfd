/* The latest of libhb's messages, in bounded memory. Any thread may call these. log_window.h shows them. */
#ifndef DS_LOG_H
#define DS_LOG_H

#include <glib.h>

/* Older lines are dropped beyond this many bytes. */
#define DS_LOG_CAPACITY ((gsize)512 * 1024)

/* Takes over libhb's log. Call it once, at startup. */
void ds_log_start(void);

/* Adds a line of the program's own, such as an error, which libhb returns rather than logs. */
void ds_log_add(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* libhb's warnings since the last call, a line each, or NULL. They are those of every thread that is not kept apart,
 * which leaves the running job's; on a thread that is, they are its own. */
char *ds_log_take_warnings(void);
/* From now on, and with none so far. ds_log_start() does this for the main thread. */
void ds_log_keep_thread_apart(void);

/* Where the next line will be. 0 is the start. */
guint64 ds_log_get_position(void);

/* The whole lines from *position on, as UTF-8: the last `limit` bytes of them at most, after a line that says so if
 * some are missing. Moves *position to the end. */
char *ds_log_read(guint64 *position, gsize limit);

#endif
