#include "libhb/work/work.h"

#include <stdlib.h>

void *hb_work_create(const hb_work_class_t *class, size_t size)
{
    hb_work_t *work = calloc(1, size);
    if (work)
        work->class = class;
    return work;
}

void hb_work_close(hb_work_t **work)
{
    if (*work && (*work)->class->close)
        (*work)->class->close(*work);
    free(*work);
    *work = NULL;
}
