#include "store.h"

#include "store_file.h"

#define FIRST_PRESET "Fast 1080p30"

struct _DsPresetStore {
    GObject parent;
    json_t *folders;
    json_t *own; /* The first folder's presets. */
    char *last, *notice;
};

G_DEFINE_FINAL_TYPE(DsPresetStore, ds_preset_store, G_TYPE_OBJECT)

static guint changed_signal;

static void ds_preset_store_finalize(GObject *object)
{
    DsPresetStore *self = DS_PRESET_STORE(object);
    json_decref(self->folders);
    g_free(self->last);
    g_free(self->notice);
    G_OBJECT_CLASS(ds_preset_store_parent_class)->finalize(object);
}

static void ds_preset_store_class_init(DsPresetStoreClass *class)
{
    G_OBJECT_CLASS(class)->finalize = ds_preset_store_finalize;
    changed_signal =
        g_signal_new("changed", DS_TYPE_PRESET_STORE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ds_preset_store_init(DsPresetStore *self)
{
    json_t *own = ds_preset_file_read_own(&self->notice, NULL);
    self->own = own ? own : json_array();
    self->folders = ds_preset_file_builtin();
    json_array_insert_new(self->folders, 0,
                          json_pack("{ss so}", "PresetName", "My Presets", "ChildrenArray", self->own));
    self->last = ds_preset_file_read_last();
}

DsPresetStore *ds_preset_store_new(void)
{
    return g_object_new(DS_TYPE_PRESET_STORE, NULL);
}

char *ds_preset_store_take_notice(DsPresetStore *self)
{
    return g_steal_pointer(&self->notice);
}

const char *ds_preset_name(const json_t *preset)
{
    return json_string_value(json_object_get(preset, "PresetName"));
}

/* The array's size if there is none. */
static size_t index_of(const json_t *presets, const char *name)
{
    size_t index = 0;
    while (index < json_array_size(presets) && g_strcmp0(ds_preset_name(json_array_get(presets, index)), name) != 0)
        index++;
    return index;
}

static json_t *find(const json_t *presets, const char *name)
{
    return json_array_get(presets, index_of(presets, name));
}

const json_t *ds_preset_store_get_folders(DsPresetStore *self)
{
    return self->folders;
}

const json_t *ds_preset_store_lookup(DsPresetStore *self, const char *name)
{
    const json_t *preset = NULL;
    for (size_t i = 0; !preset && i < json_array_size(self->folders); i++)
        preset = find(json_object_get(json_array_get(self->folders, i), "ChildrenArray"), name);
    return preset;
}

gboolean ds_preset_store_is_own(DsPresetStore *self, const char *name)
{
    return find(self->own, name) != NULL;
}

static void remember(DsPresetStore *self, const char *name)
{
    if (g_strcmp0(name, self->last) == 0)
        return;
    g_free(self->last);
    self->last = g_strdup(name);
    ds_preset_file_write_last(name);
}

void ds_preset_store_apply(DsPresetStore *self, const char *name, DsDocument *document)
{
    const json_t *preset = ds_preset_store_lookup(self, name ? name : self->last);
    if (preset)
        remember(self, ds_preset_name(preset));
    else
        preset = ds_preset_store_lookup(self, FIRST_PRESET);
    ds_document_apply_preset(document, ds_preset_name(preset), preset);
}

/* A change starts from the file, which another process may have written meanwhile. */
static json_t *begin_change(DsPresetStore *self, GError **error)
{
    return ds_preset_file_read_own(&self->notice, error);
}

/* Consumes `own`. What is shown is what was read back, as the command would read it. */
static gboolean finish_change(DsPresetStore *self, json_t *own, GError **error)
{
    json_t *saved = own && ds_preset_file_write_own(own, error) ? ds_preset_file_read_own(&self->notice, error) : NULL;
    json_decref(own);
    if (!saved)
        return FALSE;
    self->own = saved;
    json_object_set_new(json_array_get(self->folders, 0), "ChildrenArray", saved);
    g_signal_emit(self, changed_signal, 0);
    return TRUE;
}

static gboolean is_builtin(DsPresetStore *self, const char *name)
{
    return ds_preset_store_lookup(self, name) && !ds_preset_store_is_own(self, name);
}

static gboolean check_name(DsPresetStore *self, const char *name, GError **error)
{
    const gboolean is_usable = name[0] && !is_builtin(self, name);
    if (!is_usable)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                            name[0] ? "a built-in preset has that name" : "the name is empty");
    return is_usable;
}

static json_t *put(json_t *own, const char *name, const json_t *settings)
{
    json_t *preset = json_deep_copy(settings), *value;
    const char *key;
    void *next;
    json_object_foreach_safe (preset, next, key, value) {
        if (ds_document_is_source_key(key))
            json_object_del(preset, key);
    }
    json_object_set_new(preset, "PresetName", json_string(name));
    if (find(own, name))
        json_array_set_new(own, index_of(own, name), preset);
    else
        json_array_append_new(own, preset);
    return preset;
}

gboolean ds_preset_store_save(DsPresetStore *self, const char *name, const char *description, const json_t *settings,
                              GError **error)
{
    json_t *own = check_name(self, name, error) ? begin_change(self, error) : NULL;
    if (own)
        json_object_set_new(put(own, name, settings), "PresetDescription", json_string(description));
    return finish_change(self, own, error);
}

gboolean ds_preset_store_rename(DsPresetStore *self, const char *name, const char *new_name, GError **error)
{
    const gboolean was_last = g_strcmp0(name, self->last) == 0;
    json_t *own = check_name(self, new_name, error) ? begin_change(self, error) : NULL;
    json_t *preset = find(own, name), *namesake = find(own, new_name);
    if (own && (!preset || (namesake && namesake != preset))) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                            preset ? "another preset has that name" : "it is not one of your presets");
        g_clear_pointer(&own, json_decref);
    }
    if (own)
        json_object_set_new(preset, "PresetName", json_string(new_name));
    if (!finish_change(self, own, error))
        return FALSE;
    if (was_last)
        remember(self, new_name);
    return TRUE;
}

gboolean ds_preset_store_delete(DsPresetStore *self, const char *name, GError **error)
{
    json_t *own = begin_change(self, error);
    json_array_remove(own, index_of(own, name));
    return finish_change(self, own, error);
}

static char *free_name(DsPresetStore *self, const json_t *own, const char *wish)
{
    g_autofree char *stem = g_strstrip(g_strdup(wish));
    char *name = g_strdup(stem[0] ? stem : "Imported");
    for (int number = 2; find(own, name) || is_builtin(self, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s (%d)", stem[0] ? stem : "Imported", number);
    }
    return name;
}

GStrv ds_preset_store_import(DsPresetStore *self, const char *path, GError **error)
{
    json_t *presets = ds_preset_file_import(path, error), *own = NULL;
    if (json_array_size(presets) > 0)
        own = begin_change(self, error);
    else if (presets)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "the file holds no preset");

    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; own && i < json_array_size(presets); i++) {
        const json_t *preset = json_array_get(presets, i);
        g_autofree char *name = free_name(self, own, ds_preset_name(preset));
        put(own, name, preset);
        g_strv_builder_add(names, name);
    }
    json_decref(presets);
    return finish_change(self, own, error) ? g_strv_builder_end(names) : NULL;
}
