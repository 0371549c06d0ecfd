#include "libhb/filter/denoise.h"

hb_step_t hb_denoise_step(const hb_nlmeans_settings_t *settings)
{
    hb_step_t step = { .kernel = HB_KERNEL_NLMEANS };
    for (size_t i = 0; i < HB_COUNT(settings->component); i++)
        step.nlmeans.component[i] = (hb_nlmeans_component_t){
            .strength = settings->component[i].strength,
            .origin_weight = settings->component[i].origin_tune,
            .patch_size = settings->component[i].patch_size,
            .range = settings->component[i].range,
            .frame_count = settings->component[i].frame_count,
        };
    return step;
}

int hb_denoise_lead_in(const hb_nlmeans_settings_t *settings)
{
    int frames = 1;
    for (size_t i = 0; settings->on && i < HB_COUNT(settings->component); i++)
        if (settings->component[i].strength > 0)
            frames = HB_MAX(frames, settings->component[i].frame_count);
    return frames - 1;
}
