/* When a job decodes in hardware. */
#include "libhb/base/thread.h"
#include "libhb/compute/opencl/device_chain.h"
#include "libhb/compute/opencl/import.h"
#include "libhb/compute/private.h"

/* What decoding costs a core, roughly: 4K at 66 Mbit/s takes 50 ms a frame. */
#define NS_PER_PIXEL 2.0
#define NS_PER_BIT   30.0

/* For a source that does not state its bit rate. */
#define USUAL_BITS_PER_PIXEL 0.1

/* Driving the hardware costs the CPU up to 2 ms a frame, and starting it a second. */
#define MIN_NS_PER_FRAME 4e6
#define MIN_NS_PER_CORE  1e9
#define MIN_NS           4e9

static bool hardware_pays(const hb_title_video_t *video, int64_t frames)
{
    const AVCodecParameters *codec = video->track.codec;
    const double pixels = (double)codec->width * codec->height;
    const double bits = codec->bit_rate > 0 && video->frame_rate.num > 0
                            ? (double)codec->bit_rate / av_q2d(video->frame_rate)
                            : pixels * USUAL_BITS_PER_PIXEL;
    const double frame_ns = pixels * NS_PER_PIXEL + bits * NS_PER_BIT;
    return frame_ns >= MIN_NS_PER_FRAME &&
           frame_ns * (double)frames >= HB_MAX(MIN_NS, MIN_NS_PER_CORE * hb_core_count());
}

static bool may_use_opencl(const hb_compute_t *compute)
{
    return compute->backend == HB_BACKEND_AUTO || compute->backend == HB_BACKEND_OPENCL;
}

hb_hardware_t *hb_compute_hardware(hb_compute_t *compute, const hb_title_video_t *video)
{
    const bool required = compute->hw_decode == HB_HW_DECODE_NVDEC;
    if (!required && (compute->hw_decode == HB_HW_DECODE_OFF || !may_use_opencl(compute) ||
                      !hardware_pays(video, compute->expected_frames)))
        return NULL;

    hb_hardware_t *hardware = compute->hardware;
    const AVCodecParameters *codec = video->track.codec;
    if (!hb_hardware_takes(codec->codec_id, video->pixel_format, codec->width, codec->height)) {
        hb_hardware_refuse(hardware, codec->codec_id, video->pixel_format, codec->width, codec->height);
        return NULL;
    }
    hb_hardware_start(hardware, compute->named_device);
    return hardware->state == HB_HARDWARE_GONE ? NULL : hardware;
}

bool hb_compute_expects_hardware(hb_compute_t *compute)
{
    const hb_hardware_state_t state = compute->hardware->state;
    return may_use_opencl(compute) && !hb_watch_has_expired(compute->watch) &&
           ((state == HB_HARDWARE_STARTING && !compute->hardware->is_slow) || state == HB_HARDWARE_READY);
}

static void warm_up(void *argument)
{
    hb_compute_t *compute = argument;
    hb_cl_context_t *context = hb_compute_start_device(compute);
    if (context && compute->hardware->state == HB_HARDWARE_READY)
        hb_cl_can_import(context, compute->hardware);
    if (context && hb_compute_expects_hardware(compute))
        hb_cl_chain_compile(context, &compute->warm_sequence);
}

void hb_compute_warm_up(hb_compute_t *compute, const hb_shape_t *input, const hb_step_t *steps, int step_count)
{
    if (atomic_exchange(&compute->warm_up_tried, true))
        return;
    /* For the trials that starting the device puts off. */
    hb_compute_has_verdicts(compute);
    /* If this fails, the chains start the device when they need it. */
    const hb_shape_t shape = hb_hardware_shape(*input);
    if (!hb_sequence_plan(&compute->warm_sequence, &shape, steps, step_count, compute->tables))
        return;
    compute->warming = (hb_errand_t){ .run = warm_up, .opaque = compute };
    hb_deputy_t *deputy = hb_deputy_start(compute->watch, "OpenCL", "opencl-start");
    if (deputy)
        hb_deputy_post(deputy, &compute->warming);
    hb_deputy_dismiss(&deputy);
}

hb_status_t hb_compute_fetch(hb_compute_t *compute, hb_buffer_t **picture, hb_error_t *error)
{
    if (!hb_buffer_is_on_device(*picture))
        return HB_OK;
    hb_buffer_t *copy = NULL;
    const hb_status_t status = hb_hardware_fetch(compute->hardware, *picture, &copy, error);
    hb_buffer_close(picture);
    *picture = copy;
    return status;
}
