/* A transport or program stream may start anywhere, so pictures that damage took from its opening are not missed. But
 * a recording's packets follow one another from the first whole one on, and damage seldom spares that order. */
#ifndef HB_CONTAINER_STREAM_HOLES_H
#define HB_CONTAINER_STREAM_HOLES_H

#include <libavformat/avformat.h>

#include <stdbool.h>

/* Whether the packets break off before the position `end`. `format` has the file open. False for other formats, and if
 * the file does not start with packets, as some recorders put a header of their own there. */
bool hb_stream_has_hole(const AVFormatContext *format, const char *path, int64_t end);

#endif
