#include "libhb/filter/lapsharp.h"

hb_lapsharp_params_t hb_lapsharp_params(const hb_lapsharp_settings_t *settings)
{
    static const hb_lapsharp_stencil_t stencils[] = {
        [HB_LAPLACIAN_LAP] = HB_LAPSHARP_LAP,
        [HB_LAPLACIAN_ISOLAP] = HB_LAPSHARP_ISOLAP,
        [HB_LAPLACIAN_LOG] = HB_LAPSHARP_LOG,
        [HB_LAPLACIAN_ISOLOG] = HB_LAPSHARP_ISOLOG,
    };
    hb_lapsharp_params_t params;
    for (size_t i = 0; i < HB_COUNT(params.component); i++) {
        params.component[i].stencil = stencils[settings->component[i].kernel];
        params.component[i].strength = settings->component[i].strength;
    }
    return params;
}
