#include "libhb/engine/subtitle/burner.h"

#include "libhb/base/shortage.h"
#include "libhb/engine/subtitle/loading.h"
#include "libhb/filter/bitmap_subtitle.h"
#include "libhb/filter/pad.h"
#include "libhb/filter/typesetter.h"

#include <libavutil/imgutils.h>

typedef struct burner {
    hb_work_t work;
    hb_subtitles_t *subtitles;
    hb_tally_t *tally;
    hb_region_t place;        /* Of the picture between the bars, which is all that is drawn on, */
    hb_video_format_t format; /* and its format. */
    hb_subtitle_view_t view;
    bool has_cues;
    hb_cue_sweep_t sweep;
    hb_overlay_t *overlay;
    hb_typesetter_t *typesetter; /* NULL until there is text to draw: finding fonts takes a while. */
    hb_pool_t *pool;
} burner_t;

static hb_status_t open_typesetter(burner_t *self, hb_error_t *error)
{
    const hb_subtitle_track_t *track = self->subtitles->burned;
    const hb_title_t *title = self->subtitles->context->title;
    const bool is_script = track->form == HB_CUE_PACKET;
    const hb_typesetter_params_t params = {
        .view = self->view,
        .ssa = is_script ? track->source.codec : NULL,
        .attachments = title->attachments,
        .attachment_count = title->attachment_count,
        .has_warned = &self->subtitles->has_warned_of_fonts,
    };
    return hb_typesetter_open(&params, &self->typesetter, error);
}

static hb_status_t show_cue(burner_t *self, const hb_cue_t *cue, const AVPacket *content, hb_error_t *error)
{
    if (self->subtitles->burned->form == HB_CUE_BITMAP)
        return hb_bitmap_subtitle_draw(content->data, content->size, &self->view, self->overlay, error);
    if (!self->typesetter)
        HB_TRY(open_typesetter(self, error));
    return hb_typesetter_add(self->typesetter, (const char *)content->data, cue->whole_start_ms, cue->whole_end_ms,
                             error);
}

static hb_status_t change_cues(burner_t *self, int64_t time_ms, hb_error_t *error)
{
    HB_TRY(hb_cue_sweep_to(&self->sweep, time_ms, error));
    hb_overlay_clear(self->overlay);
    if (self->typesetter)
        hb_typesetter_clear(self->typesetter);
    for (int i = 0; i < self->sweep.count; i++) {
        AVPacket *content;
        HB_TRY(hb_cues_read(self->sweep.cues, &self->sweep.showing[i], &content, error));
        hb_status_t status = show_cue(self, &self->sweep.showing[i], content, error);
        av_packet_free(&content);
        HB_TRY(status);
    }
    return HB_OK;
}

static hb_status_t emit_with_overlay(burner_t *self, const hb_buffer_t *input, hb_error_t *error)
{
    const hb_picture_t *from = &input->picture;
    hb_buffer_t *output;
    HB_TRY(hb_pool_get_picture(self->pool, &from->shape, &output, error));
    hb_buffer_copy_properties(output, input);
    for (int plane = 0; plane < hb_plane_count(from->shape.format); plane++)
        av_image_copy_plane(output->picture.data[plane], (int)output->picture.stride[plane], from->data[plane],
                            (int)from->stride[plane], (int)hb_plane_row_bytes(&from->shape, plane),
                            hb_plane_height(&from->shape, plane));
    self->tally->cpu_copies++;
    const hb_region_t place = self->place;
    const hb_picture_t between_bars = hb_picture_crop(&output->picture, place.x, place.y, place.width, place.height);
    hb_overlay_blend(self->overlay, &between_bars);
    return hb_work_emit(&self->work, output, error);
}

static hb_status_t burn(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    burner_t *self = (burner_t *)work;
    if (!self->has_cues) {
        HB_TRY(hb_subtitles_load(self->subtitles, work, error));
        if (hb_work_is_stopped(work))
            return HB_OK;
        self->has_cues = true;
    }

    const int64_t time_ms = av_rescale_q(input->pts, self->view.output->time_base, (AVRational){ 1, 1000 });
    /* libass leaves out what it has no memory to draw. */
    const hb_memory_watch_t watch = hb_watch_memory();
    if (time_ms >= self->sweep.until_ms)
        HB_TRY(change_cues(self, time_ms, error));
    if (self->typesetter && self->sweep.count > 0)
        hb_typesetter_draw(self->typesetter, time_ms, self->overlay);
    HB_TRY(hb_memory_overrule(watch, HB_OK, error));
    return hb_overlay_is_clear(self->overlay) ? hb_work_emit(work, hb_buffer_ref(input), error)
                                              : emit_with_overlay(self, input, error);
}

static void close_burner(hb_work_t *work)
{
    burner_t *self = (burner_t *)work;
    hb_typesetter_close(&self->typesetter);
    hb_overlay_close(&self->overlay);
    hb_pool_close(&self->pool);
    av_free(self->sweep.showing);
}

hb_status_t hb_subtitle_burner_open(hb_subtitles_t *subtitles, hb_tally_t *tally, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "subtitle burner", .work = burn, .close = close_burner };

    burner_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    const hb_context_t *context = subtitles->context;
    self->subtitles = subtitles;
    self->tally = tally;
    self->place = hb_pad_place(&context->job->picture, context->video.interlace);
    self->format = context->video;
    self->format.width = self->place.width;
    self->format.height = self->place.height;
    self->view = (hb_subtitle_view_t){ &context->source, context->job->picture.crop, &self->format };
    self->sweep.cues = &subtitles->burned->cues;
    self->overlay = hb_overlay_create(&self->format);
    self->pool = hb_pool_create(NULL);
    return hb_work_opened(&self->work, self->overlay && self->pool ? HB_OK : hb_fail_memory(error), work);
}
