#include "libhb/compute/past.h"

#include "kernels/sample.h"
#include "libhb/base/error.h"

#include <string.h>

void hb_past_begin(hb_past_t *past, hb_buffer_t *input)
{
    for (int i = 0; i < past->earlier_count && !past->earlier[i]; i++)
        past->earlier[i] = hb_buffer_ref(input);
}

void hb_past_add(hb_past_t *past, hb_buffer_t *input)
{
    if (past->earlier_count == 0)
        return;
    hb_buffer_close(&past->earlier[past->earlier_count - 1]);
    for (int i = past->earlier_count - 1; i > 0; i--)
        past->earlier[i] = past->earlier[i - 1];
    past->earlier[0] = hb_buffer_ref(input);
}

hb_status_t hb_past_fetch(hb_past_t *past, hb_compute_t *compute, hb_error_t *error)
{
    for (int i = 0; i < past->earlier_count; i++)
        HB_TRY(hb_compute_fetch(compute, &past->earlier[i], error));
    return HB_OK;
}

static bool differs_only_in_layout(hb_shape_t a, const hb_shape_t *b)
{
    a.format.shift = b->format.shift;
    a.format.interleaved = b->format.interleaved;
    return hb_shape_equal(&a, b);
}

static hb_status_t copy_pictures(hb_past_t *past, const hb_shape_t *shape, const hb_past_t *from, hb_pool_t *pool,
                                 hb_error_t *error)
{
    for (int i = 0; i < past->earlier_count; i++) {
        HB_TRY(hb_pool_get_picture(pool, shape, &past->earlier[i], error));
        hb_copy_samples(&from->earlier[i]->picture, &past->earlier[i]->picture);
    }
    return HB_OK;
}

hb_status_t hb_past_inherit(hb_past_t *past, const hb_shape_t *shape, hb_past_t *from, hb_compute_t *compute,
                            hb_error_t *error)
{
    if (past->state && from->state && past->state->block->size == from->state->block->size)
        memcpy(past->state->block->data, from->state->block->data, past->state->block->size);

    if (past->earlier_count != from->earlier_count || !from->earlier[0] ||
        !differs_only_in_layout(from->earlier[0]->picture.shape, shape))
        return HB_OK;
    HB_TRY(hb_past_fetch(from, compute, error));
    hb_pool_t *pool = hb_pool_create(NULL);
    const hb_status_t status = pool ? copy_pictures(past, shape, from, pool, error) : hb_fail_memory(error);
    hb_pool_close(&pool);
    return status;
}

hb_past_t hb_past_ref(const hb_past_t *past)
{
    for (int i = 0; i < past->earlier_count; i++)
        if (past->earlier[i])
            hb_buffer_ref(past->earlier[i]);
    if (past->state)
        hb_buffer_ref(past->state);
    return *past;
}

void hb_past_clear(hb_past_t *past)
{
    for (int i = 0; i < past->earlier_count; i++)
        hb_buffer_close(&past->earlier[i]);
    hb_buffer_close(&past->state);
}
