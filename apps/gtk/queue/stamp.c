#include "apps/gtk/queue/stamp.h"

#include <glib.h>

#include <stdint.h>
#include <sys/stat.h>

char *ds_stamp_file(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    return g_strdup_printf("%ju %jd %jd.%09ld", (uintmax_t)file.st_ino, (intmax_t)file.st_size,
                           (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}
