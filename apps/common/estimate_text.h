/* An estimate's ranges for people, such as "120 to 150 MB" and "4 to 6 min". The ends are rounded outwards. */
#ifndef COMMON_ESTIMATE_TEXT_H
#define COMMON_ESTIMATE_TEXT_H

#include <handbrake/estimate.h>

typedef struct estimate_text {
    char text[80];
} estimate_text_t;

estimate_text_t estimate_size_text(hb_estimate_range_t bytes);
estimate_text_t estimate_time_text(hb_estimate_range_t seconds);

#endif
