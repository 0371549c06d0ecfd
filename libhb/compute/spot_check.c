#include "libhb/compute/spot_check.h"

#include "libhb/base/hash.h"
#include "libhb/compute/cpu_chain.h"
#include "libhb/compute/private.h"

#include <string.h>

/* Never 0. Within a job, settings change only with the input's shape. */
static uint64_t identity_of(const hb_sequence_t *sequence)
{
    const hb_shape_t *input = &sequence->plans[0]->input;
    const int size[] = { input->width, input->height };
    uint64_t hash = hb_hash(0, sequence->kernels, sequence->count * sizeof sequence->kernels[0]);
    hash = hb_hash(hash, &input->format, sizeof input->format);
    return hb_hash(hash, size, sizeof size) | 1;
}

/* A black or plain picture comes out right from many a wrong kernel. */
static bool has_detail(const hb_picture_t *picture)
{
    const uint8_t *row = picture->data[0] + picture->shape.height / 2 * picture->stride[0];
    const size_t size = hb_plane_row_bytes(&picture->shape, 0);
    size_t changes = 0;
    for (size_t i = 2; i < size; i++)
        changes += row[i] != row[i - 2];
    return changes > size / 16;
}

static hb_status_t fetch_copy(hb_compute_t *compute, hb_buffer_t *picture, hb_buffer_t **copy, hb_error_t *error)
{
    *copy = hb_buffer_ref(picture);
    HB_TRY(hb_compute_fetch(compute, copy, error));
    /* That counter is of pictures that take the slow way through the job. */
    if (*copy != picture && compute->hardware->state == HB_HARDWARE_READY)
        compute->counters.hardware_downloads--;
    return HB_OK;
}

typedef struct repeat {
    hb_cpu_chain_t cpu;
    hb_pool_t *pool;
    hb_buffer_t *input, *output;
    hb_past_t past;
} repeat_t;

static hb_status_t repeat_on_cpu(repeat_t *self, hb_compute_t *compute, hb_buffer_t *input, const hb_past_t *past,
                                 hb_error_t *error)
{
    if (!(self->pool = hb_pool_create(NULL)))
        return hb_fail_memory(error);
    HB_TRY(fetch_copy(compute, input, &self->input, error));
    for (int i = 0; i < past->earlier_count; i++)
        HB_TRY(fetch_copy(compute, past->earlier[i], &self->past.earlier[i], error));
    if (past->state) {
        const size_t size = self->cpu.sequence->state_size;
        HB_TRY(hb_pool_get(self->pool, size, &self->past.state, error));
        memcpy(self->past.state->block->data, past->state->block->data, size);
    }
    HB_TRY(hb_pool_get_picture(self->pool, hb_sequence_output(self->cpu.sequence), &self->output, error));
    return hb_cpu_chain_run(&self->cpu, &self->input->picture, &self->past, &self->output->picture, error);
}

/* A check for which there is no memory is left out. */
static bool differs(hb_compute_t *compute, const hb_sequence_t *sequence, const hb_cl_flight_t *flight,
                    const hb_past_t *past)
{
    hb_counters_t uncounted = { 0 };
    repeat_t repeat = {
        .cpu = { .sequence = sequence,
                 .bands = compute->bands,
                 .counters = &uncounted,
                 .cpu_flags = compute->cpu_flags },
        .past.earlier_count = past->earlier_count,
    };
    hb_error_t ignored;
    const bool was_repeated = repeat_on_cpu(&repeat, compute, flight->input, past, &ignored) == HB_OK;
    const bool is_wrong = was_repeated && !hb_picture_equal(&repeat.output->picture, &flight->output->picture);
    compute->counters.spot_checks += was_repeated;
    hb_cpu_chain_release(&repeat.cpu);
    hb_past_clear(&repeat.past);
    hb_buffer_close(&repeat.input);
    hb_buffer_close(&repeat.output);
    hb_pool_close(&repeat.pool);
    return is_wrong;
}

void hb_compute_check_device(hb_compute_t *compute)
{
    compute->checks_device = true;
}

bool hb_spot_check(hb_spot_check_t *self, hb_compute_t *compute, const hb_sequence_t *sequence,
                   const hb_cl_flight_t *flight, const hb_past_t *past)
{
    /* It may have been finished before an earlier one was found out. */
    if (compute->computes_wrongly)
        return false;
    if (self->is_over || !compute->checks_device)
        return true;
    const uint64_t identity = identity_of(sequence);
    self->is_over = compute->checked_sequence == identity;
    const bool is_telling = has_detail(&flight->output->picture);
    if (self->is_over || (self->has_begun && !is_telling))
        return true;

    self->has_begun = true;
    if (differs(compute, sequence, flight, past)) {
        hb_cl_context_t *context = compute->context;
        compute->computes_wrongly = true;
        if (!atomic_exchange(&context->retired, true))
            hb_cl_warn(compute->watch, context->device->name, "it computed wrong pixels", NULL);
        return false;
    }
    self->is_over = is_telling;
    if (is_telling)
        compute->checked_sequence = identity;
    return true;
}
