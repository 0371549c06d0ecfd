/* Lets libavformat write to a destination, which has a descriptor but perhaps no name. */
#ifndef HB_CONTAINER_OUTPUT_IO_H
#define HB_CONTAINER_OUTPUT_IO_H

#include "libhb/base/destination.h"

#include <libavformat/avformat.h>

/* Sets format->pb, and uses format->opaque. Returns an AVERROR code. */
int hb_output_io_attach(AVFormatContext *format, hb_destination_t *destination);

/* Frees format->pb without writing to it. */
void hb_output_io_detach(AVFormatContext *format);

#endif
