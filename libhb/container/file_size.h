/* Tells a file that was cut short from a whole one, by what it says of its own size. */
#ifndef HB_CONTAINER_FILE_SIZE_H
#define HB_CONTAINER_FILE_SIZE_H

#include <libavformat/avformat.h>

#include <stdbool.h>

/* Whether the index or the sizes in `path` point past its end. `format` has it open, or is NULL if it could not. */
bool hb_file_is_cut_short(const AVFormatContext *format, const char *path);

#endif
