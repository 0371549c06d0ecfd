/* The joiner: the work object that emits a crew's segments as one stream, as they are finished. It gives the stream
 * decoding times that rise, and encodes again any segment that would spoil a join. */
#ifndef HB_ENGINE_SEGMENT_JOIN_H
#define HB_ENGINE_SEGMENT_JOIN_H

#include "libhb/engine/segment/crew.h"

/* Called on the joiner's thread before anything else, so it may take as long as a first pass does. */
typedef hb_status_t (*hb_crew_starter_t)(void *opaque, hb_crew_t **crew, hb_error_t *error);

/* The joiner adds what it emits to the context's tally. */
hb_status_t hb_joiner_open(const hb_segment_setup_t *setup, hb_crew_starter_t start, void *opaque, hb_work_t **work,
                           hb_error_t *error);

#endif
