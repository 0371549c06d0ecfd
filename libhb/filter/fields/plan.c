#include "libhb/filter/fields/plan.h"

#include "libhb/base/log.h"
#include "libhb/filter/fields/measure.h"

#include <math.h>

/* A deinterlacer that the job names. */
typedef struct request {
    bool named, enabled, selective, bobs, skips_spatial_check;
    const char *filter;
    int parity;
} request_t;

static request_t request_of(const hb_filters_t *filters)
{
    if (filters->decomb.on) {
        const int mode = filters->decomb.mode;
        const bool is_plain = (mode & (HB_DECOMB_YADIF | HB_DECOMB_CUBIC | HB_DECOMB_EEDI2)) == HB_DECOMB_YADIF;
        return (request_t){
            .named = true,
            .enabled = mode & ~HB_DECOMB_SELECTIVE,
            .selective = mode & HB_DECOMB_SELECTIVE,
            .bobs = mode & HB_DECOMB_BOB,
            .filter = is_plain ? "yadif" : "bwdif",
            .parity = filters->decomb.parity,
        };
    }
    const hb_yadif_settings_t *settings = filters->bwdif.on ? &filters->bwdif : &filters->yadif;
    if (!settings->on)
        return (request_t){ .filter = "bwdif", .parity = -1 };
    return (request_t){
        .named = true,
        .enabled = settings->mode & HB_YADIF_ENABLE,
        .selective = settings->mode & HB_YADIF_SELECTIVE,
        .bobs = settings->mode & HB_YADIF_BOB,
        .skips_spatial_check = !filters->bwdif.on && !(settings->mode & HB_YADIF_SPATIAL),
        .filter = filters->bwdif.on ? "bwdif" : "yadif",
        .parity = settings->parity,
    };
}

static bool deinterlaces(const hb_job_picture_t *picture, const request_t *request)
{
    return request->named ? request->enabled : picture->deinterlace;
}

/* After detelecine the flags mean nothing, so the default goes by combing too. */
static bool checks_combing(const hb_job_picture_t *picture, const request_t *request)
{
    const hb_filters_t *filters = &picture->filters;
    return deinterlaces(picture, request) &&
           (filters->comb_detect.on || request->selective || (filters->detelecine.on && !request->named));
}

bool hb_field_plan_needs_survey(const hb_job_picture_t *picture, const hb_title_video_t *source)
{
    const request_t request = request_of(&picture->filters);
    const bool lacks_order = request.enabled && request.parity < 0 && source->interlace == HB_PROGRESSIVE;
    return picture->filters.detelecine.on || checks_combing(picture, &request) || lacks_order;
}

static hb_interlace_t order_of_parity(int parity)
{
    return parity < 0 ? HB_PROGRESSIVE : parity == 0 ? HB_TOP_FIELD_FIRST : HB_BOTTOM_FIELD_FIRST;
}

static void log_plan(const hb_field_plan_t *plan, const hb_job_picture_t *picture, const hb_title_video_t *source)
{
    const hb_filters_t *filters = &picture->filters;
    if (plan->pulldown != HB_PULLDOWN_NONE)
        hb_log(HB_LOG_INFO, "Detelecine: undoing %s 3:2 pulldown", plan->matches_fields ? "hard" : "soft");
    else if (filters->detelecine.on)
        hb_log(HB_LOG_INFO, "Detelecine: the source shows no 3:2 pulldown, so every frame is kept");
    if (plan->matches_fields && filters->detelecine.strict_breaks >= 0)
        hb_log(HB_LOG_WARNING, "detelecine's strict-breaks has no effect: every frame's fields are matched afresh");

    if (filters->comb_detect.on && !plan->comb.on)
        hb_log(HB_LOG_WARNING, "comb-detect has no effect without a deinterlacer");
    if (!hb_deinterlacing_is_foreseen(plan, source)) {
        if (plan->comb.on)
            hb_log(source->interlace != HB_PROGRESSIVE ? HB_LOG_INFO : HB_LOG_VERBOSE,
                   "The source's samples show no combing, so its frames are left as they are");
        return;
    }
    hb_log_deinterlacing(plan, source->interlace);
    if (filters->decomb.on && (filters->decomb.mode & (HB_DECOMB_YADIF | HB_DECOMB_EEDI2)) != HB_DECOMB_YADIF)
        hb_log(HB_LOG_WARNING, "decomb has no EEDI2, and no blending or cubic interpolation alone: bwdif is used");
}

hb_field_plan_t hb_field_plan_for(const hb_job_picture_t *picture, const hb_title_video_t *source,
                                  hb_field_survey_t survey)
{
    const hb_filters_t *filters = &picture->filters;
    const request_t request = request_of(filters);
    const bool is_flagged = source->interlace != HB_PROGRESSIVE;
    const bool may_be_combed = survey.combing == HB_COMBING_UNKNOWN ? is_flagged : survey.combing == HB_COMBING_FOUND;
    hb_field_plan_t plan = {
        .matches_fields = filters->detelecine.on && may_be_combed && survey.pulldown != HB_PULLDOWN_SOFT,
        .pulldown = filters->detelecine.on ? survey.pulldown : HB_PULLDOWN_NONE,
        .filter = request.filter,
        .skips_spatial_check = request.skips_spatial_check,
        .forced_order = order_of_parity(request.parity),
        .assumed_order = survey.combing == HB_COMBING_FOUND ? survey.order : HB_TOP_FIELD_FIRST,
    };
    if (checks_combing(picture, &request)) {
        plan.comb = filters->comb_detect.on ? filters->comb_detect : hb_usual_comb_settings;
        /* Where flags were absent rather than found to lie, one that turns up later is worth a look. */
        plan.frames = may_be_combed ? HB_ALL_FRAMES : is_flagged ? HB_NO_FRAMES : HB_FLAGGED_FRAMES;
    } else if (deinterlaces(picture, &request)) {
        plan.frames = request.named ? HB_ALL_FRAMES : HB_FLAGGED_FRAMES;
    }
    plan.bobs = request.bobs && plan.frames == HB_ALL_FRAMES;
    plan.leaves_fields = !deinterlaces(picture, &request) && plan.pulldown == HB_PULLDOWN_NONE;
    log_plan(&plan, picture, source);
    return plan;
}

bool hb_deinterlacing_is_foreseen(const hb_field_plan_t *plan, const hb_title_video_t *source)
{
    return hb_frame_is_chosen(plan->frames, source->interlace);
}

void hb_log_deinterlacing(const hb_field_plan_t *plan, hb_interlace_t flagged)
{
    const char *first = hb_field_order(plan, flagged) == HB_TOP_FIELD_FIRST ? "top" : "bottom";
    if (plan->frames == HB_FLAGGED_FRAMES && !plan->comb.on)
        hb_log(HB_LOG_INFO,
               "Deinterlacing the frames flagged as interlaced (%s field first); --no-deinterlace keeps them", first);
    else
        hb_log(HB_LOG_INFO, "Deinterlacing %s with %s (%s field first)%s",
               plan->comb.on ? "the combed frames" : "every frame", plan->filter, first,
               plan->bobs ? ", at twice the frame rate" : "");
}

hb_interlace_t hb_field_order(const hb_field_plan_t *plan, hb_interlace_t flagged)
{
    if (plan->forced_order != HB_PROGRESSIVE)
        return plan->forced_order;
    return flagged != HB_PROGRESSIVE ? flagged : plan->assumed_order;
}

hb_frame_grid_t hb_source_grid(const hb_title_video_t *source)
{
    return (hb_frame_grid_t){ hb_in_subticks(source->first_pts, 1),
                              1 / (av_q2d(source->frame_rate) * av_q2d(source->track.time_base)) };
}

int64_t hb_grid_index(hb_frame_grid_t grid, int64_t pts)
{
    const double limit = 1e12;
    return llround(HB_CLAMP(((double)pts - (double)grid.first) / grid.period, -limit, limit));
}

int64_t hb_film_pts(hb_frame_grid_t source, int64_t number)
{
    return source.first * HB_FILM_FRAMES + llround((double)number * source.period * HB_PULLDOWN_FRAMES);
}
