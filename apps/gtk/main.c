#include "apps/gtk/application.h"

#include <handbrake/device.h>

int main(int argc, char **argv)
{
    GApplication *application = ds_application_new();
    const int status = g_application_run(application, argc, argv);
    g_object_unref(application);
    hb_exit(status);
}
