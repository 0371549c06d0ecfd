/* How libhb reports failure. */
#ifndef HANDBRAKE_STATUS_H
#define HANDBRAKE_STATUS_H

#ifdef __cplusplus
#define HB_API extern "C" __attribute__((visibility("default")))
#else
#define HB_API __attribute__((visibility("default")))
#endif

/* The values are the command's exit codes. Later releases may add some: take anything but HB_OK for a failure. */
typedef enum hb_status {
    HB_OK = 0,
    HB_ERR_CANCELED = 1,   /* The caller asked to stop. */
    HB_ERR_INVALID = 2,    /* A setting or the source cannot be used. */
    HB_ERR_STARTUP = 3,    /* The destination, an encoder or a required device cannot be opened. */
    HB_ERR_FAILED = 4,     /* Something failed later, or memory ran out. */
    HB_ERR_INCOMPLETE = 5, /* The source is cut short or damaged. */
} hb_status_t;

/* Owned by the caller, and filled in when a function returns anything but HB_OK. Never pass NULL. */
typedef struct hb_error {
    char message[1024]; /* One line of printable UTF-8 that names the cause, without a final full stop. */
} hb_error_t;

#endif
