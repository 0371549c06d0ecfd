/* Sizes of files, as people write them. */
#ifndef HB_BASE_BYTE_SIZE_H
#define HB_BASE_BYTE_SIZE_H

#include <handbrake/status.h>

#include <stdint.h>

#define HB_MAX_BYTE_SIZE INT64_C(1000000000000000)

/* Reads "25MB", "1,5 gib" and the like, in any locale, rounding down to a byte. HB_ERR_INVALID says what is wrong. */
hb_status_t hb_byte_size_parse(const char *text, int64_t *bytes, hb_error_t *error);

typedef struct hb_byte_size_text {
    char text[32];
} hb_byte_size_text_t;

/* "24.6 MB": rounded up to three figures, so that what it names is always enough. */
hb_byte_size_text_t hb_byte_size_text(int64_t bytes);

#endif
