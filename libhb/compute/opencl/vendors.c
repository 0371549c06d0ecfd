#include "libhb/compute/opencl/vendors.h"

#include "libhb/base/file.h"

#include <dirent.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef HB_CL_VENDOR_FOLDER
#define HB_CL_VENDOR_FOLDER "/etc/OpenCL/vendors"
#endif

static void add_library(hb_cl_vendors_t *vendors, const char *name, size_t length)
{
    if (length == 0 || length >= sizeof vendors->libraries[0] || vendors->count == HB_CL_MAX_VENDORS)
        return;
    char *library = vendors->libraries[vendors->count];
    memcpy(library, name, length);
    library[length] = '\0';
    for (int i = 0; i < vendors->count; i++)
        if (strcmp(vendors->libraries[i], library) == 0)
            return;
    vendors->count++;
}

/* Its first line names the library. */
static bool add_file(hb_cl_vendors_t *vendors, const char *path)
{
    hb_bytes_t text;
    hb_error_t ignored;
    if (hb_file_read(path, PATH_MAX, "an ICD file", &text, &ignored) != HB_OK)
        return false;
    add_library(vendors, text.data, strcspn(text.data, "\r\n"));
    free(text.data);
    return true;
}

static bool add_file_in(hb_cl_vendors_t *vendors, const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && add_file(vendors, path);
}

static bool is_icd_file(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, ".icd") == 0;
}

static bool add_folder(hb_cl_vendors_t *vendors, const char *folder)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        if (is_icd_file(entries[i]->d_name))
            add_file_in(vendors, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : otherwise;
}

void hb_cl_find_vendors(hb_cl_vendors_t *vendors)
{
    vendors->count = 0;
    for (const char *names = setting("OCL_ICD_FILENAMES", ""); *names; names += *names == ':') {
        const size_t length = strcspn(names, ":");
        add_library(vendors, names, length);
        names += length;
    }

    /* It may name a folder, an ICD file or a library. */
    const char *folder = setting("OPENCL_VENDOR_PATH", HB_CL_VENDOR_FOLDER), *named = setting("OCL_ICD_VENDORS", NULL);
    if (add_folder(vendors, named ? named : folder) || !named)
        return;
    if (!is_icd_file(named))
        add_library(vendors, named, strlen(named));
    else if (strchr(named, '/') || !add_file_in(vendors, folder, named))
        add_file(vendors, named);
}
