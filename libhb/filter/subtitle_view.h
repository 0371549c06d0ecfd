/* Where the source's picture lies on the output's, for placing subtitles that were made for the source. */
#ifndef HB_FILTER_SUBTITLE_VIEW_H
#define HB_FILTER_SUBTITLE_VIEW_H

#include "libhb/job/title.h"

typedef struct hb_subtitle_view {
    const hb_title_video_t *source;
    hb_crop_t crop;
    const hb_video_format_t *output;
} hb_subtitle_view_t;

/* Output samples to one of the source's. */
static inline double hb_subtitle_scale_x(const hb_subtitle_view_t *view)
{
    return (double)view->output->width / (view->source->width - view->crop.left - view->crop.right);
}

static inline double hb_subtitle_scale_y(const hb_subtitle_view_t *view)
{
    return (double)view->output->height / (view->source->height - view->crop.top - view->crop.bottom);
}

#endif
