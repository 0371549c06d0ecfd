#include "libhb/engine/subtitle/cues.h"

#include "kernels/common.h"
#include "libhb/base/error.h"

#include <libavutil/mem.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Holds a film's dialogue several times over. A cue that starts in the head lies wholly in it. */
#define HEAD_BYTES (1 << 20)

static hb_status_t fail_storage(hb_error_t *error)
{
    return hb_fail(error, HB_ERR_FAILED, "cannot keep the subtitles in a temporary file (TMPDIR says where): %s",
                   strerror(errno));
}

/* tmpfile() pays no heed to TMPDIR. */
static FILE *open_nameless_file(void)
{
    const char *folder = getenv("TMPDIR");
    char *path;
    if (asprintf(&path, "%s/downshift-XXXXXX", folder && *folder ? folder : P_tmpdir) < 0)
        return NULL;
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        unlink(path);
    free(path);
    FILE *file = fd >= 0 ? fdopen(fd, "w+") : NULL;
    if (!file && fd >= 0)
        close(fd);
    return file;
}

static hb_status_t store(hb_cues_t *self, const void *content, size_t size, hb_error_t *error)
{
    if (self->content_size < HEAD_BYTES) {
        uint8_t *head = av_fast_realloc(self->head, &self->head_bytes, self->content_size + size);
        if (!head)
            return hb_fail_memory(error);
        self->head = head;
        memcpy(head + self->content_size, content, size);
        return HB_OK;
    }
    if (!self->rest)
        self->rest = open_nameless_file();
    bool is_written = self->rest && fseeko(self->rest, self->content_size - HEAD_BYTES, SEEK_SET) == 0 &&
                      fwrite(content, size, 1, self->rest) == 1 && fflush(self->rest) == 0;
    return is_written ? HB_OK : fail_storage(error);
}

static hb_status_t append(hb_cue_t **list, int *count, unsigned *bytes, hb_cue_t cue, hb_error_t *error)
{
    hb_cue_t *grown = av_fast_realloc(*list, bytes, (*count + 1) * sizeof cue);
    if (!grown)
        return hb_fail_memory(error);
    grown[(*count)++] = cue;
    *list = grown;
    return HB_OK;
}

hb_status_t hb_cues_add(hb_cues_t *cues, int64_t start_ms, int64_t end_ms, const void *content, size_t size,
                        hb_error_t *error)
{
    if (size == 0)
        return HB_OK;
    const hb_cue_t cue = { .start_ms = start_ms, .end_ms = end_ms, .offset = cues->content_size, .size = (int)size };
    HB_TRY(store(cues, content, size, error));
    cues->content_size += cue.size;
    return append(&cues->list, &cues->count, &cues->list_bytes, cue, error);
}

static int compare_cues(const void *a, const void *b)
{
    const hb_cue_t *first = a, *second = b;
    return first->start_ms != second->start_ms ? FFDIFFSIGN(first->start_ms, second->start_ms)
                                               : FFDIFFSIGN(first->offset, second->offset);
}

void hb_cues_finish(hb_cues_t *cues, int64_t end_ms)
{
    if (cues->count > 0)
        qsort(cues->list, cues->count, sizeof *cues->list, compare_cues);
    int kept = 0;
    for (int i = 0; i < cues->count; i++) {
        hb_cue_t cue = cues->list[i];
        if (cue.end_ms == HB_CUE_OPEN && i + 1 < cues->count)
            cue.end_ms = cues->list[i + 1].start_ms;
        if (cue.start_ms >= end_ms || (cue.start_ms < 0 && cue.end_ms <= 0))
            continue;
        cue.whole_start_ms = cue.start_ms;
        cue.whole_end_ms = cue.end_ms;
        cue.start_ms = HB_MAX(cue.start_ms, 0);
        cue.end_ms = HB_CLAMP(cue.end_ms, cue.start_ms, end_ms);
        cues->list[kept++] = cue;
    }
    cues->count = kept;
}

static int compare_times(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const int64_t *)a, *(const int64_t *)b);
}

hb_status_t hb_cues_most_at_once(const hb_cues_t *cues, int *most, hb_error_t *error)
{
    int64_t *ends = calloc(cues->count + 1, sizeof *ends);
    if (!ends)
        return hb_fail_memory(error);
    for (int i = 0; i < cues->count; i++)
        ends[i] = cues->list[i].end_ms;
    qsort(ends, cues->count, sizeof *ends, compare_times);

    *most = 0;
    for (int started = 1, ended = 0; started <= cues->count; started++) {
        while (ended < cues->count && ends[ended] <= cues->list[started - 1].start_ms)
            ended++;
        *most = HB_MAX(*most, started - ended);
    }
    free(ends);
    return HB_OK;
}

hb_status_t hb_cues_read(const hb_cues_t *cues, const hb_cue_t *cue, AVPacket **packet, hb_error_t *error)
{
    hb_status_t status = HB_OK;
    *packet = av_packet_alloc();
    if (!*packet || av_new_packet(*packet, cue->size) < 0)
        status = hb_fail_memory(error);
    else if (cue->offset < HEAD_BYTES)
        memcpy((*packet)->data, cues->head + cue->offset, cue->size);
    else if (pread(fileno(cues->rest), (*packet)->data, cue->size, cue->offset - HEAD_BYTES) != cue->size)
        status = fail_storage(error);
    if (status != HB_OK)
        av_packet_free(packet);
    return status;
}

void hb_cues_clear(hb_cues_t *cues)
{
    av_free(cues->list);
    av_free(cues->head);
    if (cues->rest)
        fclose(cues->rest);
    *cues = (hb_cues_t){ 0 };
}

hb_status_t hb_cue_sweep_to(hb_cue_sweep_t *sweep, int64_t time_ms, hb_error_t *error)
{
    const hb_cues_t *cues = sweep->cues;
    int kept = 0;
    for (int i = 0; i < sweep->count; i++) {
        if (sweep->showing[i].end_ms > time_ms)
            sweep->showing[kept++] = sweep->showing[i];
    }
    sweep->count = kept;

    for (; sweep->next < cues->count && cues->list[sweep->next].start_ms <= time_ms; sweep->next++) {
        if (cues->list[sweep->next].end_ms > time_ms)
            HB_TRY(append(&sweep->showing, &sweep->count, &sweep->showing_bytes, cues->list[sweep->next], error));
    }

    sweep->until_ms = sweep->next < cues->count ? cues->list[sweep->next].start_ms : HB_CUE_OPEN;
    for (int i = 0; i < sweep->count; i++)
        sweep->until_ms = HB_MIN(sweep->until_ms, sweep->showing[i].end_ms);
    return HB_OK;
}
