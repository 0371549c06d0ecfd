/* The runners of one job, which pause, fail or are canceled together, and whose stages' times are added up.
 * Every function but hb_team_close() is thread-safe. */
#ifndef HB_WORK_TEAM_H
#define HB_WORK_TEAM_H

#include "libhb/work/runner.h"

typedef struct hb_team hb_team_t;

/* NULL if memory ran out. */
hb_team_t *hb_team_create(void);

/* Starts a runner as one of the team. On success, hb_team_wait() must follow before the runner is closed. */
hb_status_t hb_team_start(hb_team_t *team, hb_runner_t *runner, hb_error_t *error);

/* Waits for that runner, and returns hb_team_status(). */
hb_status_t hb_team_wait(hb_team_t *team, hb_runner_t *runner, hb_error_t *error);

/* Both. */
hb_status_t hb_team_run(hb_team_t *team, hb_runner_t *runner, hb_error_t *error);

/* Stops every runner, now and to come. Only the first failure is kept. */
void hb_team_fail(hb_team_t *team, hb_status_t status, const hb_error_t *error);

hb_status_t hb_team_status(hb_team_t *team, hb_error_t *error);

/* Holds every runner, now and to come, or lets them go on. */
void hb_team_set_paused(hb_team_t *team, bool paused);
bool hb_team_is_paused(const hb_team_t *team);

/* For work outside a runner: sleeps while the team is paused. False if it has failed. */
bool hb_team_goes_on(hb_team_t *team);

/* Like hb_clock_ns(), but it stands still while the team is paused. */
int64_t hb_team_clock_ns(hb_team_t *team);

/* The sums for each name of stage, over the runners that have ended; false past the last. */
bool hb_team_stats(hb_team_t *team, int index, hb_stage_stats_t *stats);

void hb_team_close(hb_team_t **team);

#endif
