/* The kernels of the commonest job, run as a job runs them, on noise. No side is a multiple of a vector or a tile, and
 * each is more than one tile. */
#include "libhb/probe/self_test.h"

#include "libhb/compute/cpu_chain.h"
#include "libhb/compute/opencl/device_chain.h"
#include "libhb/compute/opencl/memory.h"

static const hb_shape_t source = { { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 }, 211, 59 };

#define MASK                                                                                                           \
    {                                                                                                                  \
        .size_x = 5, .size_y = 7, .amount_q16 = 49157                                                                  \
    }
static const hb_step_t steps[] = {
    { HB_KERNEL_SCALE,
      .scale = { .output = { { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true }, 139, 37 },
                 .from.siting_y = HB_SITING_CENTER,
                 .to.siting_y = HB_SITING_CENTER } },
    { HB_KERNEL_UNSHARP, .unsharp.component = { MASK, MASK, MASK } },
};

typedef struct frame {
    hb_block_t block;
    hb_buffer_t buffer;
} frame_t;

static bool allocate(hb_cl_context_t *context, const hb_shape_t *shape, frame_t *frame)
{
    const hb_layout_t layout = hb_layout_for(shape);
    frame->block.size = layout.size;
    if (!hb_cl_block_allocate(context, &frame->block))
        return false;
    frame->buffer.block = &frame->block;
    frame->buffer.picture = hb_picture_at(shape, &layout, frame->block.data);
    return true;
}

static void fill_with_noise(const hb_block_t *block)
{
    uint32_t state = 1;
    for (size_t i = 0; i < block->size; i++) {
        state = state * 1664525 + 1013904223;
        block->data[i] = state >> 24;
    }
}

static bool run_on_device(hb_cl_context_t *context, const hb_sequence_t *sequence, frame_t *input, frame_t *output)
{
    hb_cl_chain_t *chain = hb_cl_chain_open(context, sequence);
    const hb_cl_flight_t flight = { .input = &input->buffer, .output = &output->buffer };
    if (!chain || !hb_cl_chain_start(chain, 0, &flight, &(hb_past_t){ 0 }) || !hb_cl_chain_finish(chain, 0))
        return false;
    hb_cl_chain_close(&chain);
    return true;
}

/* Nothing is freed after a failure, nor on the host: the process is about to end. */
hb_probe_outcome_t hb_self_test(const hb_cl_device_t *device)
{
    static hb_counters_t counters;
    static hb_sequence_t sequence;
    static frame_t input, expected, output;
    hb_table_cache_t *tables = hb_table_cache_create();
    hb_cpu_chain_t plain_c = { .sequence = &sequence, .bands = hb_bands_create(1), .counters = &counters };
    if (!tables || !plain_c.bands || !hb_sequence_plan(&sequence, &source, steps, HB_COUNT(steps), tables))
        return HB_PROBE_FAILED;

    const hb_shape_t *result = hb_sequence_output(&sequence);
    hb_watch_t *watch = hb_watch_create();
    hb_cl_context_t *context = watch ? hb_cl_context_open(device, watch, &counters) : NULL;
    if (!context || !allocate(context, &source, &input) || !allocate(context, result, &expected) ||
        !allocate(context, result, &output))
        return HB_PROBE_FAILED;
    fill_with_noise(&input.block);
    hb_error_t ignored;
    if (hb_cpu_chain_run(&plain_c, &input.buffer.picture, &(hb_past_t){ 0 }, &expected.buffer.picture, &ignored) !=
            HB_OK ||
        !run_on_device(context, &sequence, &input, &output))
        return HB_PROBE_FAILED;
    if (!hb_picture_equal(&output.buffer.picture, &expected.buffer.picture))
        return HB_PROBE_WRONG;

    /* Drivers crash in their releases too. */
    hb_cl_block_release(context, &input.block);
    hb_cl_block_release(context, &expected.block);
    hb_cl_block_release(context, &output.block);
    hb_cl_context_close(&context);
    return HB_PROBE_PASSED;
}
