#include "libhb/work/team.h"

#include "libhb/base/thread.h"

#include <stdlib.h>
#include <string.h>

/* More than there are classes of work object. */
#define MAX_STAGE_NAMES 48

typedef struct member {
    struct member *next;
    hb_runner_t *runner;
} member_t;

struct hb_team {
    pthread_mutex_t lock;
    pthread_cond_t released;
    member_t *members;
    _Atomic hb_status_t status; /* Written under the lock, after the error. */
    hb_error_t error;
    atomic_bool paused; /* Written under the lock. */
    int64_t paused_at_ns, paused_for_ns;
    hb_stage_stats_t stats[MAX_STAGE_NAMES];
};

hb_team_t *hb_team_create(void)
{
    hb_team_t *team = calloc(1, sizeof *team);
    if (team) {
        pthread_mutex_init(&team->lock, NULL);
        pthread_cond_init(&team->released, NULL);
    }
    return team;
}

void hb_team_fail(hb_team_t *team, hb_status_t status, const hb_error_t *error)
{
    /* Also what ends the call that each runner makes back here as it is canceled below. */
    if (team->status != HB_OK)
        return;
    pthread_mutex_lock(&team->lock);
    if (team->status == HB_OK) {
        team->error = *error;
        team->status = status;
        pthread_cond_broadcast(&team->released);
        for (const member_t *member = team->members; member; member = member->next)
            hb_runner_cancel(member->runner);
    }
    pthread_mutex_unlock(&team->lock);
}

hb_status_t hb_team_status(hb_team_t *team, hb_error_t *error)
{
    hb_status_t status = team->status;
    if (status != HB_OK)
        *error = team->error;
    return status;
}

void hb_team_set_paused(hb_team_t *team, bool paused)
{
    pthread_mutex_lock(&team->lock);
    if (paused && !team->paused)
        team->paused_at_ns = hb_clock_ns();
    if (!paused && team->paused)
        team->paused_for_ns += hb_clock_ns() - team->paused_at_ns;
    team->paused = paused;
    pthread_cond_broadcast(&team->released);
    for (const member_t *member = team->members; member; member = member->next)
        hb_runner_set_paused(member->runner, paused);
    pthread_mutex_unlock(&team->lock);
}

bool hb_team_is_paused(const hb_team_t *team)
{
    return team->paused;
}

bool hb_team_goes_on(hb_team_t *team)
{
    pthread_mutex_lock(&team->lock);
    while (team->paused && team->status == HB_OK)
        pthread_cond_wait(&team->released, &team->lock);
    pthread_mutex_unlock(&team->lock);
    return team->status == HB_OK;
}

int64_t hb_team_clock_ns(hb_team_t *team)
{
    pthread_mutex_lock(&team->lock);
    const int64_t now = (team->paused ? team->paused_at_ns : hb_clock_ns()) - team->paused_for_ns;
    pthread_mutex_unlock(&team->lock);
    return now;
}

static void share_failure(void *team, hb_status_t status, const hb_error_t *error)
{
    hb_team_fail(team, status, error);
}

hb_status_t hb_team_start(hb_team_t *team, hb_runner_t *runner, hb_error_t *error)
{
    member_t *member = malloc(sizeof *member);
    if (!member)
        return hb_fail_memory(error);
    hb_runner_on_failure(runner, share_failure, team);

    pthread_mutex_lock(&team->lock);
    *member = (member_t){ team->members, runner };
    team->members = member;
    hb_runner_set_paused(runner, team->paused);
    if (team->status != HB_OK)
        hb_runner_cancel(runner);
    pthread_mutex_unlock(&team->lock);
    hb_runner_start(runner);
    return HB_OK;
}

static void add_stats(hb_team_t *team, const hb_stage_stats_t *stage)
{
    for (hb_stage_stats_t *sum = team->stats; sum < team->stats + MAX_STAGE_NAMES; sum++) {
        if (sum->name && strcmp(sum->name, stage->name) != 0)
            continue;
        sum->name = stage->name;
        sum->buffers += stage->buffers;
        sum->busy_ns += stage->busy_ns;
        sum->cpu_ns += stage->cpu_ns;
        return;
    }
}

hb_status_t hb_team_wait(hb_team_t *team, hb_runner_t *runner, hb_error_t *error)
{
    hb_status_t status = hb_runner_wait(runner, error);
    if (status != HB_OK)
        hb_team_fail(team, status, error);

    pthread_mutex_lock(&team->lock);
    member_t **link = &team->members;
    while ((*link)->runner != runner)
        link = &(*link)->next;
    member_t *member = *link;
    *link = member->next;
    const hb_stage_stats_t *stage;
    for (int i = 0; (stage = hb_runner_stats(runner, i)); i++)
        add_stats(team, stage);
    pthread_mutex_unlock(&team->lock);

    free(member);
    hb_runner_on_failure(runner, NULL, NULL);
    return hb_team_status(team, error);
}

hb_status_t hb_team_run(hb_team_t *team, hb_runner_t *runner, hb_error_t *error)
{
    HB_TRY(hb_team_start(team, runner, error));
    return hb_team_wait(team, runner, error);
}

bool hb_team_stats(hb_team_t *team, int index, hb_stage_stats_t *stats)
{
    pthread_mutex_lock(&team->lock);
    *stats = index < MAX_STAGE_NAMES ? team->stats[index] : (hb_stage_stats_t){ 0 };
    pthread_mutex_unlock(&team->lock);
    return stats->name != NULL;
}

void hb_team_close(hb_team_t **team)
{
    if (*team) {
        pthread_cond_destroy(&(*team)->released);
        pthread_mutex_destroy(&(*team)->lock);
    }
    free(*team);
    *team = NULL;
}
