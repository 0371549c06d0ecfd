/* JSON files, read as people save them: in any encoding, with or without a byte order mark, and with any line ends. */
#ifndef HB_JOB_JSON_FILE_H
#define HB_JOB_JSON_FILE_H

#include <handbrake/status.h>

#include <jansson.h>

/* Sets *root to an object or an array, to release with json_decref(). `kind` is for messages: "a preset file".
 * HB_ERR_INVALID names the file; for broken JSON it reads "PATH:LINE:COLUMN: reason". */
hb_status_t hb_json_file_read(const char *path, const char *kind, json_t **root, hb_error_t *error);

/* Likewise for UTF-8 text, which messages call `name`. */
hb_status_t hb_json_text_read(const char *text, const char *name, json_t **root, hb_error_t *error);

/* Consumes `root`, which is NULL if memory ran out. Any file of that name stays until the new one is complete.
 * HB_ERR_STARTUP if it cannot be written. */
hb_status_t hb_json_file_write(const char *path, json_t *root, hb_error_t *error);

#endif
