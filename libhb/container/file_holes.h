/* Finds stretches of a file that cannot be parsed, which libavformat skips without a word. */
#ifndef HB_CONTAINER_FILE_HOLES_H
#define HB_CONTAINER_FILE_HOLES_H

#include <stdbool.h>

/* Knows Matroska, MP4, AVI, FLV and ASF. Junk after the end is no hole. */
bool hb_file_has_hole(const char *path);

#endif
