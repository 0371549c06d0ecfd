/* Tells the file that the user agreed to replace from one that has taken its place. */
#ifndef DS_STAMP_H
#define DS_STAMP_H

/* The inode, size and time of the regular file at `path`, as text to g_free(); NULL if there is none. May block. */
char *ds_stamp_file(const char *path);

#endif
