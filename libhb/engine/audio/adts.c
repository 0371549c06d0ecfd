#include "libhb/engine/audio/adts.h"

#include "libhb/base/error.h"
#include "libhb/buffer/bytes.h"
#include "libhb/container/demuxer.h"

#include <libavcodec/adts_parser.h>
#include <libavutil/intreadwrite.h>

/* About a second. */
#define MAX_STRAYS 50

#define NO_HEADER (-1)

static int header_settings(const AVPacket *packet)
{
    uint32_t samples;
    uint8_t frames;
    if (packet->size <= AV_AAC_ADTS_HEADER_SIZE || av_adts_header_parse(packet->data, &samples, &frames) < 0)
        return NO_HEADER;
    return AV_RB16(packet->data + 2) & 0xfdc0;
}

static bool filter_packet(hb_adts_t *self, AVPacket *packet)
{
    if (av_bsf_send_packet(self->filter, packet) >= 0 && av_bsf_receive_packet(self->filter, packet) >= 0)
        return true;
    av_bsf_flush(self->filter);
    return false;
}

static hb_status_t adopt_settings(hb_adts_t *self, AVPacket *packet, AVCodecParameters *codec, hb_error_t *error)
{
    if (av_bsf_alloc(av_bsf_get_by_name("aac_adtstoasc"), &self->filter) < 0 ||
        avcodec_parameters_copy(self->filter->par_in, codec) < 0 || av_bsf_init(self->filter) < 0)
        return hb_fail_memory(error);

    size_t size = 0;
    const uint8_t *config =
        filter_packet(self, packet) ? av_packet_get_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, &size) : NULL;
    if (!config)
        return hb_fail(error, HB_ERR_INVALID, "its AAC is packed in a way that cannot be copied; encode it instead");

    return hb_set_extradata(codec, config, size, error);
}

static hb_status_t read_first_header(hb_adts_t *self, hb_demuxer_t *demuxer, AVCodecParameters *codec,
                                     hb_error_t *error)
{
    self->settings = NO_HEADER;
    for (int i = 0; i < MAX_STRAYS && self->settings == NO_HEADER; i++) {
        AVPacket *packet;
        HB_TRY(hb_demuxer_read(demuxer, &packet, error));
        if (!packet)
            break;
        self->settings = header_settings(packet);
        hb_status_t status = self->settings == NO_HEADER ? HB_OK : adopt_settings(self, packet, codec, error);
        av_packet_free(&packet);
        HB_TRY(status);
    }
    return HB_OK;
}

hb_status_t hb_adts_open(hb_adts_t *self, const hb_audio_source_t *source, AVCodecParameters *codec, hb_error_t *error)
{
    if (codec->codec_id != AV_CODEC_ID_AAC || codec->extradata_size > 0)
        return HB_OK;

    const hb_demuxer_params_t params = { .path = source->title->path, .stream_index = source->track->stream_index };
    hb_demuxer_t *demuxer = NULL;
    HB_TRY(hb_demuxer_open(&params, &demuxer, error));
    hb_status_t status = read_first_header(self, demuxer, codec, error);
    hb_demuxer_close(&demuxer);
    return status;
}

hb_status_t hb_adts_unwrap(hb_adts_t *self, AVPacket *packet, bool *usable, hb_error_t *error)
{
    *usable = !self->filter;
    if (!self->filter)
        return HB_OK;

    const int settings = header_settings(packet);
    if (settings == self->settings) {
        self->strays = 0;
        *usable = filter_packet(self, packet);
    } else if (settings != NO_HEADER && ++self->strays > MAX_STRAYS) {
        return hb_fail(error, HB_ERR_FAILED,
                       "its AAC changes channels or rate along the way, so it cannot be copied; encode it instead");
    }
    return HB_OK;
}

void hb_adts_close(hb_adts_t *self)
{
    av_bsf_free(&self->filter);
}
