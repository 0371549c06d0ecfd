/* What the tests and benchmarks of libhb/compute share. */
#ifndef TEST_SUPPORT_COMPUTE_H
#define TEST_SUPPORT_COMPUTE_H

#include "libhb/base/error.h"
#include "libhb/compute/chain.h"
#include "libhb/compute/opencl/devices.h"

#include <stdlib.h>
#include <string.h>

/* The sum of "Frames" or "Seconds" over the kernels that ran on the device, or else over those on the CPU. */
static inline double kernel_total(hb_compute_t *compute, bool on_device, const char *key)
{
    json_t *stats = hb_compute_stats(compute);
    const json_t *kernels = json_object_get(stats, "Kernels");
    double total = 0;
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        if ((strcmp(json_string_value(json_object_get(kernel, "Backend")), "opencl") == 0) == on_device)
            total += json_number_value(json_object_get(kernel, key));
    }
    json_decref(stats);
    return total;
}

/* The machine's, as they were at the first call. */
static inline hb_cl_device_list_t *listed_devices(void)
{
    static hb_interrupt_t never;
    static hb_cl_device_list_t *list;
    if (!list && !(list = hb_cl_list_devices((hb_probe_options_t){ .interrupt = &never })))
        abort();
    return list;
}

static inline void copy_picture(const hb_picture_t *to, const hb_picture_t *from)
{
    for (int plane = 0; plane < hb_plane_count(from->shape.format); plane++)
        for (int y = 0; y < hb_plane_height(&from->shape, plane); y++)
            memcpy(to->data[plane] + y * to->stride[plane], from->data[plane] + y * from->stride[plane],
                   hb_plane_row_bytes(&from->shape, plane));
}

/* For 8-bit pictures, in which any byte is a sample. */
static inline void fill_with_noise(const hb_block_t *block, uint32_t seed)
{
    for (size_t i = 0; i < block->size; i++) {
        seed = seed * 1664525 + 1013904223;
        block->data[i] = seed >> 24;
    }
}

/* The main job's chain: 8-bit 4:2:0 to NV12 of this size, sharpened 7x7. */
static inline void scale_and_sharpen(hb_step_t steps[2], int width, int height)
{
    const hb_format_t nv12 = { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true };
    const hb_scale_side_t side = { .siting_y = HB_SITING_CENTER };
    const hb_unsharp_mask_t mask = { .size_x = 7, .size_y = 7, .amount_q16 = 1 << 14 };
    steps[0] = (hb_step_t){ HB_KERNEL_SCALE, .scale = { .output = { nv12, width, height }, .from = side, .to = side } };
    steps[1] = (hb_step_t){ HB_KERNEL_UNSHARP, .unsharp = { .component = { mask, mask, mask } } };
}

/* Keeps the chain full. The caller closes the outputs, whatever the outcome. */
static inline hb_status_t feed_chain(hb_chain_t *chain, hb_buffer_t *const *inputs, hb_buffer_t **outputs, int count,
                                     hb_error_t *error)
{
    for (int submitted = 0, collected = 0; collected < count; collected++) {
        while (submitted < count && !hb_chain_is_full(chain))
            HB_TRY(hb_chain_submit(chain, hb_buffer_ref(inputs[submitted++]), error));
        HB_TRY(hb_chain_collect(chain, &outputs[collected], error));
    }
    return HB_OK;
}

/* The same, through a chain of their own. */
static inline hb_status_t run_series(hb_compute_t *compute, hb_buffer_t *const *inputs, hb_buffer_t **outputs,
                                     int count, const hb_step_t *steps, int step_count, hb_error_t *error)
{
    hb_chain_t *chain;
    HB_TRY(hb_chain_open(compute, &inputs[0]->picture.shape, steps, step_count, &chain, error));
    const hb_status_t status = feed_chain(chain, inputs, outputs, count, error);
    hb_chain_close(&chain);
    return status;
}

/* NULL, with the error set, on failure. */
static inline hb_buffer_t *run_once(hb_compute_t *compute, hb_buffer_t *input, const hb_step_t *steps, int step_count,
                                    hb_error_t *error)
{
    hb_buffer_t *output = NULL;
    run_series(compute, &input, &output, 1, steps, step_count, error);
    return output;
}

#endif
