/* The process's one turn at an encoder that must run alone: see hb_video_family_t. Any thread may call these. */
#ifndef HB_ENGINE_TURN_H
#define HB_ENGINE_TURN_H

#include "libhb/base/interrupt.h"

/* Waits until no other job has it. HB_ERR_CANCELED if the interrupt fires first. */
hb_status_t hb_turn_take(hb_interrupt_t *interrupt, hb_error_t *error);
void hb_turn_give_up(void);

#endif
