#include "apps/common/drivers.h"
#include "apps/gtk/application.h"

#include <jansson.h>

int main(int argc, char **argv)
{
    /* As with GLib, a lack of memory ends the program: Jansson would go on, and save a queue with parts missing. */
    json_set_alloc_funcs(g_malloc, g_free);
    drivers_watch_for_crashes();
    GApplication *application = ds_application_new();
    const int status = g_application_run(application, argc, argv);
    g_object_unref(application);
    return drivers_leave(status);
}
