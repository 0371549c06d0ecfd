/* Runs a sequence on the CPU's cores. */
#ifndef HB_COMPUTE_CPU_CHAIN_H
#define HB_COMPUTE_CPU_CHAIN_H

#include "libhb/buffer/pool.h"
#include "libhb/compute/bands.h"
#include "libhb/compute/counters.h"
#include "libhb/compute/past.h"
#include "libhb/compute/sequence.h"

/* Set the first four members, which must outlive it, and leave the rest zero. It takes no memory until it is used. */
typedef struct hb_cpu_chain {
    const hb_sequence_t *sequence;
    hb_bands_t *bands;
    hb_counters_t *counters;
    unsigned cpu_flags;

    hb_block_t workspace; /* Scratch memory, then the sequence's slots. */
    size_t slot_offsets[HB_MAX_SLOTS];
} hb_cpu_chain_t;

/* Fails only if memory ran out. The pictures of `past` must be on the host; its state is brought up to date. */
hb_status_t hb_cpu_chain_run(hb_cpu_chain_t *chain, const hb_picture_t *input, const hb_past_t *past,
                             const hb_picture_t *output, hb_error_t *error);

/* Gives its memory back; it may be run again. */
void hb_cpu_chain_release(hb_cpu_chain_t *chain);

#endif
