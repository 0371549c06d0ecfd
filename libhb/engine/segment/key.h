/* What decides whether an earlier run's segments belong to this job. */
#ifndef HB_ENGINE_SEGMENT_KEY_H
#define HB_ENGINE_SEGMENT_KEY_H

#include "libhb/engine/context.h"

/* A hash of the video settings, the source's headers and the stream that the encoder makes. The source's packets are
 * hashed segment by segment; its name and date do not count, so it may be moved or copied. */
hb_status_t hb_job_resume_key(const hb_context_t *context, const AVCodecParameters *output, uint64_t *key,
                              hb_error_t *error);

/* Adds a file's content to *hash, as hb_hash() does. One that is not there counts as empty. */
hb_status_t hb_hash_file(const char *path, uint64_t *hash, hb_error_t *error);

#endif
