#include "libhb/engine/range.h"

#include "libhb/base/error.h"
#include "libhb/engine/video/frame_list.h"
#include "libhb/job/range_rules.h"

#include <inttypes.h>

static hb_time_range_t range_of_chapters(hb_count_range_t chapters, const hb_title_t *title)
{
    bool from_start = chapters.first <= 1, to_end = chapters.last == 0 || chapters.last >= title->chapter_count;
    return (hb_time_range_t){
        .start_us = from_start ? 0 : title->chapters[chapters.first - 1].start_us,
        .end_us = to_end ? HB_TIME_END : title->chapters[chapters.last].start_us,
    };
}

/* Moves *next, the number of the list's next frame, on past frame `number`. HB_TIME_END if there is no such frame. */
static hb_status_t find_frame(hb_frame_list_t *list, int64_t *next, int64_t number, int64_t *time_us, hb_error_t *error)
{
    hb_listed_frame_t frame = { 0 };
    for (; *next <= number && frame.time_us != HB_TIME_END; ++*next)
        HB_TRY(hb_frame_list_next(list, &frame, error));
    *time_us = frame.time_us;
    return HB_OK;
}

static hb_status_t range_of_frames(hb_count_range_t frames, const hb_title_t *title, hb_interrupt_t *interrupt,
                                   hb_time_range_t *range, hb_error_t *error)
{
    hb_frame_list_t *list;
    HB_TRY(hb_frame_list_open(title, 0, hb_interrupt_callback(interrupt), &list, error));
    int64_t next = 1;
    hb_status_t status = HB_OK;
    if (frames.first > 1)
        status = find_frame(list, &next, frames.first, &range->start_us, error);
    if (status == HB_OK && range->start_us == HB_TIME_END)
        status = hb_fail(error, HB_ERR_INVALID,
                         "Source.Range.Start: frame %" PRId64 " is past the end of the %s, which has %" PRId64,
                         frames.first, hb_title_noun(title), next - 2);
    if (status == HB_OK && frames.last > 0)
        status = find_frame(list, &next, frames.last + 1, &range->end_us, error);
    hb_frame_list_close(&list);
    return hb_interrupt_overrule(interrupt, status, error);
}

hb_status_t hb_resolve_range(const hb_job_t *job, const hb_title_t *title, hb_interrupt_t *interrupt,
                             hb_time_range_t *range, hb_error_t *error)
{
    if (job->preview.count) {
        HB_TRY(hb_preview_start(job->preview, title, &range->start_us, error));
        range->end_us = job->preview.length_us ? range->start_us + job->preview.length_us : HB_TIME_END;
        return HB_OK;
    }
    *range = job->chapters.first || job->chapters.last ? range_of_chapters(job->chapters, title) : job->range;
    return job->frames.first || job->frames.last ? range_of_frames(job->frames, title, interrupt, range, error) : HB_OK;
}
