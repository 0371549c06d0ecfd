#include "libhb/compute/registry.h"

#define KERNEL_ADDRESS(NAME, name) [HB_KERNEL_##NAME] = &hb_kernel_##name,
static const hb_kernel_t *const kernels[HB_KERNEL_COUNT] = { HB_KERNEL_LIST(KERNEL_ADDRESS) };

const hb_kernel_t *hb_kernel_get(hb_kernel_id_t id)
{
    return kernels[id];
}

const hb_kernel_variant_t *hb_kernel_variant(const hb_kernel_t *kernel, unsigned cpu_flags)
{
    const hb_kernel_variant_t *variant = kernel->variants;
    while (variant->needs & ~cpu_flags)
        variant++;
    return variant;
}

const char *hb_cpu_vectors(unsigned cpu_flags)
{
    return hb_kernel_variant(&hb_kernel_scale, cpu_flags)->name;
}

hb_plan_t *hb_step_plan(const hb_step_t *step, const hb_shape_t *input, hb_table_cache_t *tables)
{
    /* Every member of the union starts at the same address. */
    return kernels[step->kernel]->plan(&step->scale, input, tables);
}
