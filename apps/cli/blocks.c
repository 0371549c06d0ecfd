#include "blocks.h"

#include "console.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/utsname.h>

void blocks_print(const char *before, json_t *value)
{
    /* ASCII alone, so that no control character of a title reaches a terminal. */
    char *body = json_dumps(value, JSON_INDENT(4) | JSON_SORT_KEYS | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    char *block = NULL;
    if (body && asprintf(&block, "%s%s\n", before, body) >= 0) {
        console_write_whole(block);
        free(block);
    } else {
        console_note_loss(ENOMEM);
    }
    free(body);
    json_decref(value);
}

void blocks_print_version(void)
{
    struct utsname system = { 0 };
    uname(&system);
    json_t *compatible = json_sprintf("%d.%d.%d", COMPATIBLE_MAJOR, COMPATIBLE_MINOR, COMPATIBLE_POINT);
    blocks_print("Version: ",
                 json_pack("{ss ss ss ss ss sb ss ss s{si si si} so}", "Name", "Downshift", "DownshiftVersion",
                           hb_library_version(), "Arch", system.machine, "System", system.sysname, "Type", "release",
                           "Official", false, "RepoDate", "", "RepoHash", "", "Version", "Major", COMPATIBLE_MAJOR,
                           "Minor", COMPATIBLE_MINOR, "Point", COMPATIBLE_POINT, "VersionString", compatible));
}
