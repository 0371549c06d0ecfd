/* Pictures, and kernels run whole, for unit tests and benchmarks. A failure to set up ends the program. */
#ifndef TEST_SUPPORT_KERNEL_H
#define TEST_SUPPORT_KERNEL_H

#include "kernels/cpu.h"
#include "kernels/kernel.h"
#include "kernels/sample.h"
#include "test/checkasm/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const hb_format_t test_yuv420 = { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 };

static inline void test_require(bool success, const char *action)
{
    if (!success) {
        fprintf(stderr, "cannot %s\n", action);
        abort();
    }
}

static inline void *test_allocate(size_t size)
{
    const size_t padded = HB_ROUND_UP(size + 1, HB_PICTURE_ALIGN);
    void *memory = aligned_alloc(HB_PICTURE_ALIGN, padded);
    test_require(memory, "allocate memory");
    return memset(memory, 0, padded);
}

static inline hb_picture_t test_picture_open(const hb_shape_t *shape)
{
    const hb_layout_t layout = hb_layout_for(shape);
    return hb_picture_at(shape, &layout, test_allocate(layout.size));
}

static inline void test_picture_close(hb_picture_t *picture)
{
    free(picture->data[0]);
}

/* Samples from `low` to `high`. They depend on the sizes of the planes, but not on their layout. */
static inline hb_picture_t test_picture_noise(const hb_shape_t *shape, int low, int high)
{
    const hb_picture_t picture = test_picture_open(shape);
    check_random_t random = { 1 };
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t samples = hb_samples_of(&picture, component);
        for (int y = 0; y < samples.height; y++)
            for (int x = 0; x < samples.width; x++)
                hb_sample_put(&samples, x, y, check_random_int(&random, low, high));
    }
    return picture;
}

static inline int test_largest_difference(const hb_picture_t *first, const hb_picture_t *second)
{
    int largest = 0;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t a = hb_samples_of(first, component), b = hb_samples_of(second, component);
        test_require(a.width == b.width && a.height == b.height, "compare planes of different sizes");
        for (int y = 0; y < a.height; y++)
            for (int x = 0; x < a.width; x++)
                largest = HB_MAX(largest, abs(hb_sample_get(&a, x, y) - hb_sample_get(&b, x, y)));
    }
    return largest;
}

/* The best variant that this processor has, planned and ready. */
typedef struct test_kernel {
    const hb_kernel_variant_t *variant;
    hb_table_cache_t *tables;
    hb_plan_t *plan;
    void *scratch;
    hb_picture_t output;
} test_kernel_t;

static inline test_kernel_t test_kernel_open(const hb_kernel_t *kernel, const void *params, const hb_shape_t *input)
{
    test_kernel_t ready = { .variant = kernel->variants, .tables = hb_table_cache_create() };
    while (ready.variant->needs & ~hb_cpu_flags())
        ready.variant++;
    ready.plan = ready.tables ? kernel->plan(params, input, ready.tables) : NULL;
    test_require(ready.plan, "plan a kernel");
    ready.scratch = test_allocate(ready.plan->scratch_size);
    ready.output = test_picture_open(&ready.plan->output);
    return ready;
}

static inline void test_kernel_run(const test_kernel_t *kernel, const hb_picture_t *src)
{
    kernel->variant->rows(kernel->plan, src, &kernel->output, 0, kernel->output.shape.height, kernel->scratch);
}

static inline void test_kernel_close(test_kernel_t *kernel)
{
    test_picture_close(&kernel->output);
    free(kernel->scratch);
    free(kernel->plan);
    hb_table_cache_close(&kernel->tables);
}

/* A new picture: what the kernel makes of `src`. */
static inline hb_picture_t test_kernel_apply(const hb_kernel_t *kernel, const void *params, const hb_picture_t *src)
{
    test_kernel_t ready = test_kernel_open(kernel, params, &src->shape);
    test_kernel_run(&ready, src);
    const hb_picture_t output = ready.output;
    ready.output = (hb_picture_t){ 0 };
    test_kernel_close(&ready);
    return output;
}

#endif
