/* File names, which need not be UTF-8: in JSON, and as outputs. Whatever is returned is the caller's. */
#ifndef DS_PATHS_H
#define DS_PATHS_H

#include "libhb/job/json_path.h"

#include <glib.h>

/* The container's short name for the path's extension, which is static; NULL if no container has it. */
const char *ds_path_container(const char *path);
/* `path` with an extension that suits the container. Only another container's extension is replaced. */
char *ds_path_for_container(const char *path, const char *container);

/* Where the output of `source` goes by default, without an extension: in `folder`, or if that is NULL beside it. */
char *ds_path_suggest(const char *source, const char *folder);
/* "NAME.EXT" as "NAME 2.EXT". */
char *ds_path_numbered(const char *path, int number);

#endif
