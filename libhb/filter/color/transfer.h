/* Transfer functions. Light is what a display gives, in units of diffuse white. */
#ifndef HB_FILTER_COLOR_TRANSFER_H
#define HB_FILTER_COLOR_TRANSFER_H

#include "libhb/buffer/color.h"

/* In cd/m2: diffuse white in an HDR picture (BT.2408), the top of PQ, and the display that HLG is rendered for. */
#define HB_WHITE_NITS 203.0
#define HB_PQ_NITS    10000.0
#define HB_HLG_NITS   1000.0

#define HB_HLG_SYSTEM_GAMMA 1.2

/* The scene's light at diffuse white, which is a signal of 75% (BT.2408). */
#define HB_HLG_WHITE 0.265

/* One name for all the transfers that a display shows alike: an `exact` display, or a usual one, which has one curve
 * for every gamma. */
enum AVColorTransferCharacteristic hb_transfer_family(enum AVColorTransferCharacteristic transfer, bool exact);

/* For a signal of 0 to 1, and back. For HLG these use the scene's light, from 0 to 1. */
double hb_transfer_to_light(enum AVColorTransferCharacteristic transfer, double signal);
double hb_transfer_to_signal(enum AVColorTransferCharacteristic transfer, double light);

#endif
