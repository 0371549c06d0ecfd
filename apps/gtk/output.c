#include "apps/gtk/output.h"

#include "apps/gtk/paths.h"

#include <glib/gstdio.h>

#include <stdint.h>

/* The same for every name of a file, through links of either kind; of a file yet to be made, through its folder's. */
static char *identify(const char *path)
{
    GStatBuf status;
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    const gboolean exists = g_stat(path, &status) == 0;
    if (!exists && g_stat(folder, &status) != 0)
        return g_strdup(path);
    return g_strdup_printf("%ju:%ju/%s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino, exists ? "" : name);
}

static void claim(GHashTable *claims, const char *path, DsClash clash)
{
    g_hash_table_insert(claims, identify(path), GINT_TO_POINTER(clash));
}

static DsClash find_clash(GHashTable *claims, const char *path)
{
    g_autofree char *identity = identify(path);
    const DsClash claimed = GPOINTER_TO_INT(g_hash_table_lookup(claims, identity));
    GStatBuf status;
    if (claimed || g_lstat(path, &status) != 0)
        return claimed;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? DS_CLASH_FILE : DS_CLASH_OTHER;
}

GHashTable *ds_claims_new(const GPtrArray *sources, const GPtrArray *queued)
{
    GHashTable *claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < queued->len; i++)
        claim(claims, queued->pdata[i], DS_CLASH_QUEUED);
    for (guint i = 0; i < sources->len; i++)
        claim(claims, sources->pdata[i], DS_CLASH_SOURCE);
    return claims;
}

void ds_output_inspect(DsOutput *self, GHashTable *claims)
{
    self->clash = find_clash(claims, self->wanted);
    for (int number = 2; self->clash && (!self->free_name || find_clash(claims, self->free_name)); number++) {
        g_free(self->free_name);
        self->free_name = ds_path_numbered(self->wanted, number);
    }
    if (self->clash <= DS_CLASH_FILE)
        claim(claims, self->wanted, DS_CLASH_BATCH);
    if (self->free_name)
        claim(claims, self->free_name, DS_CLASH_BATCH);
}

gboolean ds_output_replaces(const DsOutput *self, gboolean has_consent)
{
    return has_consent && self->clash == DS_CLASH_FILE;
}

const char *ds_output_get_path(const DsOutput *self, gboolean has_consent)
{
    return !self->clash || ds_output_replaces(self, has_consent) ? self->wanted : self->free_name;
}

void ds_output_clear(DsOutput *self)
{
    g_clear_pointer(&self->wanted, g_free);
    g_clear_pointer(&self->free_name, g_free);
}
