#include "apps/gtk/paths.h"

#include <handbrake/menu.h>

#include <string.h>

/* Leaves room in a name of 255 bytes for the suffix, and for that of libhb's partial file. */
#define MAX_STEM 200

/* The dot before the extension, or else the end. */
static const char *find_extension(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

const char *ds_path_container(const char *path)
{
    const char *extension = find_extension(path);
    if (!*extension++)
        return NULL;
    if (g_ascii_strcasecmp(extension, "m4v") == 0)
        extension = "mp4";
    for (const hb_container_t *entry = NULL; (entry = hb_container_get_next(entry));) {
        if (g_ascii_strcasecmp(extension, entry->default_extension) == 0)
            return entry->short_name;
    }
    return NULL;
}

char *ds_path_for_container(const char *path, const char *container)
{
    const int format = hb_container_get_from_name(container);
    const hb_container_t *wanted = hb_container_get_next(NULL);
    for (const hb_container_t *entry = NULL; (entry = hb_container_get_next(entry));) {
        if (entry->format == format)
            wanted = entry;
    }
    const char *present = ds_path_container(path);
    if (g_strcmp0(present, wanted->short_name) == 0)
        return g_strdup(path);
    g_autofree char *stem = present ? g_strndup(path, find_extension(path) - path) : g_strdup(path);
    return g_strconcat(stem, ".", wanted->default_extension, NULL);
}

char *ds_path_suggest(const char *source, const char *folder)
{
    g_autofree char *beside = g_path_get_dirname(source), *stem = g_path_get_basename(source);
    size_t length = MIN(find_extension(stem) - stem, MAX_STEM);
    while (length > 0 && (stem[length] & 0xC0) == 0x80)
        length--;
    stem[length] = '\0';
    g_autofree char *name = g_strconcat(stem, " (converted)", NULL);
    return g_build_filename(folder ? folder : beside, name, NULL);
}

char *ds_path_numbered(const char *path, int number)
{
    const char *extension = find_extension(path);
    g_autofree char *stem = g_strndup(path, extension - path);
    return g_strdup_printf("%s %d%s", stem, number, extension);
}
