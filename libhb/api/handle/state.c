/* A handle's state: as a struct, as JSON, and as news for the callback. */
#include "libhb/api/handle/private.h"
#include "libhb/base/error.h"
#include "libhb/job/json.h"

#include <stdlib.h>

/* A slow callback misses some progress rather than falling ever further behind. */
static bool is_overtaken(const hb_news_t *news, const hb_state_t *state)
{
    return news && !news->has_outcome && news->state.state == state->state &&
           news->state.sequence_id == state->sequence_id;
}

/* It gives up what it still holds, but an outcome only for another; otherwise NULL. */
static hb_news_t *take_spare(hb_herald_t *herald, const hb_state_t *state, bool has_outcome)
{
    const bool is_of_scan = state->state == HB_STATE_SCANNING || state->state == HB_STATE_SCANDONE;
    hb_news_t *spare = is_of_scan ? &herald->scan_spare : &herald->work_spare;
    if (spare->is_queued && spare->has_outcome && !has_outcome)
        return NULL;
    if (spare->is_queued)
        TAILQ_REMOVE(&herald->queue, spare, link);
    *spare = (hb_news_t){ .is_spare = true };
    return spare;
}

void hb_handle_announce(hb_handle_t *h, const hb_state_t *state, const hb_outcome_t *outcome)
{
    hb_herald_t *herald = &h->herald;
    h->state = *state;
    pthread_cond_broadcast(&h->changed);
    if (!herald->callback)
        return;
    hb_news_t *last = TAILQ_LAST(&herald->queue, hb_news_queue);
    if (!outcome && is_overtaken(last, state)) {
        last->state = *state;
        return;
    }

    hb_news_t *news = calloc(1, sizeof *news);
    if (!news && !(news = take_spare(herald, state, outcome != NULL)))
        return;
    news->state = *state;
    if (outcome) {
        news->has_outcome = true;
        news->code = outcome->code;
        hb_error_set(&news->reason, "%s", outcome->code == HB_ERROR_NONE ? "" : outcome->message);
    }
    news->is_queued = true;
    TAILQ_INSERT_TAIL(&herald->queue, news, link);
}

/* False once the handle is closing and there is no more. */
static bool await_news(hb_handle_t *h, hb_news_t *copy)
{
    hb_herald_t *herald = &h->herald;
    pthread_mutex_lock(&h->lock);
    while (TAILQ_EMPTY(&herald->queue) && !h->is_closing)
        pthread_cond_wait(&h->changed, &h->lock);
    hb_news_t *news = TAILQ_FIRST(&herald->queue);
    const bool has_news = news != NULL;
    if (has_news) {
        TAILQ_REMOVE(&herald->queue, news, link);
        news->is_queued = false;
        *copy = *news;
        if (!news->is_spare)
            free(news);
    }
    pthread_mutex_unlock(&h->lock);
    return has_news;
}

void *hb_herald_main(void *handle)
{
    hb_handle_t *h = handle;
    hb_herald_t *herald = &h->herald;
    for (hb_news_t news; await_news(h, &news);) {
        const hb_outcome_t outcome = { news.code, news.reason.message };
        pthread_mutex_lock(&herald->call_lock);
        if (herald->callback)
            herald->callback(herald->opaque, &news.state, news.has_outcome ? &outcome : NULL);
        pthread_mutex_unlock(&herald->call_lock);
    }
    return NULL;
}

void hb_set_state_callback(hb_handle_t *h, hb_state_callback_t callback, void *opaque)
{
    pthread_mutex_lock(&h->herald.call_lock);
    pthread_mutex_lock(&h->lock);
    h->herald.callback = callback;
    h->herald.opaque = opaque;
    pthread_mutex_unlock(&h->lock);
    pthread_mutex_unlock(&h->herald.call_lock);
}

void hb_get_state2(hb_handle_t *h, hb_state_t *state)
{
    pthread_mutex_lock(&h->lock);
    *state = h->state;
    pthread_mutex_unlock(&h->lock);
}

void hb_get_state(hb_handle_t *h, hb_state_t *state)
{
    pthread_mutex_lock(&h->lock);
    *state = h->state;
    if (state->state == HB_STATE_SCANDONE || state->state == HB_STATE_WORKDONE)
        h->state.state = HB_STATE_IDLE;
    pthread_mutex_unlock(&h->lock);
}

static json_t *scanning_json(const hb_state_t *state)
{
    const __typeof__(state->param.scanning) *scan = &state->param.scanning;
    return json_pack("{ss s{si sf si si si si}}", "State", state->state == HB_STATE_SCANNING ? "SCANNING" : "SCANDONE",
                     "Scanning", "SequenceID", state->sequence_id, "Progress", scan->progress, "Preview",
                     scan->preview_cur, "PreviewCount", scan->preview_count, "Title", scan->title_cur, "TitleCount",
                     scan->title_count);
}

static json_t *working_json(const hb_state_t *state)
{
    const __typeof__(state->param.working) *work = &state->param.working;
    return json_pack("{ss s{si sf si si si sf sf sI si si si sI}}", "State",
                     state->state == HB_STATE_WORKING ? "WORKING" : "PAUSED", "Working", "SequenceID",
                     state->sequence_id, "Progress", work->progress, "PassID", work->pass_id, "Pass", work->pass,
                     "PassCount", work->pass_count, "Rate", work->rate_cur, "RateAvg", work->rate_avg, "ETASeconds",
                     (json_int_t)work->eta_seconds, "Hours", work->hours, "Minutes", work->minutes, "Seconds",
                     work->seconds, "Paused", (json_int_t)work->paused);
}

char *hb_get_state_json(hb_handle_t *h)
{
    hb_state_t state;
    hb_get_state(h, &state);
    switch (state.state) {
    case HB_STATE_SCANNING:
    case HB_STATE_SCANDONE:
        return hb_json_dump(scanning_json(&state));
    case HB_STATE_WORKING:
    case HB_STATE_PAUSED:
        return hb_json_dump(working_json(&state));
    case HB_STATE_WORKDONE:
        return hb_json_dump(json_pack("{ss s{si si}}", "State", "WORKDONE", "WorkDone", "SequenceID", state.sequence_id,
                                      "Error", (int)state.param.working.error));
    default:
        return hb_json_dump(json_pack("{ss}", "State", "IDLE"));
    }
}
