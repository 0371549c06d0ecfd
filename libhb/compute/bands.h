/* Threads that share a kernel's rows out in bands. One set serves all of a job's chains at once. */
#ifndef HB_COMPUTE_BANDS_H
#define HB_COMPUTE_BANDS_H

#include "kernels/kernel.h"

typedef struct hb_bands hb_bands_t;

/* `thread_count` includes the caller of hb_bands_run(). The others start when there is first work for them; if they
 * cannot, the caller does it all. NULL if memory ran out. */
hb_bands_t *hb_bands_create(int thread_count);

/* The scratch memory that the two functions below need for a plan; a multiple of HB_PICTURE_ALIGN. */
size_t hb_bands_scratch_size(const hb_bands_t *bands, const hb_plan_t *plan);

/* Writes all of `dst`, and returns the CPU time that took on all threads together, in nanoseconds. Thread-safe. */
int64_t hb_bands_run(hb_bands_t *bands, hb_rows_t rows, const hb_plan_t *plan, const hb_picture_t *src,
                     const hb_picture_t *dst, void *scratch);

/* The same for measuring all of `src`. The tallies are left at the start of `scratch`. */
int64_t hb_bands_measure(hb_bands_t *bands, hb_measure_t measure, const hb_plan_t *plan, const hb_picture_t *src,
                         void *scratch);

void hb_bands_close(hb_bands_t **bands);

#endif
