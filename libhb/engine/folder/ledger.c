#include "libhb/engine/folder/ledger.h"

#include "libhb/base/error.h"
#include "libhb/base/file.h"
#include "libhb/base/hash.h"
#include "libhb/base/path.h"
#include "libhb/job/json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME       ".downshift-folder"
#define VERSION    1
#define MAX_BYTES  (1 << 30)
#define MAX_LINE   65536
#define MARK_BYTES 16384

#define ENTRY_FORMAT "{si so so sI sI sI sI sI sI sb}"

int64_t hb_file_mark(int fd)
{
    struct stat file;
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode))
        return 0;
    char bytes[MARK_BYTES];
    const ssize_t size = HB_MIN(file.st_size, MARK_BYTES);
    uint64_t hash = hb_hash_number(0, file.st_size);
    for (int end = 0; end < 2; end++) {
        if (TEMP_FAILURE_RETRY(pread(fd, bytes, size, end * (file.st_size - size))) != size)
            return 0;
        hash = hb_hash(hash, bytes, size);
    }
    return (int64_t)(hash | 1);
}

int64_t hb_path_mark(const char *path)
{
    const int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return 0;
    const int64_t mark = hb_file_mark(fd);
    close(fd);
    return mark;
}

bool hb_ledger_entry_owns(const hb_ledger_entry_t *entry, int64_t mark)
{
    return entry && mark && (mark == entry->mark || mark == entry->earlier_mark);
}

static void clear_entry(hb_ledger_entry_t *entry)
{
    free(entry->output);
    free(entry->source);
}

/* No name that a job gives is hidden, or leads out of the tree. */
static bool is_plain(const char *name)
{
    return *name && *name != '/' && *name != '.' && !strstr(name, "/.");
}

static hb_status_t read_entry(hb_ledger_t *self, json_t *line, hb_error_t *error)
{
    if (json_integer_value(json_object_get(line, "Version")) > VERSION)
        return hb_fail(error, HB_ERR_STARTUP, "%s was written by a newer Downshift", self->path);
    json_t *output, *source;
    json_int_t source_mark, size, modified_ns, settings, mark, earlier_mark;
    int version, is_complete;
    if (json_unpack(line, ENTRY_FORMAT, "Version", &version, "Output", &output, "Source", &source, "SourceMark",
                    &source_mark, "Size", &size, "Modified", &modified_ns, "Settings", &settings, "Mark", &mark,
                    "EarlierMark", &earlier_mark, "Complete", &is_complete) != 0)
        return HB_OK;

    hb_ledger_entry_t entry = { hb_json_path_text(output),
                                hb_json_path_text(source),
                                source_mark,
                                size,
                                modified_ns,
                                settings,
                                mark,
                                earlier_mark,
                                is_complete };
    if (entry.output && entry.source && is_plain(entry.output))
        self->entries[self->count++] = entry;
    else
        clear_entry(&entry);
    return HB_OK;
}

static int by_name(const void *output, const void *entry)
{
    return strcmp(output, ((const hb_ledger_entry_t *)entry)->output);
}

static int by_output(const void *a, const void *b)
{
    return by_name(((const hb_ledger_entry_t *)a)->output, b);
}

static hb_status_t keep_latest(hb_ledger_t *self, hb_error_t *error)
{
    json_t *latest = json_object();
    bool is_whole = latest != NULL;
    for (int i = 0; is_whole && i < self->count; i++)
        is_whole = json_object_set_new_nocheck(latest, self->entries[i].output, json_integer(i)) == 0;
    int kept = 0;
    for (int i = 0; i < self->count; i++) {
        if (json_integer_value(json_object_get(latest, self->entries[i].output)) == i)
            self->entries[kept++] = self->entries[i];
        else
            clear_entry(&self->entries[i]);
    }
    json_decref(latest);
    self->count = kept;
    qsort(self->entries, self->count, sizeof *self->entries, by_output);
    return is_whole ? HB_OK : hb_fail_memory(error);
}

hb_status_t hb_ledger_parse(hb_ledger_t *self, char *text, size_t size, hb_error_t *error)
{
    /* No entry is shorter than its keys. */
    self->entries = calloc(size / 64 + 1, sizeof *self->entries);
    if (!self->entries)
        return hb_fail_memory(error);
    for (size_t at = 0, length; at < size; at += length + 1) {
        length = strcspn(text + at, "\n");
        text[at + length] = '\0';
        json_t *line = NULL;
        if (length > 0 && length <= MAX_LINE && !hb_json_load(text + at, &line, NULL))
            return hb_fail_memory(error);
        const hb_status_t status = line ? read_entry(self, line, error) : HB_OK;
        json_decref(line);
        HB_TRY(status);
    }
    return keep_latest(self, error);
}

static hb_status_t claim(hb_ledger_t *self, const char *folder, hb_error_t *error)
{
    if (hb_path_make_folders_for(self->path))
        self->fd = open(self->path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (self->fd < 0)
        return hb_fail(error, HB_ERR_STARTUP, "cannot write in %s: %s", folder, strerror(errno));
    if (flock(self->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return hb_fail(error, HB_ERR_STARTUP, "another run is writing to the folder %s", folder);
    return HB_OK;
}

hb_status_t hb_ledger_open(hb_ledger_t *self, const char *folder, bool writes, hb_error_t *error)
{
    *self = (hb_ledger_t){ .path = hb_path_join(folder, NAME), .fd = -1 };
    if (!self->path)
        return hb_fail_memory(error);
    if (writes)
        HB_TRY(claim(self, folder, error));
    else if (access(self->path, F_OK) != 0)
        return HB_OK;
    hb_bytes_t bytes;
    HB_TRY(hb_file_read(self->path, MAX_BYTES, "a folder's record", &bytes, error));
    const hb_status_t status = hb_ledger_parse(self, bytes.data, bytes.size, error);
    free(bytes.data);
    return status;
}

const hb_ledger_entry_t *hb_ledger_find(const hb_ledger_t *self, const char *output)
{
    return self->count ? bsearch(output, self->entries, self->count, sizeof *self->entries, by_name) : NULL;
}

hb_status_t hb_ledger_add(const hb_ledger_t *self, const hb_ledger_entry_t *entry, hb_error_t *error)
{
    json_t *object = json_pack(ENTRY_FORMAT, "Version", VERSION, "Output", hb_json_path(entry->output), "Source",
                               hb_json_path(entry->source), "SourceMark", (json_int_t)entry->source_mark, "Size",
                               (json_int_t)entry->size, "Modified", (json_int_t)entry->modified_ns, "Settings",
                               (json_int_t)entry->settings, "Mark", (json_int_t)entry->mark, "EarlierMark",
                               (json_int_t)entry->earlier_mark, "Complete", entry->is_complete);
    char *text = json_dumps(object, JSON_COMPACT), *line;
    json_decref(object);
    /* The first newline ends whatever a crash left unfinished. */
    const int length = text ? asprintf(&line, "\n%s\n", text) : -1;
    free(text);
    if (length < 0)
        return hb_fail_memory(error);

    errno = ENOSPC;
    const bool is_kept = TEMP_FAILURE_RETRY(write(self->fd, line, length)) == length && fdatasync(self->fd) == 0;
    const int cause = errno;
    free(line);
    return is_kept ? HB_OK : hb_fail(error, HB_ERR_FAILED, "cannot write %s: %s", self->path, strerror(cause));
}

void hb_ledger_close(hb_ledger_t *self)
{
    for (int i = 0; i < self->count; i++)
        clear_entry(&self->entries[i]);
    free(self->entries);
    if (self->path && self->fd >= 0)
        close(self->fd);
    free(self->path);
    *self = (hb_ledger_t){ 0 };
}
