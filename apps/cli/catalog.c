#include "catalog.h"

#include "help.h"

hb_status_t catalog_serve(request_t *request, hb_error_t *error)
{
    (void)request, (void)error;
    help_print();
    return HB_OK;
}
