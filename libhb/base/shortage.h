/* Tells a failure for want of memory, threads, descriptors or file size from the fault of an input. */
#ifndef HB_BASE_SHORTAGE_H
#define HB_BASE_SHORTAGE_H

#include <handbrake/status.h>

#include <stdbool.h>

/* When an allocation fails, FFmpeg and Jansson often go on without a tag, a packet or a letter, or call the input
 * damaged. A watch sees what they leave in errno, on its own thread. Watches may nest. Keep a GPU's calls out of them:
 * their want of memory is no reason to fail. */
typedef struct hb_memory_watch {
    unsigned failures;
} hb_memory_watch_t;

hb_memory_watch_t hb_watch_memory(void);
bool hb_memory_ran_out(hb_memory_watch_t watch);

/* Since the last call of any of these on this thread. For a callback on a library's own thread. */
bool hb_memory_just_ran_out(void);

/* `status`, unless memory has run out. */
hb_status_t hb_memory_overrule(hb_memory_watch_t watch, hb_status_t status, hb_error_t *error);

/* If the message ends with such a cause, adds the limits that are in force, and gives `instead` for HB_ERR_INVALID
 * where the input cannot be at fault. It goes by the message, since that is all that most libraries pass on. */
hb_status_t hb_explain_shortage(hb_status_t status, hb_status_t instead, hb_error_t *error);

#endif
