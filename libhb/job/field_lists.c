/* The part of fields.h that reads lists of plain values. */
#include "libhb/job/fields.h"

#include <stdlib.h>
#include <string.h>

void *hb_fields_allocate(const hb_fields_t *fields, int count, size_t size)
{
    void *items = calloc((size_t)count + 1, size);
    if (!items)
        hb_fields_out_of_memory(fields);
    return items;
}

int hb_field_length(const hb_fields_t *fields, const char *key)
{
    if (!hb_field_present(fields, key))
        return 0;
    const json_t *list = json_object_get(fields->object, key);
    return json_is_array(list) ? (int)json_array_size(list) : 1;
}

hb_fields_t hb_fields_at(const hb_fields_t *fields, int index)
{
    hb_fields_t items = *fields;
    items.item = index + 1;
    return items;
}

hb_names_t hb_field_names(const hb_fields_t *fields, const char *key)
{
    int count = hb_field_length(fields, key);
    hb_names_t names = { .items = (char **)hb_fields_allocate(fields, count, sizeof *names.items) };
    for (; names.items && names.count < count; names.count++) {
        hb_fields_t item = hb_fields_at(fields, names.count);
        names.items[names.count] = hb_fields_keep(fields, hb_field_text(&item, key, NULL));
    }
    return names;
}

void hb_names_clear(hb_names_t *names)
{
    for (int i = 0; i < names->count; i++)
        free(names->items[i]);
    free((void *)names->items);
    *names = (hb_names_t){ 0 };
}

hb_status_t hb_names_copy(const hb_names_t *names, int index, char **copy, hb_error_t *error)
{
    if (index >= names->count || !names->items[index])
        return HB_OK;
    *copy = strdup(names->items[index]);
    return *copy ? HB_OK : hb_fail_memory(error);
}
