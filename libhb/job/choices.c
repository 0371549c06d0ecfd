#include "libhb/job/choices.h"

enum {
    MAX_DEVICE_INDEX = 999,
    MAX_PARALLEL = 256
};

/* The numbers are HandBrake's. */
const hb_choice_t hb_mux_choices[] = {
    { "av_mp4", HB_MUX_MP4 },
    { "av_mkv", HB_MUX_MKV },
    { "mp4", HB_MUX_MP4 },
    { "m4v", HB_MUX_MP4 },
    { "mkv", HB_MUX_MKV },
    { "131072", HB_MUX_MP4 },
    { "2097152", HB_MUX_MKV },
    { "av_webm", HB_MUX_WEBM },
    { "webm", HB_MUX_WEBM },
    { "4194304", HB_MUX_WEBM },
    { 0 },
};

const hb_choice_t hb_scaler_choices[] = {
    { "bicubic", HB_SCALER_BICUBIC },
    { "lanczos", HB_SCALER_LANCZOS },
    { "spline36", HB_SCALER_SPLINE36 },
    { "bilinear", HB_SCALER_BILINEAR },
    { 0 },
};

const hb_choice_t hb_backend_choices[] = {
    { "auto", HB_BACKEND_AUTO }, { "opencl", HB_BACKEND_OPENCL }, { "prefer-opencl", HB_BACKEND_PREFER_OPENCL },
    { "simd", HB_BACKEND_SIMD }, { "c", HB_BACKEND_C },           { 0 },
};

const hb_choice_t hb_hw_decode_choices[] = {
    { "auto", HB_HW_DECODE_AUTO },
    { "off", HB_HW_DECODE_OFF },
    { "nvdec", HB_HW_DECODE_NVDEC },
    { 0 },
};

typedef struct full_key {
    char text[48];
} full_key_t;

static full_key_t key(const char *prefix, const char *name)
{
    full_key_t full;
    snprintf(full.text, sizeof full.text, "%s%s", prefix, name);
    return full;
}

static void read_compute(const hb_fields_t *fields, const char *prefix, hb_job_compute_t *compute)
{
    full_key_t device = key(prefix, "OpenCLDevice");
    compute->backend = hb_field_choice(fields, key(prefix, "Backend").text, hb_backend_choices, HB_BACKEND_AUTO);
    compute->opencl_device = hb_field_int(fields, device.text, 0, MAX_DEVICE_INDEX, -1);
    if (compute->opencl_device >= 0 && (compute->backend == HB_BACKEND_SIMD || compute->backend == HB_BACKEND_C))
        hb_field_reject(fields, device.text, "the %s back end uses no device; choose the opencl back end",
                        hb_choice_name(hb_backend_choices, (int)compute->backend));
    compute->hw_decode =
        hb_field_choice(fields, key(prefix, "HardwareDecode").text, hb_hw_decode_choices, HB_HW_DECODE_AUTO);
}

void hb_work_settings_read(const hb_fields_t *fields, const char *prefix, hb_job_t *job)
{
    read_compute(fields, prefix, &job->compute);
    hb_job_execution_t *execution = &job->execution;
    execution->segments = hb_field_bool(fields, key(prefix, "Segments").text, true);
    execution->short_segments = hb_field_bool(fields, key(prefix, "ShortSegments").text, false);
    execution->parallel = hb_field_int(fields, key(prefix, "Parallel").text, 0, MAX_PARALLEL, 0);
    execution->resume = hb_field_bool(fields, key(prefix, "Resume").text, true);
    execution->work_dir = hb_field_path(fields, key(prefix, "WorkDir").text);
}
