#include "libhb/filter/hqdn3d.h"

#include "libhb/filter/graph.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Strengths are written in these parts, as a decimal point would depend on the locale. */
#define PARTS 1000000

#define MAX_STRENGTH 255

typedef struct stretch {
    int64_t number;
    hb_graph_t *graph; /* NULL until it has had a frame. */
    bool lacks_history;
} stretch_t;

typedef struct denoiser {
    hb_work_t work;
    char filters[400];
    hb_frame_grid_t grid;
    stretch_t stretches[2]; /* Even and odd numbers. */
    hb_buffer_t *last;
    int64_t last_index;
} denoiser_t;

static hb_status_t run_stretch(denoiser_t *self, int64_t number, const hb_buffer_t *input, hb_buffer_t **output,
                               hb_error_t *error)
{
    stretch_t *stretch = &self->stretches[number & 1];
    const AVFrame *frame = hb_buffer_frame(input);
    if (!stretch->graph || stretch->number != number) {
        hb_graph_close(&stretch->graph);
        *stretch = (stretch_t){ .number = number, .lacks_history = !self->last || self->last->lacks_history };
        HB_TRY(hb_graph_open(self->filters, frame, &stretch->graph, error));
    }
    HB_TRY(hb_graph_feed(stretch->graph, av_frame_clone(frame), error));
    HB_TRY(hb_graph_take(stretch->graph, input, output, error));
    (*output)->lacks_history = stretch->lacks_history;
    return HB_OK;
}

static void close_graphs(denoiser_t *self)
{
    for (size_t i = 0; i < HB_COUNT(self->stretches); i++)
        hb_graph_close(&self->stretches[i].graph);
}

static int64_t stretch_of(int64_t index)
{
    return av_rescale_rnd(index, 1, HB_HQDN3D_STRETCH, AV_ROUND_DOWN);
}

static hb_status_t filter(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    denoiser_t *self = (denoiser_t *)work;
    if (self->last && !hb_pictures_are_alike(self->last, input))
        close_graphs(self);

    const int64_t index = input->pts == AV_NOPTS_VALUE ? self->last_index + 1 : hb_grid_index(self->grid, input->pts);
    const int64_t current = stretch_of(index), coming = stretch_of(index + HB_HQDN3D_WARM_UP);
    hb_buffer_t *output;
    if (coming != current) {
        HB_TRY(run_stretch(self, coming, input, &output, error));
        hb_buffer_close(&output);
    } else {
        hb_graph_close(&self->stretches[~current & 1].graph);
    }
    HB_TRY(run_stretch(self, current, input, &output, error));

    hb_buffer_close(&self->last);
    self->last = hb_buffer_ref(input);
    self->last_index = index;
    return hb_work_emit(work, output, error);
}

static void close_denoiser(hb_work_t *work)
{
    denoiser_t *self = (denoiser_t *)work;
    close_graphs(self);
    hb_buffer_close(&self->last);
}

/* To libavfilter, 0 means its default. One part changes no sample. */
static int in_parts(double strength)
{
    return (int)HB_MAX(1, lround(HB_MIN(strength, MAX_STRENGTH) * PARTS));
}

static void describe(char *text, size_t size, const hb_hqdn3d_settings_t *settings, int chroma)
{
    snprintf(text, size, "hqdn3d=%d/%d:%d/%d:%d/%d:%d/%d", in_parts(settings->spatial[0]), PARTS,
             in_parts(settings->spatial[chroma]), PARTS, in_parts(settings->temporal[0]), PARTS,
             in_parts(settings->temporal[chroma]), PARTS);
}

hb_status_t hb_hqdn3d_open(const hb_hqdn3d_settings_t *settings, hb_frame_grid_t grid, hb_work_t **work,
                           hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "hqdn3d", .work = filter, .close = close_denoiser };

    denoiser_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->grid = grid;
    self->last_index = -1;

    /* libavfilter has one setting for Cb and Cr. If they differ, a second filter gives Cr. */
    char cb[128], cr[128];
    describe(cb, sizeof cb, settings, 1);
    describe(cr, sizeof cr, settings, 2);
    if (strcmp(cb, cr) == 0)
        snprintf(self->filters, sizeof self->filters, "%s", cb);
    else
        snprintf(self->filters, sizeof self->filters, "split[a][b];[a]%s[cb];[b]%s[cr];[cb][cr]blend=c2_opacity=0", cb,
                 cr);
    *work = &self->work;
    return HB_OK;
}
