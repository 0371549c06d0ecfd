#include "libhb/engine/estimate/draw.h"

#include "kernels/common.h"

#include <stdlib.h>

/* Of the picks, this share goes by time alone: a window that the source kept small may not stay so. */
#define EVEN_SHARE 0.2

/* For a value that nothing can be compared with. */
#define LONE_MARGIN 0.7

typedef struct window {
    int index;
    double weight; /* Their mean is 1. */
    double reach;  /* Where it ends in the line, up to 1. */
} window_t;

struct hb_draw {
    double offset;
    int count;
    window_t line[];
};

typedef struct observation {
    double place;
    double value, model; /* Both over the window's weight. */
    double width;        /* Of the part of the line that it speaks for. */
} observation_t;

static int compare_windows(const void *a, const void *b)
{
    const window_t *first = a, *second = b;
    return first->weight != second->weight ? (first->weight > second->weight ? 1 : -1) : first->index - second->index;
}

hb_draw_t *hb_draw_create(const double *bytes, int window_count, uint64_t seed)
{
    hb_draw_t *self = malloc(sizeof *self + window_count * sizeof *self->line);
    if (!self)
        return NULL;
    self->offset = ldexp((double)(seed >> 11), -53);
    self->count = window_count;

    double mean = 0, reach = 0;
    for (int i = 0; i < window_count; i++)
        mean += bytes[i] / window_count;
    for (int i = 0; i < window_count; i++)
        self->line[i] = (window_t){ i, mean > 0 ? EVEN_SHARE + (1 - EVEN_SHARE) * bytes[i] / mean : 1, 0 };
    qsort(self->line, window_count, sizeof *self->line, compare_windows);
    for (int i = 0; i < window_count; i++)
        self->line[i].reach = reach += self->line[i].weight / window_count;
    return self;
}

/* Van der Corput's sequence, turned by the seed. */
static double place_of(const hb_draw_t *self, int pick)
{
    double place = self->offset;
    for (int bit = 0; pick >> bit; bit++)
        place += ldexp(pick >> bit & 1, -1 - bit);
    return fmod(place, 1);
}

static const window_t *window_at(const hb_draw_t *self, double place)
{
    int low = 0, high = self->count - 1;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (self->line[middle].reach > place)
            high = middle;
        else
            low = middle + 1;
    }
    return &self->line[low];
}

int hb_draw_window(const hb_draw_t *self, int pick)
{
    return window_at(self, place_of(self, pick))->index;
}

/* Student's t for nine in ten, by the first terms of its expansion. */
static double quantile(double freedom)
{
    return 1.645 + 1.524 / freedom + 1.42 / (freedom * freedom) + 1.7 / (freedom * freedom * freedom);
}

/* A ratio estimate. Neighbours in the line are alike, so only what they differ by is chance. */
static hb_guess_t infer(const observation_t *seen, int count)
{
    double value = 0, model = 0, squared_widths = 0, squared_steps = 0;
    for (int i = 0; i < count; i++) {
        value += seen[i].width * seen[i].value;
        model += seen[i].width * seen[i].model;
        squared_widths += seen[i].width * seen[i].width;
    }
    const double mean = count > 0 ? value / model : 0;
    if (count < 2)
        return (hb_guess_t){ mean, LONE_MARGIN * mean };

    for (int i = 1; i < count; i++)
        squared_steps += pow(seen[i].value - seen[i - 1].value - mean * (seen[i].model - seen[i - 1].model), 2);
    const double deviation = sqrt(squared_steps / (2 * (count - 1)) * squared_widths) / model;
    return (hb_guess_t){ mean, quantile(fmax(1, 2.0 * count / 3)) * deviation };
}

static int compare_places(const void *a, const void *b)
{
    const observation_t *first = a, *second = b;
    return (first->place > second->place) - (first->place < second->place);
}

hb_guess_t hb_draw_infer(const hb_draw_t *self, const double *values, int count, double fixed_share)
{
    observation_t seen[HB_MAX_PICKS];
    int known = 0;
    for (int pick = 0; pick < count; pick++) {
        const double place = place_of(self, pick), weight = window_at(self, place)->weight;
        const double bytes = (weight - EVEN_SHARE) / (1 - EVEN_SHARE), model = fixed_share + (1 - fixed_share) * bytes;
        if (!isnan(values[pick]))
            seen[known++] = (observation_t){ place, values[pick] / weight, model / weight, 0 };
    }
    qsort(seen, known, sizeof *seen, compare_places);
    for (int i = 0; i < known; i++)
        seen[i].width = (i + 1 < known ? (seen[i].place + seen[i + 1].place) / 2 : 1) -
                        (i > 0 ? (seen[i - 1].place + seen[i].place) / 2 : 0);
    hb_guess_t mean = infer(seen, known);
    /* Only the windows that were not seen are in doubt. With repeated picks there are still some. */
    mean.margin *= sqrt(fmax(0.5, 1 - (double)known / self->count));
    return mean;
}

hb_guess_t hb_mean_of(const double *values, int count)
{
    observation_t seen[HB_MAX_PICKS];
    for (int i = 0; i < count; i++)
        seen[i] = (observation_t){ .value = values[i], .model = 1, .width = 1.0 / count };
    return infer(seen, count);
}
