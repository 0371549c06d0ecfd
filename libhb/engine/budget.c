#include "libhb/engine/budget.h"

#include "kernels/common.h"

#define MAX_DECODER_THREADS 16
#define MAX_ENCODER_THREADS 32

/* At most: a pipeline's stages with every filter, and its source, segment, statistics and folder. */
#define PIPELINE_THREADS 12
#define PIPELINE_FILES   6

/* The job itself with its joiner and muxer, and each track of sound or subtitles. */
#define JOB_THREADS   4
#define JOB_FILES     6
#define TRACK_THREADS 4

/* One x264 keeps only a few cores truly busy, and fewer on a small picture. In thirds of a core. */
static int thirds_per_pipeline(int height)
{
    if (height > 1440)
        return 16;
    return height > 720 ? 8 : 6;
}

hb_budget_t hb_budget_for(int parallel, int cores)
{
    /* Twice an encoder's fair share of threads, so that the last few segments can still fill the machine. */
    int encoder_threads = HB_DIVIDE_UP(3 * cores, HB_MAX(parallel, 2));
    return (hb_budget_t){
        .parallel = parallel,
        .encoder_threads = cores == 1 ? 1 : HB_MIN(encoder_threads, MAX_ENCODER_THREADS),
        /* Each holds a picture, and x264 takes up any slack: more than there are cores would only cost memory. */
        .decoder_threads = HB_MIN(HB_MIN(HB_DIVIDE_UP(cores, parallel) + 1, cores), MAX_DECODER_THREADS),
    };
}

int64_t hb_budget_memory(const hb_workload_t *work, hb_budget_t budget)
{
    /* Beside its threads' pictures a decoder has references and fifos; x264 keeps half-sample planes of its own. */
    int64_t decoder = work->source_bytes * (budget.decoder_threads + 10) * 5 / 4;
    int64_t encoder = work->output_bytes * (4 * (work->lookahead + 2 * budget.encoder_threads) +
                                            8 * (work->references + budget.encoder_threads));
    return budget.parallel * (decoder + encoder);
}

static bool has_threads_for(const hb_workload_t *work, hb_limits_t limits, hb_budget_t budget)
{
    /* x264 adds threads to look ahead. The kernels have one for each core. */
    const int each = PIPELINE_THREADS + budget.decoder_threads + budget.encoder_threads * 3 / 2;
    return limits.threads == 0 ||
           JOB_THREADS + TRACK_THREADS * work->other_tracks + limits.cores + budget.parallel * each <= limits.threads;
}

static bool has_files_for(const hb_workload_t *work, hb_limits_t limits, hb_budget_t budget)
{
    return limits.files == 0 || JOB_FILES + work->other_tracks + budget.parallel * PIPELINE_FILES <= limits.files;
}

hb_budget_t hb_fit_budget(const hb_workload_t *work, hb_limits_t limits, hb_budget_t budget)
{
    while (budget.parallel > 1 && !(has_threads_for(work, limits, budget) && has_files_for(work, limits, budget)))
        budget.parallel--;

    /* Last, since the encoder's output depends on its threads. */
    while (budget.parallel == 1 && budget.encoder_threads + budget.decoder_threads > 2 &&
           (!has_threads_for(work, limits, budget) || hb_budget_memory(work, budget) > limits.memory * 3 / 4))
        --*(budget.decoder_threads >= budget.encoder_threads ? &budget.decoder_threads : &budget.encoder_threads);
    return budget;
}

hb_budget_t hb_choose_budget(const hb_workload_t *work, hb_limits_t limits)
{
    const int segments = HB_MAX(1, work->segments);
    if (work->parallel > 0 || work->runs_alone)
        return hb_fit_budget(work, limits, hb_budget_for(work->runs_alone ? 1 : work->parallel, limits.cores));

    int parallel =
        HB_DIVIDE_UP(3 * limits.cores, thirds_per_pipeline(work->output_height) * HB_MAX(1, work->width_in_x264s));
    /* Rather than leave one or two segments to run alone at the end, make the rounds even. */
    int rounds = HB_MAX(1, (segments + parallel / 2) / parallel);
    if (rounds <= 3)
        parallel = HB_MIN(HB_DIVIDE_UP(segments, rounds), parallel + parallel / 3);

    while (parallel > 1 && hb_budget_memory(work, hb_budget_for(parallel, limits.cores)) > limits.memory / 2)
        parallel--;
    return hb_fit_budget(work, limits, hb_budget_for(parallel, limits.cores));
}
