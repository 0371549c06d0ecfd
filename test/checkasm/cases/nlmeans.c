#include "test/checkasm/cases.h"

#include <stdio.h>
#include <stdlib.h>

/* Samples times candidates: it bounds the time of a case. */
#define MAX_COMPARISONS 300000

/* Oclgrind takes 50 ms for each candidate of a tile, however little of the tile is in the picture. */
#define MAX_SIMULATED_CANDIDATES 60
#define SIMULATED_SIZE           24 /* Within one tile. */

static check_case_t nlmeans_case(hb_shape_t input, hb_nlmeans_params_t params)
{
    check_case_t test = { .kernel = &hb_kernel_nlmeans, .params.nlmeans = params, .input = input };
    int length = snprintf(test.text, sizeof test.text, CHECK_SHAPE_TEXT, CHECK_SHAPE_ARGS(input));
    for (int i = 0; i < HB_COMPONENTS; i++) {
        const hb_nlmeans_component_t *filter = &params.component[i];
        length += snprintf(test.text + length, sizeof test.text - length, ", %g %g %d %d %d", filter->strength,
                           filter->origin_weight, filter->patch_size, filter->range, filter->frame_count);
    }
    return test;
}

/* Light noise about one level, in which some rows are as they were in the picture before. */
static void fill_like_video(check_random_t *random, const hb_picture_t *picture, const hb_picture_t *previous)
{
    const int still_rows = previous ? check_random_int(random, 0, picture->shape.height) : 0;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t out = hb_samples_of(picture, component);
        const hb_samples_t before = hb_samples_of(previous ? previous : picture, component);
        const int brightest = hb_sample_max(out.format), darkest = brightest - brightest / 16;
        for (int y = 0; y < out.height; y++)
            for (int x = 0; x < out.width; x++)
                hb_sample_put(&out, x, y,
                              y < still_rows ? hb_sample_get(&before, x, y)
                                             : check_random_int(random, darkest, brightest));
    }
}

static hb_nlmeans_component_t random_filter(check_random_t *random, bool wide, bool like_video)
{
    /* On noise of the full range, only great strengths give weights other than 0. */
    const int strongest = 10 * HB_NLMEANS_MAX_STRENGTH;
    const int tenths =
        like_video ? check_random_int(random, 1, 150) : check_random_int(random, strongest / 3, strongest);
    hb_nlmeans_component_t filter = { .strength = check_one_in(random, 12) ? 0 : tenths / 10.0 };
    filter.origin_weight = check_one_in(random, 4) ? 1 : check_random_int(random, 1, 100) / 100.0;
    filter.patch_size = 2 * check_random_int(random, 0, check_one_in(random, 2) ? 3 : HB_NLMEANS_MAX_PATCH / 2) + 1;
    filter.range = 2 * check_random_int(random, 0, wide ? HB_NLMEANS_MAX_RANGE / 2 : 2) + 1;
    filter.frame_count = check_random_int(random, 1, wide ? HB_NLMEANS_MAX_FRAMES : 3);
    return filter;
}

static check_case_t random_of_any_cost(check_random_t *random)
{
    const bool wide = check_one_in(random, 4), like_video = check_one_in(random, 2);
    hb_nlmeans_params_t params;
    int candidates = 0;
    for (int i = 0; i < HB_COMPONENTS; i++) {
        const hb_nlmeans_component_t filter = params.component[i] = random_filter(random, wide, like_video);
        candidates = HB_MAX(candidates, filter.range * filter.range * filter.frame_count);
    }
    if (check_one_in(random, 2))
        params.component[1].patch_size = params.component[2].patch_size = params.component[0].patch_size;

    hb_shape_t input = check_random_shape(random);
    while (input.width * input.height * candidates > MAX_COMPARISONS) {
        int *side = check_one_in(random, 2) ? &input.width : &input.height;
        *side = HB_DIVIDE_UP(*side, 2);
    }
    check_case_t test = nlmeans_case(input, params);
    test.fill = like_video ? fill_like_video : NULL;
    return test;
}

/* Over all the components, and all the pictures that the checker feeds. */
static int candidates_of(const hb_nlmeans_params_t *params)
{
    int candidates = 0, frames = 1;
    for (int i = 0; i < HB_COMPONENTS; i++) {
        const hb_nlmeans_component_t *filter = &params->component[i];
        candidates += filter->range * filter->range * filter->frame_count - 1;
        frames = HB_MAX(frames, filter->frame_count);
    }
    return candidates * (frames + (frames > 1));
}

static check_case_t random_nlmeans(check_random_t *random)
{
    check_case_t test = random_of_any_cost(random);
    if (!getenv("OCLGRIND_DATA_RACES"))
        return test;
    while (candidates_of(&test.params.nlmeans) > MAX_SIMULATED_CANDIDATES ||
           HB_MAX(test.input.width, test.input.height) > SIMULATED_SIZE)
        test = random_of_any_cost(random);
    return test;
}

static bool timed_nlmeans(int index, check_case_t *test)
{
    static const struct {
        const hb_format_t *format;
        hb_nlmeans_component_t filter;
    } cases[] = {
        { &check_yuv420, { 60, 1, 7, 3, 1 } },
        { &check_yuv420, { 60, 1, 7, 3, 2 } },
        { &check_p010, { 60, 1, 7, 3, 2 } },
        { &check_nv12, { 60, 0.15, 5, 7, 2 } },
    };
    if (index >= (int)HB_COUNT(cases))
        return false;
    const hb_nlmeans_component_t filter = cases[index].filter;
    *test = nlmeans_case((hb_shape_t){ *cases[index].format, 1920, 1080 },
                         (hb_nlmeans_params_t){ { filter, filter, filter } });
    return true;
}

const check_subject_t check_subject_nlmeans = { &hb_kernel_nlmeans, random_nlmeans, timed_nlmeans };
