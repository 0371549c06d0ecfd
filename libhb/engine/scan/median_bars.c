#include "libhb/engine/scan/median_bars.h"

#include <stdlib.h>

#define USUAL_THRESHOLD_PIXELS 9

static int compare_sizes(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static int median_of(int *sizes, int count)
{
    qsort(sizes, count, sizeof *sizes, compare_sizes);
    return sizes[count / 2];
}

static int threshold_frames(const hb_scan_params_t *params)
{
    if (params->crop_threshold_frames > 0)
        return params->crop_threshold_frames;
    return params->previews > 40 ? 8 : params->previews >= 30 ? 6 : 4;
}

bool hb_median_bars(const hb_crop_t *samples, int count, const hb_scan_params_t *params, hb_crop_t *median)
{
    if (count == 0)
        return false;
    int top[HB_MAX_PREVIEWS], bottom[HB_MAX_PREVIEWS], left[HB_MAX_PREVIEWS], right[HB_MAX_PREVIEWS];
    for (int i = 0; i < count; i++) {
        top[i] = samples[i].top;
        bottom[i] = samples[i].bottom;
        left[i] = samples[i].left;
        right[i] = samples[i].right;
    }
    *median =
        (hb_crop_t){ median_of(top, count), median_of(bottom, count), median_of(left, count), median_of(right, count) };

    const int pixels = params->crop_threshold_pixels > 0 ? params->crop_threshold_pixels : USUAL_THRESHOLD_PIXELS;
    int thinner = 0;
    for (int i = 0; i < count; i++)
        thinner += median->top - samples[i].top > pixels || median->bottom - samples[i].bottom > pixels ||
                   median->left - samples[i].left > pixels || median->right - samples[i].right > pixels;
    return thinner < threshold_frames(params);
}
