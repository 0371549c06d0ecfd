/* What a handle's scan found, and the jobs that are made from it. */
#include "libhb/api/handle/private.h"
#include "libhb/base/error.h"
#include "libhb/base/path.h"
#include "libhb/job/json.h"

#include <string.h>

int hb_list_count(const hb_list_t *list)
{
    return list ? (int)json_array_size(list->descriptions) : 0;
}

void *hb_list_item(const hb_list_t *list, int i)
{
    return i >= 0 && i < hb_list_count(list) ? list->titles[i] : NULL;
}

hb_title_set_t *hb_get_title_set(hb_handle_t *h)
{
    return &h->scanner.set;
}

hb_list_t *hb_get_titles(hb_handle_t *h)
{
    return &h->scanner.list;
}

char *hb_get_title_set_json(hb_handle_t *h)
{
    pthread_mutex_lock(&h->lock);
    json_t *titles = h->scanner.list.descriptions;
    char *json = hb_json_dump(hb_json_with(json_pack("{si}", "MainFeature", h->scanner.set.feature), "TitleList",
                                           titles ? json_incref(titles) : json_array()));
    pthread_mutex_unlock(&h->lock);
    return json;
}

/* A new reference to the title, and its JSON if `json` is not NULL. Without one, the failure has been reported. */
static hb_title_t *find_title(hb_handle_t *h, int index, char **json)
{
    const hb_list_t *list = &h->scanner.list;
    hb_title_t *title = NULL;
    pthread_mutex_lock(&h->lock);
    for (int i = 0; i < hb_list_count(list) && !title; i++) {
        json_t *description = json_array_get(list->descriptions, i);
        if (json_integer_value(json_object_get(description, "Index")) != index)
            continue;
        title = hb_title_ref(list->titles[i]);
        if (json)
            *json = hb_json_dump(json_incref(description));
    }
    pthread_mutex_unlock(&h->lock);

    if (!title) {
        hb_error_t error;
        hb_error_set(&error, "no title %d has been scanned", index);
        hb_handle_fail(h, &error);
    }
    return title;
}

hb_title_t *hb_handle_title_of(hb_handle_t *h, const char *path)
{
    const hb_list_t *list = &h->scanner.list;
    hb_title_t *title = NULL;
    pthread_mutex_lock(&h->lock);
    for (int i = 0; i < hb_list_count(list) && !title; i++)
        if (strcmp(list->titles[i]->path, path) == 0 || hb_path_is_same_file(list->titles[i]->path, path))
            title = hb_title_ref(list->titles[i]);
    pthread_mutex_unlock(&h->lock);
    return title;
}

char *hb_title_to_json(hb_handle_t *h, int title_index)
{
    char *json = NULL;
    hb_title_t *title = find_title(h, title_index, &json);
    hb_title_close(&title);
    return json;
}

char *hb_preset_job_init_json(hb_handle_t *h, int title_index, const char *json_preset)
{
    char *json = NULL;
    hb_error_t error;
    hb_title_t *title = find_title(h, title_index, NULL);
    if (title && hb_job_resolve(title, json_preset ? json_preset : "", &json, &error) != HB_OK)
        hb_handle_fail(h, &error);
    hb_title_close(&title);
    return json;
}

char *hb_job_init_json(hb_handle_t *h, int title_index)
{
    return hb_preset_job_init_json(h, title_index, "{ \"AudioTrackSelectionBehavior\": \"none\" }");
}
