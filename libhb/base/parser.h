/* Reads the headers of packets that are already whole, without decoding them. */
#ifndef HB_BASE_PARSER_H
#define HB_BASE_PARSER_H

#include <handbrake/status.h>

#include <libavcodec/avcodec.h>

typedef struct hb_parser {
    AVCodecParserContext *context; /* NULL if the codec has no parser. */
    AVCodecContext *settings;
} hb_parser_t;

/* `self` starts as zeros; close it whatever the outcome. */
hb_status_t hb_parser_open(hb_parser_t *self, const AVCodecParameters *codec, hb_error_t *error);

/* Returns what was found, which lasts until the next call; NULL if there is no parser. */
const AVCodecParserContext *hb_parser_read(const hb_parser_t *self, const AVPacket *packet);

void hb_parser_close(hb_parser_t *self);

#endif
