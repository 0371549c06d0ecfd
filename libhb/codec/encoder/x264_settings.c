#include "libhb/codec/encoder/x264_settings.h"

#include "libhb/base/log.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void describe_pictures(x264_param_t *param, const hb_video_format_t *format)
{
    param->i_width = format->width;
    param->i_height = format->height;
    param->i_csp = X264_CSP_I420;
    param->i_bitdepth = format->depth;
    param->b_interlaced = format->interlace != HB_PROGRESSIVE;
    param->b_tff = format->interlace != HB_BOTTOM_FIELD_FIRST;

    param->vui.i_sar_width = format->sar.num;
    param->vui.i_sar_height = format->sar.den;
    param->vui.i_colorprim = format->color.primaries;
    param->vui.i_transfer = format->color.transfer;
    param->vui.i_colmatrix = format->color.matrix;
    param->vui.b_fullrange = format->color.range == AVCOL_RANGE_JPEG;
    param->vui.i_chroma_loc = (int)format->color.chroma_location - 1;

    param->i_fps_num = format->frame_rate.num;
    param->i_fps_den = format->frame_rate.den;
    param->i_timebase_num = format->time_base.num;
    param->i_timebase_den = format->time_base.den;
    param->i_keyint_min = hb_min_keyint(format);
    param->i_keyint_max = hb_max_keyint(format);
}

/* In the units of the SEI messages. */
static void describe_grading(x264_param_t *param, const hb_hdr_t *hdr)
{
    const AVMasteringDisplayMetadata *display = &hdr->display;
    if (display->has_primaries && display->has_luminance) {
        int *const xy[4][2] = {
            { &param->mastering_display.i_red_x, &param->mastering_display.i_red_y },
            { &param->mastering_display.i_green_x, &param->mastering_display.i_green_y },
            { &param->mastering_display.i_blue_x, &param->mastering_display.i_blue_y },
            { &param->mastering_display.i_white_x, &param->mastering_display.i_white_y },
        };
        for (int i = 0; i < 4; i++) {
            for (int axis = 0; axis < 2; axis++)
                *xy[i][axis] = (int)lround(
                    av_q2d(i < 3 ? display->display_primaries[i][axis] : display->white_point[axis]) * 50000);
        }
        param->mastering_display.i_display_max = llround(av_q2d(display->max_luminance) * 10000);
        param->mastering_display.i_display_min = llround(av_q2d(display->min_luminance) * 10000);
        param->mastering_display.b_mastering_display =
            param->mastering_display.i_display_max > param->mastering_display.i_display_min;
    }
    param->content_light_level.b_cll = hdr->light.MaxCLL > 0;
    param->content_light_level.i_max_cll = (int)hdr->light.MaxCLL;
    param->content_light_level.i_max_fall = (int)hdr->light.MaxFALL;
}

static void set_rate_control(x264_param_t *param, const hb_job_video_t *video, const hb_video_format_t *format)
{
    /* The rate was judged by the opening frames: too little to stake a bit rate on. */
    param->b_vfr_input = !format->constant_rate || video->bitrate_kbps > 0;

    if (video->bitrate_kbps > 0) {
        param->rc.i_rc_method = X264_RC_ABR;
        param->rc.i_bitrate = video->bitrate_kbps;
    } else if (video->quality == 0) {
        /* At 10 bits a rate factor of 0 is not lossless. */
        param->rc.i_rc_method = X264_RC_CQP;
        param->rc.i_qp_constant = 0;
    } else {
        param->rc.i_rc_method = X264_RC_CRF;
        param->rc.f_rf_constant = (float)video->quality;
    }
}

static hb_status_t apply_options(x264_param_t *param, const char *options, hb_log_level_t notice, hb_error_t *error)
{
    char *copy = strdup(options), *rest = copy;
    if (!copy)
        return hb_fail_memory(error);

    hb_status_t status = HB_OK;
    for (char *value; status == HB_OK && (value = strsep(&rest, ":"));) {
        const char *name = strsep(&value, "=");
        int code = *name ? x264_param_parse(param, name, value) : 0;
        if (code == X264_PARAM_BAD_NAME)
            hb_log(notice, "x264 has no option '%s'; it is ignored", name);
        else if (code != 0)
            status = hb_fail(error, HB_ERR_INVALID, "x264's option '%s' cannot be '%s'", name, value ? value : "");
    }
    free(copy);
    return status;
}

/* Of the buffer and the bit rate, in quarters of Main profile's (H.264, table A-2). */
static int profile_rate_factor(const x264_param_t *param)
{
    if (param->rc.i_rc_method == X264_RC_CQP && param->rc.i_qp_constant == 0)
        return 16;
    if (param->i_bitdepth > 8)
        return 12;
    return param->analyse.b_transform_8x8 || param->i_cqm_preset != X264_CQM_FLAT ? 5 : 4;
}

/* x264 only writes a level into the stream; keeping to it is the caller's part. */
static hb_status_t apply_level(x264_param_t *param, const char *name, hb_log_level_t notice, hb_error_t *error)
{
    const x264_level_t *level = x264_levels;
    bool parsed = x264_param_parse(param, "level", name) == 0;
    while (level->level_idc && level->level_idc != param->i_level_idc)
        level++;
    if (!parsed || !level->level_idc)
        return hb_fail(error, HB_ERR_INVALID, "H.264 has no level '%s'", name);

    int macroblocks = HB_DIVIDE_UP(param->i_width, 16) * HB_DIVIDE_UP(param->i_height, 16);
    double frame_rate = (double)param->i_fps_num / param->i_fps_den;
    if (macroblocks > level->frame_size || macroblocks * frame_rate > level->mbps * 1.001)
        hb_log(notice, "%dx%d at %.4g frames a second is beyond level %s; some players may refuse the file",
               param->i_width, param->i_height, frame_rate, name);

    /* A B-pyramid holds four pictures, and B-frames need two. */
    int pictures = HB_CLAMP(level->dpb / macroblocks, 1, 16);
    param->i_frame_reference = HB_MIN(param->i_frame_reference, pictures);
    if (pictures < 4)
        param->i_bframe_pyramid = X264_B_PYRAMID_NONE;
    if (pictures < 2)
        param->i_bframe = 0;

    if (param->rc.i_rc_method != X264_RC_CQP) {
        int factor = profile_rate_factor(param);
        int max_rate = level->bitrate * factor / 4, buffer = level->cpb * factor / 4;
        if (param->rc.i_vbv_max_bitrate <= 0 || param->rc.i_vbv_max_bitrate > max_rate)
            param->rc.i_vbv_max_bitrate = max_rate;
        if (param->rc.i_vbv_buffer_size <= 0 || param->rc.i_vbv_buffer_size > buffer)
            param->rc.i_vbv_buffer_size = buffer;
    }
    return HB_OK;
}

/* A first pass runs at one quality, so that the segments' sizes say how to share the bits. Any quality would do, but
 * one near the second pass's tells it most. */
static float first_pass_quality(const x264_param_t *param)
{
    const double usual_quality = 23, usual_bits_per_pixel = 0.07, steps_per_doubling = 6;
    double pixel_rate = (double)param->i_width * param->i_height * param->i_fps_num / param->i_fps_den;
    double quality =
        usual_quality - steps_per_doubling * log2(param->rc.i_bitrate * 1000.0 / pixel_rate / usual_bits_per_pixel);
    return (float)round(HB_CLAMP(quality, 16, 36));
}

static void fit_to_part(x264_param_t *param, const hb_job_video_t *video, const hb_encoder_part_t *part)
{
    param->b_stitchable |= part->stitchable;
    if (part->level > 0)
        param->i_level_idc = part->level;
    if (part->vbv_fill > 0)
        param->rc.f_vbv_buffer_init = (float)part->vbv_fill;
    if (part->bitrate_kbps > 0)
        param->rc.i_bitrate = part->bitrate_kbps;

    if (part->pass == HB_PASS_FIRST) {
        param->rc.f_rf_constant = first_pass_quality(param);
        param->rc.i_rc_method = X264_RC_CRF;
        param->rc.b_stat_write = 1;
        param->rc.psz_stat_out = part->statistics;
        if (video->turbo)
            x264_param_apply_fastfirstpass(param);
    } else if (part->pass == HB_PASS_SECOND) {
        param->rc.b_stat_read = 1;
        param->rc.psz_stat_in = part->statistics;
    }
}

/* x264 would say so too, but on stderr. */
static bool forbids_lossless(const x264_param_t *param, const char *profile)
{
    const int offset = 6 * (param->i_bitdepth - 8);
    const bool is_lossless = (param->rc.i_rc_method == X264_RC_CQP && param->rc.i_qp_constant <= 0) ||
                             (param->rc.i_rc_method == X264_RC_CRF && param->rc.f_rf_constant + (float)offset < 1);
    return is_lossless && strcmp(profile, "high444") != 0;
}

hb_status_t hb_x264_settings(const hb_job_video_t *video, const hb_video_format_t *format,
                             const hb_encoder_part_t *part, hb_log_level_t notice, x264_param_t *param,
                             hb_error_t *error)
{
    if (x264_param_default_preset(param, video->preset, video->tune) < 0)
        return hb_fail(error, HB_ERR_INVALID, "x264 does not take preset '%s' with tune '%s'", video->preset,
                       video->tune ? video->tune : "none");
    describe_pictures(param, format);
    describe_grading(param, &format->hdr);
    set_rate_control(param, video, format);
    param->b_repeat_headers = video->inline_parameter_sets;
    param->i_threads = part->threads;
    /* Segments may be encoded on different kinds of processor, whose vector code rounds differently. */
    param->b_cpu_independent = part->stitchable;
    if (video->options)
        HB_TRY(apply_options(param, video->options, notice, error));

    /* The muxers take start codes, whatever the options say. */
    param->b_annexb = 1;
    if (video->profile && strcmp(video->profile, "baseline") == 0 && (param->b_interlaced || param->b_fake_interlaced))
        return hb_fail(error, HB_ERR_INVALID,
                       "the baseline profile cannot hold interlaced pictures; choose main, or deinterlace");
    if (video->profile &&
        (forbids_lossless(param, video->profile) || x264_param_apply_profile(param, video->profile) < 0))
        return hb_fail(error, HB_ERR_INVALID,
                       "profile '%s' does not allow these settings (lossless needs high444, "
                       "and 10 bits high10)",
                       video->profile);
    if (video->level)
        HB_TRY(apply_level(param, video->level, notice, error));
    fit_to_part(param, video, part);
    return HB_OK;
}

void hb_x264_favor_first_picture(x264_param_t *param, x264_zone_t *zone)
{
    if (param->rc.i_rc_method != X264_RC_CRF || param->rc.psz_zones || param->rc.f_ip_factor <= 0)
        return;
    *zone = (x264_zone_t){ .f_bitrate_factor = param->rc.f_ip_factor };
    param->rc.zones = zone;
    param->rc.i_zones = 1;
}

hb_encoder_traits_t hb_x264_traits(const x264_param_t *param)
{
    /* These count frames or model a buffer from the stream's start, or leave no IDR pictures to spare. */
    bool needs_whole_stream = param->rc.psz_zones || param->rc.b_stat_write || param->rc.b_stat_read ||
                              param->i_nal_hrd || param->rc.b_filler || param->b_intra_refresh || param->b_pulldown ||
                              param->i_frame_packing == 5 || param->psz_dump_yuv || param->i_keyint_max <= 2;
    bool has_vbv = param->rc.i_vbv_max_bitrate > 0 && param->rc.i_vbv_buffer_size > 0;
    return (hb_encoder_traits_t){
        .can_be_joined = !needs_whole_stream,
        .keyint = param->i_keyint_max,
        .min_keyint = param->i_keyint_min,
        .finds_scenes = param->i_scenecut_threshold > 0,
        .lookahead = param->rc.i_lookahead + param->i_bframe,
        .references = param->i_frame_reference,
        .width_in_x264s = 1,
        .states_bits = true,
        .level = param->i_level_idc,
        .vbv_kbps = has_vbv ? param->rc.i_vbv_max_bitrate : 0,
        .vbv_kbit = has_vbv ? param->rc.i_vbv_buffer_size : 0,
        .vbv_fill = param->rc.f_vbv_buffer_init,
    };
}
