#include "libhb/filter/color/dolby_vision.h"

#include "libhb/base/error.h"

#include <libavutil/dovi_meta.h>

static hb_status_t refuse(hb_error_t *error)
{
    return hb_fail(error, HB_ERR_INVALID,
                   "the source is Dolby Vision profile 5, which has no HDR10, HLG or SDR picture in it and would come "
                   "out purple and green; use an HDR10 or profile 8 copy");
}

hb_status_t hb_dolby_vision_check_track(const hb_title_video_t *video, hb_error_t *error)
{
    const uint32_t tag = video->track.codec->codec_tag;
    const bool dolby_only = tag == MKTAG('d', 'v', 'h', '1') || tag == MKTAG('d', 'v', 'h', 'e');
    return dolby_only && video->color_guessed && !hb_colorimetry_is_hdr(video->color) ? refuse(error) : HB_OK;
}

hb_status_t hb_dolby_vision_check_frame(const AVFrame *frame, hb_error_t *error)
{
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_DOVI_METADATA);
    if (!side)
        return HB_OK;
    const AVDOVIRpuDataHeader *header = av_dovi_get_header((const AVDOVIMetadata *)side->data);
    return header->vdr_rpu_profile == 0 && header->bl_video_full_range_flag ? refuse(error) : HB_OK;
}
