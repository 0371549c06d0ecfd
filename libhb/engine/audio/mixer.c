#include "libhb/engine/audio/mixer.h"

#include "libhb/base/error.h"
#include "libhb/base/limits.h"
#include "libhb/codec/audio_formats.h"

#include <libswresample/swresample.h>

#include <math.h>
#include <string.h>

/* [output channel][input channel]. libswresample works on all of it, however few channels there are. */
typedef double matrix_t[HB_MAX_CHANNELS][HB_MAX_CHANNELS];

static enum AVMatrixEncoding matrix_encoding(hb_downmix_t mixdown)
{
    return mixdown == HB_MIXDOWN_DPL1   ? AV_MATRIX_ENCODING_DOLBY
           : mixdown == HB_MIXDOWN_DPL2 ? AV_MATRIX_ENCODING_DPLII
                                        : AV_MATRIX_ENCODING_NONE;
}

static bool is_heard(matrix_t matrix, int outputs, int input)
{
    for (int output = 0; output < outputs; output++) {
        if (matrix[output][input] != 0)
            return true;
    }
    return false;
}

/* A channel that libswresample has no place for goes to the middle of the front, so that it is not lost. */
static void route_channels(const hb_mixer_t *self, const AVChannelLayout *from, const AVChannelLayout *to,
                           matrix_t matrix)
{
    bool routed = from->order != AV_CHANNEL_ORDER_UNSPEC &&
                  swr_build_matrix2(from, to, self->center_level, self->surround_level, 0, INT_MAX, 1, matrix[0],
                                    HB_MAX_CHANNELS, matrix_encoding(self->mixdown), NULL) >= 0;

    /* The first of an ambisonic recording's channels holds all of the sound. */
    int inputs = from->order == AV_CHANNEL_ORDER_AMBISONIC ? 1 : from->nb_channels;
    for (int input = 0; input < inputs; input++) {
        enum AVChannel channel = av_channel_layout_channel_from_index(from, input);
        if (routed && (channel <= AV_CHAN_SIDE_RIGHT || is_heard(matrix, to->nb_channels, input)))
            continue;
        for (int output = 0; output < HB_MIN(to->nb_channels, 2); output++)
            matrix[output][input] = routed ? M_SQRT1_2 : 1;
    }
}

/* Turns the mix down until it cannot clip, unless it is to be loud, and then applies the gain. */
static void set_level(const hb_mixer_t *self, matrix_t matrix, int inputs)
{
    const int outputs = self->layout.nb_channels;
    double peak = 1;
    for (int output = 0; output < outputs; output++) {
        double sum = 0;
        for (int input = 0; input < inputs; input++)
            sum += fabs(matrix[output][input]);
        peak = fmax(peak, sum);
    }
    const double factor = pow(10, self->gain_db / 20) / (self->loud ? 1 : peak);
    for (int output = 0; output < outputs; output++) {
        for (int input = 0; input < inputs; input++)
            matrix[output][input] *= factor;
    }
}

static int start_converter(hb_mixer_t *self, int rate)
{
    const int inputs = self->input_layout.nb_channels;
    if (inputs > HB_MAX_CHANNELS)
        return AVERROR(ERANGE);

    const AVChannelLayout from = hb_audio_layout_or_guess(&self->input_layout), stereo = AV_CHANNEL_LAYOUT_STEREO;
    const bool one_side = inputs > 1 && hb_mixdown_is_one_side(self->mixdown);
    matrix_t matrix = { 0 };
    route_channels(self, &from, one_side ? &stereo : &self->layout, matrix);
    if (one_side && self->mixdown == HB_MIXDOWN_RIGHT_ONLY)
        memcpy(matrix[0], matrix[1], sizeof matrix[0]);
    set_level(self, matrix, inputs);

    /* The matrix says it all, and libswresample refuses some layouts by name. */
    AVChannelLayout unnamed = { .order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = inputs };
    swr_free(&self->converter);
    int code = swr_alloc_set_opts2(&self->converter, &self->layout, AV_SAMPLE_FMT_FLTP, rate, &unnamed,
                                   self->input_format, rate, 0, NULL);
    if (code >= 0)
        code = swr_set_matrix(self->converter, matrix[0], HB_MAX_CHANNELS);
    return code < 0 ? code : swr_init(self->converter);
}

static int prepare_converter(hb_mixer_t *self, const AVFrame *frame)
{
    double center = M_SQRT1_2, surround = M_SQRT1_2;
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_DOWNMIX_INFO);
    if (side && self->layout.nb_channels <= 2) {
        const AVDownmixInfo *stated = (const AVDownmixInfo *)side->data;
        bool matrixed = matrix_encoding(self->mixdown) != AV_MATRIX_ENCODING_NONE;
        center = matrixed ? stated->center_mix_level_ltrt : stated->center_mix_level;
        surround = matrixed ? stated->surround_mix_level_ltrt : stated->surround_mix_level;
    }
    if (self->converter && frame->format == self->input_format && center == self->center_level &&
        surround == self->surround_level && av_channel_layout_compare(&frame->ch_layout, &self->input_layout) == 0)
        return 0;

    self->input_format = frame->format;
    self->center_level = center;
    self->surround_level = surround;
    int code = av_channel_layout_copy(&self->input_layout, &frame->ch_layout);
    return code < 0 ? code : start_converter(self, frame->sample_rate);
}

/* Encoders refuse what is not a number, and gain may overshoot. */
static void limit_samples(AVFrame *frame, float limit)
{
    for (int channel = 0; channel < frame->ch_layout.nb_channels; channel++) {
        float *samples = (float *)frame->extended_data[channel];
        for (int i = 0; i < frame->nb_samples; i++)
            samples[i] = isnan(samples[i]) ? 0 : HB_CLAMP(samples[i], -limit, limit);
    }
}

hb_status_t hb_mixer_mix(hb_mixer_t *self, const AVFrame *input, AVFrame **output, hb_error_t *error)
{
    const hb_audio_format_t format = { AV_SAMPLE_FMT_FLTP, input->sample_rate, self->layout };
    *output = hb_audio_frame_create(&format, input->nb_samples);
    if (!*output)
        return hb_fail_memory(error);

    void *planes = input->extended_data;
    int code = prepare_converter(self, input);
    if (code >= 0)
        code = swr_convert(self->converter, (*output)->extended_data, input->nb_samples, planes, input->nb_samples);
    if (code < 0) {
        av_frame_free(output);
        return hb_fail(error, HB_ERR_FAILED, "cannot mix sound of %d channels: %s", input->ch_layout.nb_channels,
                       av_err2str(code));
    }
    /* Loud lossy sound decodes to a little over full scale, and is better left so. */
    limit_samples(*output, self->gain_db > 0 ? 1 : 2);
    return HB_OK;
}

void hb_mixer_close(hb_mixer_t *self)
{
    swr_free(&self->converter);
    av_channel_layout_uninit(&self->input_layout);
}
