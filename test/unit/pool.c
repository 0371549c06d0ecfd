/* When a pool asks its allocator for memory, and when it gives it back. */
#include "libhb/buffer/pool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define SIZE ((size_t)4096)

typedef struct counting {
    hb_allocator_t allocator;
    int allocated, released;
    bool is_exhausted, refuses_reuse;
    hb_pool_t *pool;
} counting_t;

static bool allocate(hb_allocator_t *allocator, hb_block_t *block)
{
    counting_t *self = (counting_t *)allocator;
    self->allocated += !self->is_exhausted;
    return !self->is_exhausted && hb_host_allocate(block);
}

static void release(hb_allocator_t *allocator, hb_block_t *block)
{
    ((counting_t *)allocator)->released++;
    hb_host_release(block);
}

static bool reuse(hb_allocator_t *allocator, hb_block_t *block)
{
    (void)block;
    return !((counting_t *)allocator)->refuses_reuse;
}

static int open_pool(void **state)
{
    counting_t *self = *state = test_malloc(sizeof *self);
    *self = (counting_t){ .allocator = { allocate, release, reuse } };
    self->pool = hb_pool_create(&self->allocator);
    return self->pool ? 0 : -1;
}

static int close_pool(void **state)
{
    counting_t *self = *state;
    hb_pool_close(&self->pool);
    int leaked = self->allocated - self->released;
    test_free(self);
    return leaked;
}

static hb_buffer_t *get(counting_t *self, size_t size)
{
    hb_buffer_t *buffer;
    assert_int_equal(hb_pool_get(self->pool, size, &buffer, &(hb_error_t){ 0 }), HB_OK);
    assert_int_equal(buffer->block->size, size);
    return buffer;
}

static void use_once(counting_t *self, size_t size)
{
    hb_buffer_t *buffer = get(self, size);
    assert_false(buffer->force_keyframe);
    buffer->force_keyframe = true;
    hb_buffer_close(&buffer);
}

static void an_idle_block_is_used_again_only_if_it_suits(void **state)
{
    counting_t *self = *state;
    use_once(self, SIZE);
    use_once(self, SIZE);
    assert_int_equal(self->allocated, 1);

    use_once(self, 2 * SIZE);
    assert_int_equal(self->released, 1);

    self->refuses_reuse = true;
    use_once(self, 2 * SIZE);
    assert_int_equal(self->released, 2);
}

static void a_view_keeps_its_block_out(void **state)
{
    counting_t *self = *state;
    hb_buffer_t *buffer = get(self, SIZE), *view = hb_buffer_view(buffer);
    const uint8_t *data = buffer->block->data;
    hb_buffer_close(&buffer);
    use_once(self, SIZE);
    assert_int_equal(self->allocated, 2);
    assert_ptr_equal(hb_pool_find(self->pool, data), view->block);

    hb_buffer_close(&view);
    assert_null(hb_pool_find(self->pool, data));
}

static void a_buffer_outlives_its_pool(void **state)
{
    counting_t *self = *state;
    hb_buffer_t *buffer = get(self, SIZE);
    hb_pool_close(&self->pool);
    assert_int_equal(self->released, 0);
    memset(buffer->block->data, 1, SIZE);
    hb_buffer_close(&buffer);
    assert_int_equal(self->released, 1);
}

static void running_out_of_memory_is_an_error(void **state)
{
    counting_t *self = *state;
    hb_buffer_t *buffer;
    hb_error_t error;
    self->is_exhausted = true;
    assert_int_equal(hb_pool_get(self->pool, SIZE, &buffer, &error), HB_ERR_FAILED);
    assert_non_null(strstr(error.message, "out of memory"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(an_idle_block_is_used_again_only_if_it_suits, open_pool, close_pool),
        cmocka_unit_test_setup_teardown(a_view_keeps_its_block_out, open_pool, close_pool),
        cmocka_unit_test_setup_teardown(a_buffer_outlives_its_pool, open_pool, close_pool),
        cmocka_unit_test_setup_teardown(running_out_of_memory_is_an_error, open_pool, close_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
