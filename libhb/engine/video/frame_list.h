/* Lists a video's frames in the order shown, from its packets alone: far faster than decoding them. */
#ifndef HB_ENGINE_VIDEO_FRAME_LIST_H
#define HB_ENGINE_VIDEO_FRAME_LIST_H

#include "libhb/container/demuxer.h"
#include "libhb/job/title.h"

/* No codec moves a frame further than 16 places, or 32 when each field is a packet. */
#define HB_REORDER_WINDOW 33

typedef struct hb_listed_frame {
    int64_t time_us; /* From the title's origin; HB_TIME_END after the last frame. */
    int64_t pts;     /* In the track's time base. */
    int size;
    bool is_keyframe;
    bool is_repeat; /* The same bytes as the packet before it. */
    bool is_timed;  /* Otherwise the time is reckoned from the frame rate. */
} hb_listed_frame_t;

typedef struct hb_frame_list hb_frame_list_t;

/* Starts at or before `start_us`. The title must outlive the list. */
hb_status_t hb_frame_list_open(const hb_title_t *title, int64_t start_us, AVIOInterruptCB interrupt,
                               hb_frame_list_t **list, hb_error_t *error);

hb_status_t hb_frame_list_next(hb_frame_list_t *self, hb_listed_frame_t *frame, hb_error_t *error);

/* For a demuxer that enters the source within what has been listed. They last as long as the list. */
hb_landmarks_t *hb_frame_list_landmarks(const hb_frame_list_t *self);

/* Of every packet read so far, which is somewhat more than the frames listed. */
uint64_t hb_frame_list_hash(const hb_frame_list_t *self);

void hb_frame_list_close(hb_frame_list_t **list);

#endif
