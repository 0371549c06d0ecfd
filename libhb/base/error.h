/* Filling in an hb_error_t. Each returns the status it is given, so that a failure is one statement. */
#ifndef HB_BASE_ERROR_H
#define HB_BASE_ERROR_H

#include <handbrake/status.h>

#define HB_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

void hb_error_set(hb_error_t *error, const char *format, ...) HB_PRINTF(2, 3);

/* Puts "TEXT: " before the message. */
void hb_error_add_prefix(hb_error_t *error, const char *format, ...) HB_PRINTF(2, 3);

/* Macros, so that compilers and analysers see which status comes back. */
#define hb_fail(error, status, ...)         (hb_error_set(error, __VA_ARGS__), (status))
#define hb_fail_memory(error)               hb_fail(error, HB_ERR_FAILED, "out of memory")
#define hb_error_prefix(error, status, ...) (hb_error_add_prefix(error, __VA_ARGS__), (status))

/* Returns from a function that has nothing to release. */
#define HB_TRY(call)                                                                                                   \
    do {                                                                                                               \
        hb_status_t try_status = (call);                                                                               \
        if (try_status != HB_OK)                                                                                       \
            return try_status;                                                                                         \
    } while (0)

#endif
