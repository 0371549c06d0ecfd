#include "apps/gtk/document.h"

#include "apps/gtk/fit.h"
#include "apps/gtk/paths.h"
#include "apps/gtk/queue/log.h"
#include "apps/gtk/sentence.h"

#include <handbrake/job.h>

#include <stdlib.h>
#include <string.h>

struct _DsDocument {
    GObject parent;
    char *path;
    hb_title_t *title;
    json_t *title_json;

    char *preset_name;
    json_t *preset; /* As it was applied. */
    json_t *settings;
    gboolean has_own_crop; /* The user set it on this source. */
    json_t *sized_for;     /* The Geometry of the source on which a size was typed, or NULL. */
    char *destination;

    json_t *fitted;
    json_t *job; /* The last that resolved. */
    char *job_json;
    char *problem, *problem_key, *warnings;
};

G_DEFINE_FINAL_TYPE(DsDocument, ds_document, G_TYPE_OBJECT)

static guint changed_signal;

static const char *const crop_keys[] = { "PictureCropMode",   "PictureAutoCrop", "PictureTopCrop",
                                         "PictureBottomCrop", "PictureLeftCrop", "PictureRightCrop" };

static void ds_document_finalize(GObject *object)
{
    DsDocument *self = DS_DOCUMENT(object);
    g_free(self->path);
    hb_title_close(&self->title);
    json_decref(self->title_json);
    g_free(self->preset_name);
    json_decref(self->preset);
    json_decref(self->settings);
    json_decref(self->sized_for);
    json_decref(self->fitted);
    g_free(self->warnings);
    g_free(self->destination);
    json_decref(self->job);
    free(self->job_json);
    g_free(self->problem);
    g_free(self->problem_key);
    G_OBJECT_CLASS(ds_document_parent_class)->finalize(object);
}

static void ds_document_class_init(DsDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = ds_document_finalize;
    changed_signal = g_signal_new("changed", DS_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ds_document_init(DsDocument *self)
{
    self->preset = json_object();
    self->settings = json_object();
}

/* An error about a setting is "Key: words", where the key may go on as in "AudioList[0].AudioEncoder". */
static void set_problem(DsDocument *self, const char *message)
{
    const size_t length = strcspn(message, ": ");
    const gboolean has_key = g_ascii_isupper(message[0]) && message[length] == ':';
    self->problem_key = g_strndup(message, has_key ? strcspn(message, ":[.") : 0);
    self->problem = ds_sentence(has_key ? message + length + 1 : message);
}

static json_t *geometry_of(DsDocument *self)
{
    return json_object_get(self->title_json, "Geometry");
}

/* Sets the problem if there is no job. */
static json_t *make_job(DsDocument *self)
{
    hb_error_t error;
    g_autofree char *preset = json_dumps(self->fitted, 0), *job = NULL;
    ds_log_keep_thread_apart();
    const hb_status_t status = hb_job_resolve(self->title, preset, &job, &error);
    g_free(self->warnings);
    self->warnings = ds_log_take_warnings();
    if (status == HB_OK)
        return json_loads(job, 0, NULL);
    set_problem(self, error.message);
    return NULL;
}

static gboolean refit(DsDocument *self, const json_t *job)
{
    gboolean changed = ds_fit_limit(self->fitted, job);
    changed |= ds_fit_pixels(self->fitted, job, geometry_of(self));
    if (self->sized_for && !json_equal(self->sized_for, geometry_of(self)))
        changed |= ds_fit_without_enlarging(self->fitted, job, geometry_of(self));
    return changed;
}

static void resolve(DsDocument *self)
{
    g_clear_pointer(&self->job_json, free);
    g_clear_pointer(&self->problem, g_free);
    g_clear_pointer(&self->problem_key, g_free);

    json_decref(self->fitted);
    self->fitted = json_deep_copy(self->settings);
    /* A preset that names tracks has said how to encode each. */
    if (!json_equal(ds_document_get(self, "DownshiftAudioTracks"),
                    json_object_get(self->preset, "DownshiftAudioTracks")))
        ds_fit_audio(self->fitted);
    ds_fit_copy(self->fitted);
    json_t *job = make_job(self);
    if (job && !ds_document_copies_video(self) && refit(self, job)) {
        json_decref(job);
        job = make_job(self);
    }
    if (!job)
        return;
    json_decref(self->job);
    self->job = job;
    if (self->destination)
        json_object_set_new(json_object_get(self->job, "Destination"), "File", hb_json_path(self->destination));
    self->job_json = json_dumps(self->job, 0);
}

static void commit(DsDocument *self)
{
    if (self->destination) {
        g_autofree char *before = self->destination;
        self->destination = ds_path_for_container(before, ds_document_get_string(self, "FileFormat"));
    }
    resolve(self);
    g_signal_emit(self, changed_signal, 0);
}

static bool is_still_wanted(void *cancellable, int preview, int preview_count)
{
    return !g_cancellable_is_cancelled(cancellable);
}

static void scan(GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
    /* The bars are always looked for, so that no setting needs another scan. */
    const hb_scan_params_t params = {
        .size = sizeof params,
        .flags = HB_SCAN_FIND_CROP | HB_SCAN_DETECT_INTERLACE,
        .on_progress = is_still_wanted,
        .opaque = cancellable,
    };
    ds_log_keep_thread_apart();
    hb_title_t *title = NULL;
    hb_error_t error;
    if (hb_title_scan_with(path, &params, &title, &error) != HB_OK) {
        g_autofree char *message = g_utf8_make_valid(error.message, -1);
        g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s", message);
        return;
    }
    DsDocument *self = g_object_new(DS_TYPE_DOCUMENT, NULL);
    g_autofree char *json = hb_title_json(title);
    self->path = g_strdup(path);
    self->title = title;
    self->title_json = json_loads(json, 0, NULL);
    resolve(self);
    g_task_return_pointer(task, self, g_object_unref);
}

void ds_document_open_async(const char *path, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, data);
    g_task_set_task_data(task, g_strdup(path), g_free);
    g_task_run_in_thread(task, scan);
}

DsDocument *ds_document_open_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}

const char *ds_document_get_path(DsDocument *self)
{
    return self->path;
}

const hb_title_t *ds_document_get_title(DsDocument *self)
{
    return self->title;
}

const json_t *ds_document_get_title_json(DsDocument *self)
{
    return self->title_json;
}

gboolean ds_document_is_source_key(const char *key)
{
    static const char *const starts[] = {
        "DownshiftStartAt",    "DownshiftStopAt",   "DownshiftChapter", "DownshiftAudioTracks",
        "DownshiftAudioNames", "DownshiftSubtitle", "DownshiftSrt",     "DownshiftSsa",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (g_str_has_prefix(key, starts[i]))
            return TRUE;
    }
    return FALSE;
}

static json_t *shared_settings(DsDocument *self)
{
    json_t *preset = json_deep_copy(self->settings), *value;
    const char *key;
    json_object_foreach (self->settings, key, value) {
        if (ds_document_is_source_key(key))
            json_object_del(preset, key);
    }
    return preset;
}

/* Takes over `settings`, and adds this source's own to them. */
static void replace_settings(DsDocument *self, const char *name, const json_t *preset, json_t *settings)
{
    const char *key;
    json_t *value;
    json_object_foreach (self->settings, key, value) {
        /* Those that the last preset brought go with it. */
        if (ds_document_is_source_key(key) && !json_is_null(value) &&
            !json_equal(value, json_object_get(self->preset, key)))
            json_object_set(settings, key, value);
    }
    /* The arguments may be the document's own. */
    G_GNUC_UNUSED g_autofree char *old_name = self->preset_name;
    json_t *old_preset = self->preset;
    self->preset_name = g_strdup(name);
    self->preset = json_deep_copy(preset);
    json_decref(old_preset);
    json_decref(self->settings);
    self->settings = settings;
    commit(self);
}

void ds_document_apply_preset(DsDocument *self, const char *name, const json_t *preset)
{
    self->has_own_crop = FALSE;
    json_decref(g_steal_pointer(&self->sized_for));
    replace_settings(self, name, preset, json_deep_copy(preset));
}

void ds_document_follow(DsDocument *self, DsDocument *other)
{
    json_t *settings = shared_settings(other);
    const gboolean is_custom = ds_document_get_int(other, "PictureCropMode") == 3;
    if (self->has_own_crop || (is_custom && !json_equal(geometry_of(self), geometry_of(other)))) {
        const json_t *own = self->preset_name ? self->settings : other->preset;
        for (size_t i = 0; i < G_N_ELEMENTS(crop_keys); i++) {
            json_t *value = json_object_get(own, crop_keys[i]);
            json_object_set(settings, crop_keys[i], value ? value : json_null());
        }
        ds_fit_crop(settings, json_string_value(json_object_get(own, "PictureRotate")));
    }
    json_decref(self->sized_for);
    self->sized_for = json_incref(other->sized_for);
    replace_settings(self, other->preset_name, other->preset, settings);
}

const char *ds_document_get_preset_name(DsDocument *self)
{
    return self->preset_name;
}

static gboolean has_other_values(json_t *object, const json_t *model)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (!json_is_null(value) && !ds_document_is_source_key(key) && !json_equal(value, json_object_get(model, key)))
            return TRUE;
    }
    return FALSE;
}

gboolean ds_document_is_modified(DsDocument *self)
{
    json_t *now = shared_settings(self);
    const gboolean is_modified = has_other_values(now, self->preset) || has_other_values(self->preset, now);
    json_decref(now);
    return is_modified;
}

const json_t *ds_document_get_settings(DsDocument *self)
{
    return self->settings;
}

const json_t *ds_document_get_fitted_settings(DsDocument *self)
{
    return self->fitted;
}

json_t *ds_document_to_preset(DsDocument *self)
{
    json_t *preset = shared_settings(self);
    ds_fit_copy(preset);
    return preset;
}

gboolean ds_document_copies_video(DsDocument *self)
{
    return ds_copies_video(self->settings);
}

const json_t *ds_document_get(DsDocument *self, const char *key)
{
    const json_t *value = json_object_get(self->settings, key);
    return json_is_null(value) ? NULL : value;
}

const char *ds_document_get_string(DsDocument *self, const char *key)
{
    const char *text = json_string_value(ds_document_get(self, key));
    return text ? text : "";
}

int ds_document_get_int(DsDocument *self, const char *key)
{
    return (int)CLAMP(ds_document_get_double(self, key), G_MININT, G_MAXINT);
}

double ds_document_get_double(DsDocument *self, const char *key)
{
    return json_number_value(ds_document_get(self, key));
}

gboolean ds_document_get_boolean(DsDocument *self, const char *key)
{
    return json_is_true(ds_document_get(self, key));
}

static void apply_changes(DsDocument *self, json_t *changes)
{
    g_autofree char *rotation = g_strdup(ds_document_get_string(self, "PictureRotate"));
    json_object_update(self->settings, changes);
    gboolean crops = FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(crop_keys); i++)
        crops |= json_object_get(changes, crop_keys[i]) != NULL;
    if (crops)
        self->has_own_crop = ds_document_get_int(self, "PictureCropMode") == 3;

    if (json_object_get(changes, "PictureRotate")) {
        if (!crops)
            ds_fit_crop(self->settings, rotation);
    } else if (json_object_get(changes, "PictureForceWidth") || json_object_get(changes, "PictureForceHeight")) {
        json_decref(self->sized_for);
        self->sized_for = json_incref(geometry_of(self));
    }
}

void ds_document_update(DsDocument *self, json_t *changes)
{
    gboolean differs = FALSE;
    const char *key;
    json_t *value;
    json_object_foreach (changes, key, value) {
        const json_t *present = ds_document_get(self, key);
        differs |= present ? !json_equal(present, value) : !json_is_null(value);
    }
    if (differs) {
        apply_changes(self, changes);
        commit(self);
    }
    json_decref(changes);
}

void ds_document_set(DsDocument *self, const char *key, json_t *value)
{
    ds_document_update(self, json_pack("{so?}", key, value));
}

void ds_document_set_string(DsDocument *self, const char *key, const char *value)
{
    ds_document_set(self, key, json_string(value));
}

void ds_document_set_int(DsDocument *self, const char *key, int value)
{
    ds_document_set(self, key, json_integer(value));
}

const char *ds_document_get_destination(DsDocument *self)
{
    return self->destination;
}

void ds_document_set_destination(DsDocument *self, const char *path)
{
    if (g_strcmp0(path, self->destination) == 0)
        return;
    G_GNUC_UNUSED g_autofree char *before = self->destination;
    self->destination = g_strdup(path);
    commit(self);
}

const json_t *ds_document_get_job(DsDocument *self)
{
    return self->problem ? NULL : self->job;
}

const json_t *ds_document_get_last_job(DsDocument *self)
{
    return self->job;
}

const char *ds_document_get_job_json(DsDocument *self)
{
    return self->job_json;
}

const json_t *ds_document_get_filter(DsDocument *self, int id)
{
    return ds_find_filter(self->job, id);
}

const char *ds_document_get_warnings(DsDocument *self)
{
    return self->warnings;
}

const char *ds_document_get_problem(DsDocument *self)
{
    return self->problem;
}

const char *ds_document_get_problem_key(DsDocument *self)
{
    return self->problem ? self->problem_key : "";
}
