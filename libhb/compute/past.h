/* What a chain's next picture depends on from the pictures before it.
 *
 * It is kept up to date as each picture is collected, whoever made it. So the CPU can take over from it at any picture,
 * and a device can be given it to start from. */
#ifndef HB_COMPUTE_PAST_H
#define HB_COMPUTE_PAST_H

#include "kernels/kernel.h"
#include "libhb/compute/compute.h"

typedef struct hb_past {
    int earlier_count;
    /* The chain's inputs, the latest first; all NULL before the first. A hardware decoder's stay on the device. */
    hb_buffer_t *earlier[HB_MAX_EARLIER];
    hb_buffer_t *state; /* In its block; NULL if no step has one. */
} hb_past_t;

/* The first picture of all stands in for those before it. Does nothing for any other. */
void hb_past_begin(hb_past_t *past, hb_buffer_t *input);

void hb_past_add(hb_past_t *past, hb_buffer_t *input);

/* Brings the pictures to the host. */
hb_status_t hb_past_fetch(hb_past_t *past, hb_compute_t *compute, hb_error_t *error);

/* Gives `past`, which has seen no picture and will see pictures of `shape`, what fits it of `from`. */
hb_status_t hb_past_inherit(hb_past_t *past, const hb_shape_t *shape, hb_past_t *from, hb_compute_t *compute,
                            hb_error_t *error);

/* A copy, with references of its own. */
hb_past_t hb_past_ref(const hb_past_t *past);

void hb_past_clear(hb_past_t *past);

#endif
