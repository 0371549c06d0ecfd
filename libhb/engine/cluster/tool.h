/* A scheduler's programs: each gets a list of words, which no shell reads, and what it prints is kept. */
#ifndef HB_ENGINE_CLUSTER_TOOL_H
#define HB_ENGINE_CLUSTER_TOOL_H

#include "libhb/base/error.h"
#include "libhb/base/interrupt.h"
#include "libhb/base/process.h"
#include "libhb/job/fields.h"

/* Starts as zeros. Running out of memory shows when it is started. */
typedef struct hb_tool {
    hb_names_t words;
    bool is_incomplete;
    hb_child_t child;
    int fds[HB_CHILD_FDS];
} hb_tool_t;

void hb_tool_add(hb_tool_t *self, const char *format, ...) HB_PRINTF(2, 3);

/* Up to `count` words, or a NULL one. */
void hb_tool_add_all(hb_tool_t *self, const char *const *words, int count);
#define hb_tool_add_words(self, ...) hb_tool_add_all(self, (const char *const[]){ __VA_ARGS__, NULL }, INT_MAX)

/* HB_ERR_STARTUP if it cannot be. */
hb_status_t hb_tool_start(hb_tool_t *self, hb_error_t *error);

/* Runs it to its end and closes it. Sets *output, to free(), only on success.
 * HB_ERR_STARTUP, in its own words, if it fails or hangs. */
hb_status_t hb_tool_ask(hb_tool_t *self, hb_interrupt_t *interrupt, char **output, hb_error_t *error);

/* Of one that has ended: the last that it wrote to stderr, or else how it ended. */
void hb_tool_explain(const hb_tool_t *self, hb_error_t *error);

/* Kills it if need be, and leaves zeros. */
void hb_tool_close(hb_tool_t *self);

/* The last `most` bytes of a file, with a zero after them, to free(); NULL if it cannot be read. */
char *hb_read_tail(int fd, size_t most);

#endif
