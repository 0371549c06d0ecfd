/* The work object that writes a segment's packets to its file, and watches how they end. */
#ifndef HB_ENGINE_SEGMENT_WRITER_H
#define HB_ENGINE_SEGMENT_WRITER_H

#include "libhb/engine/segment/file.h"
#include "libhb/work/work.h"

/* x264 numbers its IDR pictures 0, 1, 0... and H.264 wants two in a row to differ, so no segment may end with a 0.
 * Start from zeros. */
typedef struct hb_segment_ending {
    int idr_pictures;
    bool is_idr;
    int64_t last_other_pts; /* One more IDR picture there replaces the last, or changes its number. */
} hb_segment_ending_t;

static inline bool hb_ending_spoils_join(const hb_segment_ending_t *ending)
{
    return ending->is_idr && ending->idr_pictures % 2;
}

/* `file` and `ending` must outlive it. Only H.264 has an ending to watch; for the rest that is NULL. */
hb_status_t hb_segment_writer_open(hb_segment_file_t *file, hb_segment_ending_t *ending, hb_work_t **work,
                                   hb_error_t *error);

#endif
