#include <handbrake/handbrake.h>

const char *hb_library_version(void)
{
    return HB_VERSION;
}
