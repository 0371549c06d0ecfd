#include "test/checkasm/guarded.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define GUARD_SIZE ((size_t)1 << 16) /* A whole number of pages everywhere. */

static uint8_t canary(const uint8_t *at)
{
    return (uint8_t)((uintptr_t)at % 4096 * 167 + 89);
}

static bool is_canary(const uint8_t *from, const uint8_t *to)
{
    while (from < to && *from == canary(from))
        from++;
    return from >= to;
}

static void require(bool success)
{
    if (!success) {
        perror("checkasm: cannot map memory");
        abort();
    }
}

check_block_t check_block_open(size_t size, bool at_start)
{
    const size_t page = sysconf(_SC_PAGESIZE);
    check_block_t block = { .pages_size = HB_ROUND_UP(size, page) };
    uint8_t *mapping = mmap(NULL, block.pages_size + 2 * GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(mapping != MAP_FAILED);
    block.pages = mapping + GUARD_SIZE;
    require(size == 0 || mprotect(block.pages, block.pages_size, PROT_READ | PROT_WRITE) == 0);
    for (size_t i = 0; i < block.pages_size; i++)
        block.pages[i] = canary(block.pages + i);
    block.data = at_start ? block.pages : block.pages + block.pages_size - size;
    return block;
}

void check_block_close(check_block_t *block)
{
    munmap(block->pages - GUARD_SIZE, block->pages_size + 2 * GUARD_SIZE);
}

bool check_block_is_intact(const check_block_t *block, size_t size)
{
    return is_canary(block->pages, block->data) && is_canary(block->data + size, block->pages + block->pages_size);
}

static size_t writable_row_bytes(const hb_shape_t *shape, int plane)
{
    return HB_ROUND_UP(hb_plane_row_bytes(shape, plane), HB_PICTURE_ALIGN);
}

static check_picture_t open_picture(check_random_t *random, const hb_shape_t *shape, bool is_source)
{
    check_picture_t picture = { .view.shape = *shape };
    for (int plane = 0; plane < hb_plane_count(shape->format); plane++) {
        const size_t row = writable_row_bytes(shape, plane);
        const size_t stride = row + (size_t)check_random_int(random, 0, 2) * HB_PICTURE_ALIGN;
        const size_t last_row = is_source ? hb_plane_row_bytes(shape, plane) + HB_PICTURE_OVERREAD : row;
        const size_t size = stride * (hb_plane_height(shape, plane) - 1) + last_row;
        picture.planes[plane] = check_block_open(size, check_one_in(random, 3));
        picture.view.data[plane] = picture.planes[plane].data;
        picture.view.stride[plane] = stride;
    }
    return picture;
}

check_picture_t check_source_open(check_random_t *random, const hb_shape_t *shape)
{
    return open_picture(random, shape, true);
}

void check_source_seal(const check_picture_t *picture)
{
    for (int plane = 0; plane < hb_plane_count(picture->view.shape.format); plane++)
        require(mprotect(picture->planes[plane].pages, picture->planes[plane].pages_size, PROT_READ) == 0);
}

check_picture_t check_target_open(check_random_t *random, const hb_shape_t *shape)
{
    return open_picture(random, shape, false);
}

bool check_target_is_intact(const check_picture_t *picture, int first, int end)
{
    const hb_shape_t *shape = &picture->view.shape;
    for (int plane = 0; plane < hb_plane_count(shape->format); plane++) {
        const check_block_t *block = &picture->planes[plane];
        const hb_span_t rows = hb_band_rows(shape->format, plane, first, end);
        const uint8_t *gap = block->pages;
        for (int y = rows.first; y < rows.end; y++) {
            const uint8_t *row = block->data + y * picture->view.stride[plane];
            if (!is_canary(gap, row))
                return false;
            gap = row + writable_row_bytes(shape, plane);
        }
        if (!is_canary(gap, block->pages + block->pages_size))
            return false;
    }
    return true;
}

void check_picture_close(check_picture_t *picture)
{
    for (int plane = 0; plane < hb_plane_count(picture->view.shape.format); plane++)
        check_block_close(&picture->planes[plane]);
}
