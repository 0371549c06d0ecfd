/* Memory between pages that fault, so that a stray access stops the checker. Running out of memory stops it too. */
#ifndef CHECKASM_GUARDED_H
#define CHECKASM_GUARDED_H

#include "kernels/sample.h"
#include "test/checkasm/random.h"

typedef struct check_block {
    uint8_t *data;
    uint8_t *pages; /* What lies between the guards; it starts out full of a canary pattern. */
    size_t pages_size;
} check_block_t;

/* `size` bytes that end right at a guard or, with `at_start`, start right after one. */
check_block_t check_block_open(size_t size, bool at_start);
void check_block_close(check_block_t *block);

/* Whether all but the `size` bytes at `data` still hold the canary. */
bool check_block_is_intact(const check_block_t *block, size_t size);

typedef struct check_picture {
    hb_picture_t view;
    check_block_t planes[HB_MAX_PLANES];
} check_picture_t;

/* With random strides, and starting at any sample. Seal it once it is filled: that makes it read-only. */
check_picture_t check_source_open(check_random_t *random, const hb_shape_t *shape);
void check_source_seal(const check_picture_t *picture);

/* All canary, with random strides. */
check_picture_t check_target_open(check_random_t *random, const hb_shape_t *shape);

/* Whether the canary is whole wherever a kernel that writes luma rows [first, end) must not write. */
bool check_target_is_intact(const check_picture_t *picture, int first, int end);

void check_picture_close(check_picture_t *picture);

#endif
