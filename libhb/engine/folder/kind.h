/* Tells the videos of a folder from its other files. */
#ifndef HB_ENGINE_FOLDER_KIND_H
#define HB_ENGINE_FOLDER_KIND_H

#include "libhb/base/interrupt.h"

/* By its extension, or else by its contents. A video that is broken or cannot be read counts. */
bool hb_is_meant_as_video(const char *path, hb_interrupt_t *interrupt);

/* Whether it is a sound recording that is whole, in a container that could have held video. */
bool hb_is_sound_alone(const char *path, hb_interrupt_t *interrupt);

#endif
