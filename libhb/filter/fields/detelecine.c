#include "libhb/filter/fields/detelecine.h"

#include "libhb/filter/fields/measure.h"
#include "libhb/filter/fields/window.h"
#include "libhb/filter/graph.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

#include <limits.h>

/* Another frame's field is taken if that leaves less than this share of the zigzag. In video, chance gets under the
 * first. */
#define BETTER_IN_FILM  0.9
#define BETTER_IN_VIDEO 0.5

/* Values of hb_field_change(): what compression often makes of a repeat, and the most that it does. */
#define STILL        (4 * 16)
#define NEARLY_STILL (16 * 16)

/* The units of the settings' margins. */
#define SKIP_COLUMNS 8
#define SKIP_ROWS    2

typedef struct matched {
    hb_buffer_t *buffer;
    int64_t index; /* On the source's grid. */
    int change;    /* Since the frame before. */
    bool rewoven;  /* And clearly the better for it. */
} matched_t;

typedef struct detelecine {
    hb_work_t work;
    const hb_detelecine_settings_t *settings;
    const hb_field_plan_t *plan;
    hb_frame_grid_t grid;
    hb_window_t window;

    matched_t cycle[HB_PULLDOWN_FRAMES];
    int count;
    int64_t last_index;
} detelecine_t;

/* A copy of `kept` with the rows that are not of `field` from `other`. NULL if memory ran out. */
static hb_buffer_t *weave(const hb_buffer_t *kept, const hb_buffer_t *other, int field)
{
    AVFrame *frame = hb_frame_copy(hb_buffer_frame(kept));
    if (!frame)
        return NULL;
    const AVFrame *from = hb_buffer_frame(other);
    const int chroma_shift = av_pix_fmt_desc_get(frame->format)->log2_chroma_h, first = !field;
    for (int plane = 0; plane < av_pix_fmt_count_planes(frame->format); plane++) {
        const int height = AV_CEIL_RSHIFT(frame->height, plane == 1 || plane == 2 ? chroma_shift : 0);
        av_image_copy_plane(frame->data[plane] + (ptrdiff_t)first * frame->linesize[plane], 2 * frame->linesize[plane],
                            from->data[plane] + (ptrdiff_t)first * from->linesize[plane], 2 * from->linesize[plane],
                            av_image_get_linesize(frame->format, frame->width, plane), (height - first + 1) / 2);
    }
    return hb_filtered_picture(frame, kept);
}

/* NULL unless a neighbour leaves less than *best of the zigzag, which it then lowers. */
static const hb_buffer_t *best_partner(const hb_window_t *window, int field, double *best)
{
    const hb_window_frame_t *const neighbours[] = { &window->before, &window->after };
    const hb_buffer_t *partner = NULL;
    for (size_t i = 0; i < HB_COUNT(neighbours); i++) {
        const hb_field_comparison_t zigzag = hb_compare_fields(&window->current.plane, &neighbours[i]->plane);
        if ((double)zigzag.crossed[field] < *best * (double)zigzag.own) {
            *best = (double)zigzag.crossed[field] / (double)zigzag.own;
            partner = neighbours[i]->buffer;
        }
    }
    return partner;
}

/* Pulldown leaves two of five frames to be woven anew. Video, which is kept whole, needs none or all. */
static bool cycle_is_film(const detelecine_t *self, int least_change)
{
    int rewoven = 0;
    for (int i = 0; i < self->count; i++)
        rewoven += self->cycle[i].rewoven;
    return self->count < HB_PULLDOWN_FRAMES || least_change < NEARLY_STILL || (rewoven >= 1 && rewoven <= 3);
}

static int64_t cycle_of(int64_t index)
{
    return av_rescale_rnd(index, 1, HB_PULLDOWN_FRAMES, AV_ROUND_DOWN);
}

static hb_status_t emit_cycle(detelecine_t *self, bool is_last, hb_error_t *error)
{
    if (self->count == 0)
        return HB_OK;
    int repeat = 0;
    bool lacks_history = false, has_shared_times = false;
    for (int i = 0; i < self->count; i++) {
        if (self->cycle[i].change < self->cycle[repeat].change)
            repeat = i;
        lacks_history |= self->cycle[i].buffer->lacks_history;
        has_shared_times |= i > 0 && self->cycle[i].index <= self->cycle[i - 1].index;
    }
    const int least_change = self->cycle[repeat].change;
    const bool is_film = !has_shared_times && cycle_is_film(self, least_change);
    const bool drops = is_film && (self->count == HB_PULLDOWN_FRAMES || (is_last && least_change < STILL));

    const int64_t cycle = cycle_of(self->cycle[0].index), place = self->cycle[0].index - cycle * HB_PULLDOWN_FRAMES;
    int64_t number = cycle * HB_FILM_FRAMES + HB_MIN(place, HB_FILM_FRAMES - (self->count - drops));
    for (int i = 0; i < self->count; i++) {
        hb_buffer_t *frame = self->cycle[i].buffer;
        self->cycle[i].buffer = NULL;
        if (drops && i == repeat) {
            hb_buffer_close(&frame);
            continue;
        }
        frame->lacks_history = lacks_history;
        frame->pts = is_film ? hb_film_pts(self->grid, number++) : hb_in_subticks(frame->pts, HB_FILM_FRAMES);
        frame->duration = hb_in_subticks(frame->duration, is_film ? HB_PULLDOWN_FRAMES : HB_FILM_FRAMES);
        HB_TRY(hb_work_emit(&self->work, frame, error));
    }
    self->count = 0;
    return HB_OK;
}

static int change_of(const hb_window_t *window, int field, bool rewoven)
{
    if (window->before.buffer)
        return hb_field_change(&window->current.plane, &window->before.plane, field);
    /* An opening frame whose field has lost its partner is the one to do without. */
    const bool is_orphan = !rewoven && hb_is_combed(&window->before.plane, &window->current.plane, &window->after.plane,
                                                    &hb_usual_comb_settings);
    return is_orphan ? 0 : INT_MAX;
}

static hb_status_t match_current(detelecine_t *self, hb_error_t *error)
{
    const hb_window_t *window = &self->window;
    hb_buffer_t *current = window->current.buffer;
    const int64_t index =
        current->pts == AV_NOPTS_VALUE ? self->last_index + 1 : hb_grid_index(self->grid, current->pts);
    if (self->count == HB_PULLDOWN_FRAMES || cycle_of(index) != cycle_of(self->last_index))
        HB_TRY(emit_cycle(self, false, error));
    self->last_index = index;

    const hb_interlace_t order = hb_field_order(self->plan, hb_interlace_of_frame(hb_buffer_frame(current)));
    const int field = self->settings->parity >= 0 ? self->settings->parity : order == HB_BOTTOM_FIELD_FIRST;
    const bool has_pulldown = self->plan->pulldown == HB_PULLDOWN_HARD;
    double share = has_pulldown ? BETTER_IN_FILM : BETTER_IN_VIDEO;
    const hb_buffer_t *partner = best_partner(window, field, &share);
    hb_buffer_t *output = partner ? weave(current, partner, field) : hb_buffer_view(current);
    if (!output)
        return hb_fail_memory(error);
    output->lacks_history = hb_window_lacks_history(window);
    if (!has_pulldown)
        return hb_work_emit(&self->work, output, error);
    self->cycle[self->count++] =
        (matched_t){ output, index, change_of(window, field, partner), share < BETTER_IN_VIDEO };
    return HB_OK;
}

static hb_status_t shift(detelecine_t *self, hb_buffer_t *next, hb_error_t *error)
{
    const hb_detelecine_settings_t *settings = self->settings;
    const hb_crop_t margins = { settings->skip_top * SKIP_ROWS, settings->skip_bottom * SKIP_ROWS,
                                settings->skip_left * SKIP_COLUMNS, settings->skip_right * SKIP_COLUMNS };
    hb_window_shift(&self->window, next);
    if (next)
        HB_TRY(hb_plane_read(&self->window.after.plane, hb_buffer_frame(next), settings->plane, margins, error));
    return self->window.current.buffer ? match_current(self, error) : HB_OK;
}

static hb_status_t filter(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    detelecine_t *self = (detelecine_t *)work;
    if (self->window.after.buffer && !hb_pictures_are_alike(self->window.after.buffer, input))
        HB_TRY(shift(self, NULL, error));
    return shift(self, input, error);
}

static hb_status_t flush(hb_work_t *work, hb_error_t *error)
{
    detelecine_t *self = (detelecine_t *)work;
    HB_TRY(shift(self, NULL, error));
    return emit_cycle(self, true, error);
}

static void close_detelecine(hb_work_t *work)
{
    detelecine_t *self = (detelecine_t *)work;
    hb_window_clear(&self->window);
    for (int i = 0; i < self->count; i++)
        hb_buffer_close(&self->cycle[i].buffer);
}

hb_status_t hb_detelecine_open(const hb_detelecine_settings_t *settings, const hb_field_plan_t *plan,
                               hb_frame_grid_t grid, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "detelecine", .work = filter, .flush = flush, .close = close_detelecine
    };

    detelecine_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->settings = settings;
    self->plan = plan;
    self->grid = grid;
    self->last_index = -1;
    *work = &self->work;
    return HB_OK;
}
