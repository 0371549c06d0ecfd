/* One source and the settings that it is to be transcoded with. Main thread only.
 *
 * The settings are one preset object, with the keys of docs/jobs.md. Each change resolves the job again, and then emits
 * "changed" (no arguments) once. Setting what is set already emits nothing. What a getter returns belongs to the
 * document, and lasts until the next change. */
#ifndef DS_DOCUMENT_H
#define DS_DOCUMENT_H

#include <gio/gio.h>
#include <handbrake/title.h>
#include <jansson.h>

#define DS_TYPE_DOCUMENT ds_document_get_type()
G_DECLARE_FINAL_TYPE(DsDocument, ds_document, DS, DOCUMENT, GObject)

/* Scans `path` on another thread. The document starts with no settings, which means libhb's defaults. */
void ds_document_open_async(const char *path, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
DsDocument *ds_document_open_finish(GAsyncResult *result, GError **error);

/* The source, which never changes. The path may not be UTF-8. */
const char *ds_document_get_path(DsDocument *self);
const hb_title_t *ds_document_get_title(DsDocument *self);
const json_t *ds_document_get_title_json(DsDocument *self);

/* Starts again from a copy of `preset`. What belongs to this source alone (ds_document_is_source_key()) is kept. */
void ds_document_apply_preset(DsDocument *self, const char *name, const json_t *preset);
/* Takes the preset and the settings of `other`, but not its own. A custom crop is taken only if the pictures have one
 * size, and never in place of one that was made on this source. A size that was typed there does not enlarge this. */
void ds_document_follow(DsDocument *self, DsDocument *other);
/* NULL until a preset is applied. */
const char *ds_document_get_preset_name(DsDocument *self);
/* Whether a setting, other than this source's own, differs from that preset's. */
gboolean ds_document_is_modified(DsDocument *self);

/* Whether `key` means something only for one source, as its range, its tracks and its subtitle files do. */
gboolean ds_document_is_source_key(const char *key);
const json_t *ds_document_get_settings(DsDocument *self);
/* What libhb is given: the settings as fit.h fits them to this source. */
const json_t *ds_document_get_fitted_settings(DsDocument *self);
/* The settings without this source's own, to store or to give to another source. The caller owns the result. */
json_t *ds_document_to_preset(DsDocument *self);

/* Then the picture's settings are kept for another encoder, but are neither in the job nor in a preset made of it. */
gboolean ds_document_copies_video(DsDocument *self);

/* A key that is absent or null gives NULL, "", 0 or FALSE. */
const json_t *ds_document_get(DsDocument *self, const char *key);
const char *ds_document_get_string(DsDocument *self, const char *key);
int ds_document_get_int(DsDocument *self, const char *key);
double ds_document_get_double(DsDocument *self, const char *key);
gboolean ds_document_get_boolean(DsDocument *self, const char *key);

/* Takes over the reference to `value`; NULL unsets the key. */
void ds_document_set(DsDocument *self, const char *key, json_t *value);
void ds_document_set_string(DsDocument *self, const char *key, const char *value);
void ds_document_set_int(DsDocument *self, const char *key, int value);
/* Sets every key of the object `changes` as one change, and takes over the reference to it. null unsets a key. */
void ds_document_update(DsDocument *self, json_t *changes);

/* A path, which may not be UTF-8, or NULL until one is set. Its extension follows the container. */
const char *ds_document_get_destination(DsDocument *self);
void ds_document_set_destination(DsDocument *self, const char *path);

/* The resolved job, with Destination.File if there is a destination. Both are NULL while there is a problem. */
const json_t *ds_document_get_job(DsDocument *self);
const char *ds_document_get_job_json(DsDocument *self);

/* The job, or while there is a problem the last that there was; and the Settings of its filter with that HB_FILTER_
 * number. Either may be NULL. */
const json_t *ds_document_get_last_job(DsDocument *self);
const json_t *ds_document_get_filter(DsDocument *self, int id);

/* What libhb warned of as it made the job, as ds_log_take_warnings() gives it. */
const char *ds_document_get_warnings(DsDocument *self);

/* Why the settings make no job, in plain words; NULL if they do. The key is that of the setting at fault, or "". */
const char *ds_document_get_problem(DsDocument *self);
const char *ds_document_get_problem_key(DsDocument *self);

#endif
