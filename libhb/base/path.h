/* File names. A returned string is the caller's to free(); NULL leaves the cause in errno. */
#ifndef HB_BASE_PATH_H
#define HB_BASE_PATH_H

#include <stdbool.h>

/* What follows the last slash. */
const char *hb_path_name(const char *path);

/* `name` in the folder that holds `path`. */
char *hb_path_beside(const char *path, const char *name);

/* `name` in `folder`. */
char *hb_path_join(const char *folder, const char *name);

/* Makes those of the folders above `path` that are missing. False leaves the cause in errno. */
bool hb_path_make_folders_for(const char *path);

/* Where a chain of symbolic links ends, whether or not a file is there. */
char *hb_path_follow_links(const char *path);

/* Whether both exist and are one file, under whatever spelling or link. */
bool hb_path_is_same_file(const char *a, const char *b);

/* Makes a rename to `path` durable, on the file systems that can. False leaves the cause in errno. */
bool hb_path_sync_folder(const char *path);

/* $TMPDIR, or else /var/tmp: /tmp is often memory, which a film would fill. */
const char *hb_path_scratch_folder(void);

#endif
