/* Tells whether one file could have been made from another, as by another program. */
#ifndef HB_ENGINE_FOLDER_LIKENESS_H
#define HB_ENGINE_FOLDER_LIKENESS_H

#include "libhb/base/interrupt.h"

/* Whether both are whole videos of one length, whose pictures look alike but for their size and their black bars. */
bool hb_videos_are_alike(const char *first, const char *second, hb_interrupt_t *interrupt);

#endif
