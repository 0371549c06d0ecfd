/* A source's latest decoded frames, and the decoder that is to give the next. Together they stand in for the reader and
 * the decoder of one short pipeline after another, so that going over the same place again decodes nothing, and going a
 * little further needs no seek. It serves one pipeline at a time. */
#ifndef HB_ENGINE_PREVIEW_FRAME_CACHE_H
#define HB_ENGINE_PREVIEW_FRAME_CACHE_H

#include "libhb/job/title.h"
#include "libhb/work/work.h"

typedef struct hb_frame_cache hb_frame_cache_t;

/* `title` must outlive the cache and its frames. NULL if memory ran out. */
hb_frame_cache_t *hb_frame_cache_create(const hb_title_t *title);

/* A stage that emits frames from the one that is shown at `start_us`, from the title's origin. */
hb_status_t hb_frame_cache_reader_open(hb_frame_cache_t *cache, int64_t start_us, hb_work_t **work, hb_error_t *error);

void hb_frame_cache_close(hb_frame_cache_t **cache);

#endif
