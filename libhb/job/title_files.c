/* The files that are a source's titles. */
#include <handbrake/title.h>

#include "libhb/base/error.h"
#include "libhb/base/path.h"

#include <libavutil/avstring.h>

#include <dirent.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* By bytes, so that a title's number does not depend on the locale. */
static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool marks_a_disc(const char *name)
{
    return av_strcasecmp(name, "VIDEO_TS") == 0 || av_strcasecmp(name, "VIDEO_TS.IFO") == 0 ||
           av_strcasecmp(name, "BDMV") == 0;
}

/* Adds the entry at *end, if it is a file. */
static hb_status_t add_entry(const char *folder, const char *name, char ***end, hb_error_t *error)
{
    if (marks_a_disc(name))
        return hb_fail(error, HB_ERR_INVALID, "%s is a DVD or Blu-ray folder; discs are not supported", folder);
    char *path = hb_path_join(folder, name);
    if (!path)
        return hb_fail_memory(error);

    struct stat file;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode))
        *(*end)++ = path;
    else
        free(path);
    return HB_OK;
}

static hb_status_t list_folder(const char *folder, char ***files, hb_error_t *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, by_name);
    if (count < 0)
        return hb_fail(error, HB_ERR_INVALID, "cannot read the folder %s: %s", folder, strerror(errno));

    char **end = *files = (char **)calloc((size_t)count + 1, sizeof **files);
    hb_status_t status = end ? HB_OK : hb_fail_memory(error);
    for (int i = 0; i < count; i++) {
        if (status == HB_OK)
            status = add_entry(folder, entries[i]->d_name, &end, error);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

static hb_status_t list_one(const char *path, char ***files, hb_error_t *error)
{
    *files = (char **)calloc(2, sizeof **files);
    if (*files)
        **files = strdup(path);
    return *files && **files ? HB_OK : hb_fail_memory(error);
}

hb_status_t hb_title_files(const char *path, char ***files, hb_error_t *error)
{
    struct stat source;
    *files = NULL;
    const bool is_folder = stat(path, &source) == 0 && S_ISDIR(source.st_mode);
    const hb_status_t status = is_folder ? list_folder(path, files, error) : list_one(path, files, error);
    if (status != HB_OK)
        hb_title_files_close(files);
    return status;
}

void hb_title_files_close(char ***files)
{
    for (char **file = *files; file && *file; file++)
        free(*file);
    free((void *)*files);
    *files = NULL;
}
