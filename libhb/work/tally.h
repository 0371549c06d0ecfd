/* What the stages of a job count while it runs. Any thread may add to it or read it. */
#ifndef HB_WORK_TALLY_H
#define HB_WORK_TALLY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct hb_tally {
    _Atomic int64_t frames;         /* Encoded. */
    _Atomic int64_t encoded_us;     /* How long they play. */
    _Atomic int64_t end_us;         /* Where the last of them ends. */
    _Atomic int64_t cpu_copies;     /* Pictures that the CPU copied or converted outside a kernel. */
    _Atomic int64_t foreign_frames; /* Decoded into a decoder's own memory. */
    _Atomic int64_t glitches;       /* Damaged packets and frames that a decoder skipped or concealed. */
    atomic_bool started_late;       /* Decoding began too late for the span. */
} hb_tally_t;

static inline void hb_tally_reset(hb_tally_t *tally)
{
    tally->frames = tally->encoded_us = tally->end_us = 0;
    tally->cpu_copies = tally->foreign_frames = tally->glitches = 0;
    tally->started_late = false;
}

#endif
