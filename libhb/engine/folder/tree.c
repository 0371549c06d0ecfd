#include "libhb/engine/folder/tree.h"

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/base/path.h"
#include "libhb/engine/folder/kind.h"

#include <libavutil/avstring.h>

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* What file systems and network drives keep for themselves. */
#define SYSTEM_FOLDERS "lost+found,$RECYCLE.BIN,System Volume Information,@eaDir,#recycle"

typedef struct walk {
    const hb_folder_t *folder;
    hb_interrupt_t *interrupt;
    hb_tree_t *tree;
} walk_t;

void hb_tree_file_pass_over(hb_tree_file_t *file, const char *reason)
{
    file->outcome = HB_FOLDER_PASSED_OVER;
    file->message = strdup(reason);
}

void hb_tree_file_fail(hb_tree_file_t *file, hb_status_t status, const hb_error_t *error)
{
    file->outcome = HB_FOLDER_FAILED;
    file->status = status;
    file->message = strdup(error->message);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && !av_match_name(entry->d_name, SYSTEM_FOLDERS);
}

static hb_tree_file_t *append(const walk_t *self, const char *path)
{
    hb_tree_t *tree = self->tree;
    if (tree->count == tree->capacity) {
        const int capacity = HB_MAX(64, tree->capacity + tree->capacity / 2);
        hb_tree_file_t *files = reallocarray(tree->files, capacity, sizeof *files);
        if (!files)
            return NULL;
        tree->files = files;
        tree->capacity = capacity;
    }
    char *copy = strdup(path);
    if (!copy)
        return NULL;
    char *name = copy + strlen(self->folder->source);
    tree->files[tree->count] =
        (hb_tree_file_t){ .path = copy, .name = name + (*name == '/'), .outcome = HB_FOLDER_TO_CONVERT };
    return &tree->files[tree->count++];
}

/* For all but a folder that is entered. A link that leads nowhere is left for the scan to explain. */
static hb_status_t add_file(const walk_t *self, const char *path, hb_error_t *error)
{
    hb_tree_file_t *file = append(self, path);
    if (!file)
        return hb_fail_memory(error);
    struct stat found;
    const bool exists = stat(path, &found) == 0;
    if (exists) {
        file->device = found.st_dev;
        file->inode = found.st_ino;
        file->size = found.st_size;
        file->modified_ns = hb_modified_ns(&found);
    }
    if (exists && S_ISDIR(found.st_mode))
        hb_tree_file_pass_over(file, "a link to a folder is not followed");
    else if ((exists && !S_ISREG(found.st_mode)) || !hb_is_meant_as_video(path, self->interrupt))
        hb_tree_file_pass_over(file, "not a video");
    return HB_OK;
}

static hb_status_t enter(const walk_t *self, const char *folder, hb_error_t *error);

/* NOLINTNEXTLINE(misc-no-recursion): the longest path bounds it. */
static hb_status_t visit(const walk_t *self, const char *path, hb_error_t *error)
{
    HB_TRY(hb_interrupt_check(self->interrupt, error));
    struct stat entry;
    hb_status_t status;
    if (lstat(path, &entry) != 0)
        status = hb_fail(error, HB_ERR_INVALID, "cannot read %s: %s", path, strerror(errno));
    else if (!S_ISDIR(entry.st_mode))
        status = add_file(self, path, error);
    else
        status = hb_path_is_same_file(path, self->folder->destination) ? HB_OK : enter(self, path, error);
    if (status != HB_ERR_INVALID)
        return status;

    hb_tree_file_t *file = append(self, path);
    if (!file)
        return hb_fail_memory(error);
    hb_tree_file_fail(file, status, error);
    return HB_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static hb_status_t enter(const walk_t *self, const char *folder, hb_error_t *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, NULL);
    if (count < 0)
        return hb_fail(error, HB_ERR_INVALID, "cannot read the folder %s: %s", folder, strerror(errno));
    hb_status_t status = HB_OK;
    for (int i = 0; i < count; i++) {
        char *path = hb_path_join(folder, entries[i]->d_name);
        if (status == HB_OK)
            status = path ? visit(self, path, error) : hb_fail_memory(error);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const hb_tree_file_t *)a)->name, ((const hb_tree_file_t *)b)->name);
}

hb_status_t hb_tree_read(const hb_folder_t *folder, hb_interrupt_t *interrupt, hb_tree_t *tree, hb_error_t *error)
{
    HB_TRY(enter(&(walk_t){ folder, interrupt, tree }, folder->source, error));
    if (tree->count > 0)
        qsort(tree->files, tree->count, sizeof *tree->files, by_name);
    return hb_interrupt_check(interrupt, error);
}

void hb_tree_clear(hb_tree_t *tree)
{
    for (int i = 0; i < tree->count; i++) {
        free(tree->files[i].path);
        free(tree->files[i].output);
        free(tree->files[i].message);
    }
    free(tree->files);
    *tree = (hb_tree_t){ 0 };
}
