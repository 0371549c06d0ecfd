#include <handbrake/queue.h>

#include "libhb/job/fields.h"
#include "libhb/job/json.h"
#include "libhb/job/json_file.h"

#include <stdlib.h>

#define DESKTOP_VERSION 1

typedef struct entry {
    char *json, *folder_json, *source, *destination; /* Any may be NULL. */
} entry_t;

struct hb_queue {
    int count;
    entry_t entries[];
};

/* HandBrake's GUI keeps its own keys beside "Job"; a job may also stand bare. NULL if there is none. */
static json_t *job_of(json_t *item)
{
    json_t *job = json_object_get(item, "Job");
    if (json_is_object(job))
        return job;
    return json_object_get(item, "Source") || json_object_get(item, "Destination") ? item : NULL;
}

static json_t *folder_of(json_t *item)
{
    json_t *folder = json_object_get(item, "Folder");
    return json_is_object(folder) && !job_of(item) ? folder : NULL;
}

/* What is wrong with a name is left for hb_job_parse() to say. */
static hb_status_t read_name(json_t *job, const char *object_key, const char *key, char **name, hb_error_t *error)
{
    hb_document_t document = { .error = error };
    *name = hb_field_path(&(hb_fields_t){ .document = &document, .object = json_object_get(job, object_key) }, key);
    if (document.status == HB_ERR_INVALID) {
        free(*name);
        *name = NULL;
        return HB_OK;
    }
    return document.status;
}

static hb_status_t read_entry(json_t *item, entry_t *entry, hb_error_t *error)
{
    if (folder_of(item)) {
        entry->folder_json = hb_json_dump(json_incref(folder_of(item)));
        if (!entry->folder_json)
            return hb_fail_memory(error);
        HB_TRY(read_name(item, "Folder", "Source", &entry->source, error));
        return read_name(item, "Folder", "Destination", &entry->destination, error);
    }
    json_t *job = job_of(item);
    if (!job)
        return HB_OK;
    entry->json = hb_json_dump(json_incref(job));
    if (!entry->json)
        return hb_fail_memory(error);
    HB_TRY(read_name(job, "Source", "Path", &entry->source, error));
    return read_name(job, "Destination", "File", &entry->destination, error);
}

static json_t *item_at(json_t *root, int index)
{
    return json_is_array(root) ? json_array_get(root, (size_t)index) : root;
}

static hb_status_t check_kind(json_t *root, int count, const char *name, hb_error_t *error)
{
    for (int i = 0; i < count; i++) {
        if (job_of(item_at(root, i)) || folder_of(item_at(root, i)))
            return HB_OK;
    }
    if (json_object_get(root, "PresetList") || json_object_get(item_at(root, 0), "PresetName"))
        return hb_fail(error, HB_ERR_INVALID, "%s holds presets, not a queue", name);
    return count == 0 ? HB_OK : hb_fail(error, HB_ERR_INVALID, "%s is not a queue: no entry has a \"Job\"", name);
}

/* The desktop front-end keeps the jobs that have ended in another list, where they are not run again. */
static hb_status_t find_desktop_list(json_t **root, const char *name, hb_error_t *error)
{
    const json_t *version = json_object_get(*root, "DownshiftQueueVersion");
    if (!version)
        return HB_OK;
    if (json_integer_value(version) > DESKTOP_VERSION)
        return hb_fail(error, HB_ERR_INVALID, "%s is the queue of a newer Downshift", name);
    *root = json_object_get(*root, "JobList");
    return json_is_array(*root) ? HB_OK : hb_fail(error, HB_ERR_INVALID, "%s is not a queue: it has no JobList", name);
}

static hb_status_t read_queue(json_t *root, const char *name, hb_queue_t **queue, hb_error_t *error)
{
    HB_TRY(find_desktop_list(&root, name, error));
    const int count = json_is_array(root) ? (int)json_array_size(root) : 1;
    HB_TRY(check_kind(root, count, name, error));
    hb_queue_t *self = calloc(1, sizeof *self + (size_t)count * sizeof *self->entries);
    if (!self)
        return hb_fail_memory(error);

    hb_status_t status = HB_OK;
    for (; status == HB_OK && self->count < count; self->count++)
        status = read_entry(item_at(root, self->count), &self->entries[self->count], error);
    if (status != HB_OK)
        hb_queue_close(&self);
    *queue = self;
    return status;
}

hb_status_t hb_queue_read_file(const char *path, hb_queue_t **queue, hb_error_t *error)
{
    json_t *root;
    HB_TRY(hb_json_file_read(path, "a queue file", &root, error));
    const hb_status_t status = read_queue(root, path, queue, error);
    json_decref(root);
    return status;
}

hb_status_t hb_queue_read_json(const char *json, hb_queue_t **queue, hb_error_t *error)
{
    static const char name[] = "the text";
    json_t *root;
    HB_TRY(hb_json_text_read(json, name, &root, error));
    const hb_status_t status = read_queue(root, name, queue, error);
    json_decref(root);
    return status;
}

int hb_queue_count(const hb_queue_t *queue)
{
    return queue->count;
}

hb_status_t hb_queue_job(const hb_queue_t *queue, int index, hb_job_t **job, hb_error_t *error)
{
    const char *json = queue->entries[index].json;
    return json ? hb_job_parse(json, job, error) : hb_fail(error, HB_ERR_INVALID, "Job: this object is required");
}

const char *hb_queue_job_json(const hb_queue_t *queue, int index)
{
    return queue->entries[index].json;
}

const char *hb_queue_folder_json(const hb_queue_t *queue, int index)
{
    return queue->entries[index].folder_json;
}

const char *hb_queue_source(const hb_queue_t *queue, int index)
{
    return queue->entries[index].source;
}

const char *hb_queue_destination(const hb_queue_t *queue, int index)
{
    return queue->entries[index].destination;
}

void hb_queue_close(hb_queue_t **queue)
{
    hb_queue_t *self = *queue;
    for (int i = 0; self && i < self->count; i++) {
        free(self->entries[i].json);
        free(self->entries[i].folder_json);
        free(self->entries[i].source);
        free(self->entries[i].destination);
    }
    free(self);
    *queue = NULL;
}
