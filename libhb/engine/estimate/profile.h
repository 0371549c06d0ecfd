/* How a source's bytes are spread over its time. It comes from the index, or in a transport stream from a few seeks;
 * only a file that allows neither is read through. Times are from the title's origin. */
#ifndef HB_ENGINE_ESTIMATE_PROFILE_H
#define HB_ENGINE_ESTIMATE_PROFILE_H

#include "libhb/engine/context.h"
#include "libhb/engine/video/frame_list.h"

typedef struct hb_profile_point {
    int64_t time_us;
    int64_t bytes; /* Before it. */
    bool is_keyframe;
} hb_profile_point_t;

typedef enum hb_profile_kind {
    HB_PROFILE_INDEXED,
    HB_PROFILE_SKIMMED,
    HB_PROFILE_LISTED,
} hb_profile_kind_t;

typedef struct hb_profile {
    hb_context_t *context;
    hb_profile_kind_t kind;
    bool counts_video_alone; /* Otherwise the bytes are places in the file. */
    hb_profile_point_t *points;
    int count;
    unsigned points_size;
    int64_t end_us; /* Of what the file really holds of the job's range. */
    hb_frame_list_t *list;
} hb_profile_t;

/* Close it whatever the outcome, after the pipelines that use its landmarks. */
hb_status_t hb_profile_open(hb_profile_t *self, hb_context_t *context, hb_error_t *error);

double hb_profile_bytes(const hb_profile_t *self, int64_t from_us, int64_t to_us);

/* The last keyframe up to that time; the time itself if none is known. */
int64_t hb_profile_keyframe(const hb_profile_t *self, int64_t time_us);

/* What lets a pipeline enter the source at that time without reading up to it; may be NULL. Both are thread-safe. */
hb_status_t hb_profile_take_landmarks(const hb_profile_t *self, int64_t time_us, hb_landmarks_t **landmarks,
                                      hb_error_t *error);
void hb_profile_return_landmarks(const hb_profile_t *self, hb_landmarks_t **landmarks);

void hb_profile_close(hb_profile_t *self);

#endif
