/* Reads a text file that a person saved, in any encoding. */
#ifndef HB_BASE_TEXT_FILE_H
#define HB_BASE_TEXT_FILE_H

#include <handbrake/status.h>

#include <stddef.h>

typedef struct hb_text_kind {
    const char *name;   /* "a subtitle file" */
    const char *advice; /* What to do if the encoding was guessed wrongly. */
    size_t max_bytes;
} hb_text_kind_t;

/* Sets *text, which the caller frees, to UTF-8 with LF line ends. A byte order mark decides the encoding; then
 * `codeset`, unless it is NULL; then a guess, which is logged. HB_ERR_INVALID names the file. */
hb_status_t hb_text_file_read(const char *path, const hb_text_kind_t *kind, const char *codeset, char **text,
                              hb_error_t *error);

#endif
