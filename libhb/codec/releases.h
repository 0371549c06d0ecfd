/* The releases of the encoding libraries that this process has loaded, which need not be those it was built with. */
#ifndef HB_CODEC_RELEASES_H
#define HB_CODEC_RELEASES_H

#include "libhb/job/job.h"

typedef struct hb_releases {
    char text[256];
} hb_releases_t;

/* Those that the job may use, such as "x265 3.5, Opus libopus 1.3.1". FFmpeg's own encoders are not named, and a
 * library that is built into libavcodec is "unknown". */
hb_status_t hb_encoder_releases(const hb_job_t *job, hb_releases_t *releases, hb_error_t *error);

#endif
