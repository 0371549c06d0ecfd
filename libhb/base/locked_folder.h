/* A folder that processes share, or keep one another out of, by a lock on a file in it. */
#ifndef HB_BASE_LOCKED_FOLDER_H
#define HB_BASE_LOCKED_FOLDER_H

#include <dirent.h>
#include <stdbool.h>

#define HB_LOCK_NAME "lock"

/* Zeros are a closed one. */
typedef struct hb_locked_folder {
    DIR *listing; /* Kept open, so that what the folder holds can be told even when descriptors or memory run out. */
    int lock_fd;
} hb_locked_folder_t;

/* Neither follows a link. False leaves the cause in errno: EWOULDBLOCK if the lock is held. `mode` is LOCK_SH or
 * LOCK_EX. Close the folder even if they fail. */
bool hb_locked_folder_open(hb_locked_folder_t *self, const char *path);
bool hb_locked_folder_lock(hb_locked_folder_t *self, int mode);

void hb_locked_folder_close(hb_locked_folder_t *self);

#endif
