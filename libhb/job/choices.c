#include "libhb/job/choices.h"

enum {
    MAX_DEVICE_INDEX = 999
};

/* The numbers are HandBrake's. */
const hb_choice_t hb_mux_choices[] = {
    { "av_mp4", HB_MUX_MP4 }, { "av_mkv", HB_MUX_MKV }, { "mp4", HB_MUX_MP4 },     { "m4v", HB_MUX_MP4 },
    { "mkv", HB_MUX_MKV },    { "131072", HB_MUX_MP4 }, { "2097152", HB_MUX_MKV }, { 0 },
};

const hb_choice_t hb_scaler_choices[] = {
    { "bicubic", HB_SCALER_BICUBIC },
    { "lanczos", HB_SCALER_LANCZOS },
    { "spline36", HB_SCALER_SPLINE36 },
    { "bilinear", HB_SCALER_BILINEAR },
    { 0 },
};

const hb_choice_t hb_backend_choices[] = {
    { "auto", HB_BACKEND_AUTO },
    { "opencl", HB_BACKEND_OPENCL },
    { "simd", HB_BACKEND_SIMD },
    { "c", HB_BACKEND_C },
    { 0 },
};

hb_job_compute_t hb_compute_settings_read(const hb_fields_t *fields, const char *backend_key, const char *device_key)
{
    hb_job_compute_t compute = { .backend = hb_field_choice(fields, backend_key, hb_backend_choices, HB_BACKEND_AUTO) };
    compute.opencl_device = hb_field_int(fields, device_key, 0, MAX_DEVICE_INDEX, -1);
    if (compute.opencl_device >= 0 && compute.backend != HB_BACKEND_AUTO && compute.backend != HB_BACKEND_OPENCL)
        hb_field_reject(fields, device_key, "the %s back end uses no device; choose the opencl back end",
                        hb_choice_name(hb_backend_choices, (int)compute.backend));
    return compute;
}
