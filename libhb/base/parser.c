#include "libhb/base/parser.h"

#include "libhb/base/error.h"

hb_status_t hb_parser_open(hb_parser_t *self, const AVCodecParameters *codec, hb_error_t *error)
{
    self->context = av_parser_init((int)codec->codec_id);
    if (!self->context)
        return HB_OK;
    self->context->flags |= PARSER_FLAG_COMPLETE_FRAMES;
    self->settings = avcodec_alloc_context3(NULL);
    return self->settings && avcodec_parameters_to_context(self->settings, codec) >= 0 ? HB_OK : hb_fail_memory(error);
}

const AVCodecParserContext *hb_parser_read(const hb_parser_t *self, const AVPacket *packet)
{
    if (!self->context)
        return NULL;
    uint8_t *data;
    int size;
    av_parser_parse2(self->context, self->settings, &data, &size, packet->data, packet->size, AV_NOPTS_VALUE,
                     AV_NOPTS_VALUE, 0);
    return self->context;
}

void hb_parser_close(hb_parser_t *self)
{
    av_parser_close(self->context);
    self->context = NULL;
    avcodec_free_context(&self->settings);
}
