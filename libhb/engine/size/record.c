#include "libhb/engine/size/record.h"

#include "libhb/base/byte_size.h"
#include "libhb/base/hash.h"
#include "libhb/engine/segment/store.h"
#include "libhb/job/json.h"

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VERSION    1
#define MAX_RECORD 4096

typedef struct record_key {
    char text[17];
} record_key_t;

/* The highest rate stands for the source, whose size it follows. */
static record_key_t key_of(const hb_job_t *job, const hb_size_search_t *search)
{
    char *settings = hb_job_video_key(job);
    const uint64_t hash = settings ? hb_hash(job->mux, settings, strlen(settings)) : 0;
    free(settings);
    record_key_t key;
    snprintf(key.text, sizeof key.text, "%016" PRIx64,
             hb_hash_number(hb_hash_number(hash, search->other_bytes), search->max_kbps));
    return key;
}

static bool take_tries(const json_t *tries, hb_size_search_t *search)
{
    for (search->count = 0; (size_t)search->count < json_array_size(tries); search->count++) {
        const json_t *tried = json_array_get(tries, search->count);
        const json_int_t kbps = json_integer_value(json_array_get(tried, 0));
        const json_int_t bytes = json_integer_value(json_array_get(tried, 1));
        if (kbps < 1 || kbps != hb_size_search_next(search) || bytes < 1 || bytes > HB_MAX_BYTE_SIZE)
            return false;
        search->tries[search->count] = (hb_size_try_t){ (int)kbps, bytes };
    }
    return hb_size_search_next(search) > 0;
}

bool hb_size_record_parse(const char *text, const char *key, hb_size_search_t *search)
{
    json_t *root;
    if (!hb_json_load(text, &root, NULL))
        return false;
    const char *own_key = json_string_value(json_object_get(root, "Key"));
    hb_size_search_t resumed = *search;
    const bool is_sound = json_integer_value(json_object_get(root, "Version")) == VERSION && own_key &&
                          strcmp(own_key, key) == 0 && take_tries(json_object_get(root, "Tries"), &resumed);
    if (is_sound)
        *search = resumed;
    json_decref(root);
    return is_sound;
}

void hb_size_record_load(const hb_job_t *job, const hb_destination_t *destination, hb_size_search_t *search)
{
    hb_store_t *store;
    hb_error_t ignored;
    if (hb_store_open(job, destination, &store, &ignored) != HB_OK)
        return;
    char text[MAX_RECORD] = "";
    const int fd =
        openat(dirfd(store->held.listing), HB_SIZE_RECORD_NAME, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    const bool found = fd >= 0 && TEMP_FAILURE_RETRY(read(fd, text, sizeof text - 1)) > 0 &&
                       hb_size_record_parse(text, key_of(job, search).text, search);
    if (fd >= 0)
        close(fd);
    hb_store_close(&store, found || hb_store_has_segments(store));
}

void hb_size_record_save(const hb_job_t *job, const hb_destination_t *destination, const hb_size_search_t *search)
{
    hb_store_t *store;
    hb_error_t ignored;
    if (destination->is_scratch || hb_store_open(job, destination, &store, &ignored) != HB_OK)
        return;
    json_t *tries = json_array();
    for (const hb_size_try_t *tried = search->tries; tried < search->tries + search->count; tried++)
        tries = hb_json_append(tries, json_pack("[iI]", tried->kbps, (json_int_t)tried->bytes));
    char *text = hb_json_dump(
        hb_json_with(json_pack("{si ss}", "Version", VERSION, "Key", key_of(job, search).text), "Tries", tries));
    char *path = av_asprintf("%s/" HB_SIZE_RECORD_NAME, store->folder);

    hb_destination_t *file = NULL;
    if (text && path && hb_destination_create(path, &file, &ignored) == HB_OK &&
        hb_destination_write(file, text, strlen(text), &ignored) == HB_OK)
        hb_destination_publish(file, &ignored);
    hb_destination_close(&file);
    av_free(path);
    free(text);
    hb_store_close(&store, true);
}
