#include "apps/gtk/queue/file.h"

#include "apps/gtk/queue/format.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

struct DsQueueFile {
    char *path;
    int lock_fd;
    char *refusal; /* Why the file must be left alone, or NULL. */
};

DsQueueFile *ds_queue_file_new(const char *path)
{
    DsQueueFile *self = g_new0(DsQueueFile, 1);
    self->path = path ? g_strdup(path) : g_build_filename(g_get_user_state_dir(), "downshift", "queue.json", NULL);
    self->lock_fd = -1;
    return self;
}

void ds_queue_file_free(DsQueueFile *self)
{
    if (self->lock_fd >= 0)
        close(self->lock_fd);
    g_free(self->path);
    g_free(self->refusal);
    g_free(self);
}

/* A failure shows when the file is written. */
static void make_folder(DsQueueFile *self)
{
    g_autofree char *folder = g_path_get_dirname(self->path);
    g_mkdir_with_parents(folder, 0700);
}

/* The application is unique only within one session bus. A file system without locks is no reason to refuse. */
static gboolean take_lock(DsQueueFile *self)
{
    g_autofree char *path = g_strconcat(self->path, ".lock", NULL);
    self->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return self->lock_fd < 0 || flock(self->lock_fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static GPtrArray *read_jobs(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    json_t *root = json_loadb(text, size, 0, NULL);
    GPtrArray *jobs = ds_queue_from_json(root, error);
    json_decref(root);
    return jobs;
}

/* The new name, which no file had; or NULL. */
static char *set_aside(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    for (int number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("%s.unread-%d", path, number);
        g_autoptr(GFile) aside = g_file_new_for_path(name);
        g_autoptr(GError) error = NULL;
        if (g_file_move(file, aside, G_FILE_COPY_NO_FALLBACK_FOR_MOVE, NULL, NULL, NULL, &error))
            return g_filename_display_name(name);
        if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_EXISTS))
            return NULL;
    }
}

GPtrArray *ds_queue_file_load(DsQueueFile *self, char **notice)
{
    *notice = NULL;
    make_folder(self);
    if (!take_lock(self)) {
        self->refusal = g_strdup("Another copy of Downshift is using the saved queue");
        *notice = g_strconcat(self->refusal, ". Jobs that you add here will run, but will not be saved.", NULL);
        return g_ptr_array_new();
    }

    g_autoptr(GError) error = NULL;
    GPtrArray *jobs = read_jobs(self->path, &error);
    if (jobs)
        return jobs;
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT) ||
        g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOTDIR))
        return g_ptr_array_new();

    g_autofree char *aside = set_aside(self->path);
    if (aside) {
        *notice = g_strdup_printf("The saved queue cannot be read: %s. It has been kept as %s", error->message, aside);
    } else {
        self->refusal = g_strdup("The earlier queue can be neither read nor set aside");
        *notice = g_strdup_printf("%s: %s. New jobs will not be saved.", self->refusal, error->message);
    }
    return g_ptr_array_new();
}

gboolean ds_queue_file_save(DsQueueFile *self, const json_t *root, GError **error)
{
    g_autofree char *text = json_dumps(root, JSON_INDENT(2));
    if (self->refusal || !text) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, self->refusal ? self->refusal : "Out of memory");
        return FALSE;
    }
    make_folder(self);
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents_full(self->path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                 0600, &cause))
        return TRUE;

    /* GLib speaks of its temporary file and of system calls, and ends with the reason. */
    const char *colon = strrchr(cause->message, ':');
    g_autofree char *name = g_filename_display_name(self->path);
    g_set_error(error, cause->domain, cause->code, "Cannot write %s%s", name, colon ? colon : "");
    return FALSE;
}
