/* Each segment opens the source anew, so a file that is replaced during a job would get into the output, and into
 * segments that a later run would trust. A stamp notices that. It goes by content, since network file systems do not
 * keep inode numbers steady, and it lets a recording grow. */
#ifndef HB_ENGINE_SEGMENT_SOURCE_STAMP_H
#define HB_ENGINE_SEGMENT_SOURCE_STAMP_H

#include <handbrake/status.h>

#include <stdint.h>

typedef struct hb_source_stamp {
    const char *path;
    int64_t size;
    uint64_t hash; /* Of places spread evenly over that size. */
} hb_source_stamp_t;

/* `path` must outlive the stamp. */
hb_status_t hb_source_stamp_take(const char *path, hb_source_stamp_t *stamp, hb_error_t *error);

/* HB_ERR_FAILED if the file is gone or is another. */
hb_status_t hb_source_stamp_check(const hb_source_stamp_t *stamp, hb_error_t *error);

#endif
