/* What decides whether an earlier run's segments belong to this job. */
#ifndef HB_ENGINE_SEGMENT_KEY_H
#define HB_ENGINE_SEGMENT_KEY_H

#include "libhb/engine/context.h"

/* A hash of the video settings, the source's headers and the stream that the encoder makes. The source's packets are
 * hashed segment by segment; its name and date do not count, so it may be moved or copied. */
hb_status_t hb_job_resume_key(const hb_context_t *context, const AVCodecParameters *output, uint64_t *key,
                              hb_error_t *error);

/* As hb_hash(). A file that cannot be read counts as empty. */
uint64_t hb_hash_file(uint64_t previous, const char *path);

#endif
