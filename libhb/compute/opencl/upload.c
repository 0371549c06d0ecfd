#include "libhb/compute/opencl/upload.h"

/* Sending this much that nobody reads takes about as long as starting another transfer. */
#define MAX_GAP_BYTES (256 * 1024)

/* Planes go up as they lie in memory, strides and all: one straight run is what DMA is fastest at. */
typedef struct run {
    const uint8_t *data;
    size_t size;
    size_t offset; /* On the device. */
} run_t;

/* Whether a plane can travel at the end of a run, and still start at an aligned address on the device. */
static bool continues(const run_t *run, const uint8_t *plane)
{
    const uintptr_t distance = (uintptr_t)plane - (uintptr_t)run->data;
    return distance >= run->size && distance - run->size <= MAX_GAP_BYTES && distance % HB_PICTURE_ALIGN == 0;
}

/* Returns the number of runs. */
static int plan_runs(const hb_buffer_t *from, run_t runs[HB_MAX_PLANES], hb_layout_t *layout)
{
    const hb_picture_t *picture = &from->picture;
    int count = 0;
    size_t end = 0;
    for (int plane = 0; plane < hb_plane_count(picture->shape.format); plane++) {
        /* Outside a block, what lies between two planes may not be memory at all. */
        if (count == 0 || !from->block || !continues(&runs[count - 1], picture->data[plane]))
            runs[count++] = (run_t){ .data = picture->data[plane], .offset = HB_ROUND_UP(end, HB_PICTURE_ALIGN) };

        run_t *run = &runs[count - 1];
        layout->offset[plane] = run->offset + (picture->data[plane] - run->data);
        layout->stride[plane] = picture->stride[plane];
        end = layout->offset[plane] + picture->stride[plane] * (hb_plane_height(&picture->shape, plane) - 1) +
              hb_plane_row_bytes(&picture->shape, plane);
        run->size = end - run->offset;
    }
    layout->size = end + HB_PICTURE_OVERREAD;
    return count;
}

static bool make_room(hb_cl_context_t *context, hb_cl_picture_t *to, hb_layout_t layout)
{
    if (to->buffer && to->layout.size >= layout.size) {
        layout.size = to->layout.size;
    } else {
        hb_cl_release_buffer(context, &to->buffer);
        if (!(to->buffer = hb_cl_buffer(context, CL_MEM_READ_ONLY, layout.size, NULL)))
            return false;
    }
    to->layout = layout;
    return true;
}

bool hb_cl_upload(hb_cl_context_t *context, cl_command_queue queue, const hb_buffer_t *from, hb_cl_picture_t *to)
{
    run_t runs[HB_MAX_PLANES];
    hb_layout_t layout = { 0 };
    const int count = plan_runs(from, runs, &layout);
    if (!make_room(context, to, layout))
        return false;

    hb_counters_t *counters = context->counters;
    for (const run_t *run = runs; run < runs + count; run++) {
        if (!HB_CL_CALL(context, clEnqueueWriteBuffer, queue, to->buffer, CL_FALSE, run->offset, run->size, run->data,
                        0, NULL, NULL))
            return false;
        counters->upload_commands++;
        counters->upload_bytes += (int64_t)run->size;
    }
    counters->uploads++;
    counters->pageable_uploads += !from->block || !from->block->handle;
    return true;
}

bool hb_cl_view(hb_cl_context_t *context, cl_command_queue queue, const hb_buffer_t *from, cl_mem source,
                hb_cl_picture_t *spare, hb_cl_picture_t *view)
{
    bool is_aligned = true;
    *view = (hb_cl_picture_t){ source, { .size = from->block->size } };
    for (int plane = 0; plane < hb_plane_count(from->picture.shape.format); plane++) {
        view->layout.offset[plane] = from->picture.data[plane] - from->block->data;
        view->layout.stride[plane] = from->picture.stride[plane];
        is_aligned &= view->layout.offset[plane] % HB_PICTURE_ALIGN == 0;
    }
    if (is_aligned)
        return true;

    run_t runs[HB_MAX_PLANES];
    hb_layout_t layout = { 0 };
    const int count = plan_runs(from, runs, &layout);
    if (!make_room(context, spare, layout))
        return false;
    for (const run_t *run = runs; run < runs + count; run++)
        if (!HB_CL_CALL(context, clEnqueueCopyBuffer, queue, source, spare->buffer, run->data - from->block->data,
                        run->offset, run->size, 0, NULL, NULL))
            return false;
    *view = *spare;
    return true;
}
