/* Finds stretches of a file that cannot be parsed, which libavformat skips without a word. */
#ifndef HB_CONTAINER_FILE_HOLES_H
#define HB_CONTAINER_FILE_HOLES_H

#include "libhb/base/interrupt.h"

#include <stdbool.h>

/* Knows Matroska, MP4, AVI, FLV and ASF. Junk after the end is no hole. It may read all of the file; once `interrupt`
 * has fired, the answer means nothing. */
bool hb_file_has_hole(const char *path, hb_interrupt_t *interrupt);

#endif
