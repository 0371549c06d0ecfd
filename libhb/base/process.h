/* Other programs, as children. Thread-safe, and needs nothing of the host program's signals or descriptors. */
#ifndef HB_BASE_PROCESS_H
#define HB_BASE_PROCESS_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* The standard streams, and one more. */
#define HB_CHILD_FDS 4

/* Zeros are a child that never started, and so has ended. */
typedef struct hb_child {
    pid_t pid;
    bool is_running;
    int status;          /* As from waitpid(). */
    bool is_status_lost; /* It stays 0: the host program ignores SIGCHLD, or reaps every child itself. */
} hb_child_t;

/* Finds one of Downshift's own programs in `places`, which end with a slash or are empty, and lead from the folder of
 * the library or else of the host program. The list ends with NULL. */
bool hb_find_own_program(const char *name, const char *const *places, char path[PATH_MAX]);

/* Moves a descriptor past those that a child is given, where it also gets nothing that the host writes to a standard
 * stream that it has closed. -1 stays, with its errno. */
int hb_lift_fd(int fd);

/* The child gets fds[N], a lifted one, as its descriptor N, and for 0 /dev/null. It has no terminal, so Ctrl-C does not
 * reach it and it cannot ask for anything. A name without a slash is looked for in PATH. Returns an errno value. */
int hb_child_start(hb_child_t *child, char *const *arguments, char *const *environment, const int fds[HB_CHILD_FDS]);

bool hb_child_has_ended(hb_child_t *child);

/* To its whole process group, unless it has ended. */
void hb_child_signal(hb_child_t *child, int number);

/* Signals it, and waits for a little while. Returns whether it has ended. */
bool hb_child_end(hb_child_t *child, int number);

#endif
