#include "libhb/job/cluster_settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"

/* Copies the word at *text and moves past it. False if a quote is not closed. */
static bool take_word(const char **text, char *word)
{
    char quote = '\0';
    const char *at = *text;
    for (; *at && (quote || !strchr(BLANKS, *at)); at++) {
        if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
            *word++ = *++at;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            *word++ = *at;
    }
    *word = '\0';
    *text = at;
    return !quote;
}

static hb_status_t split(const char *text, hb_names_t *words, hb_error_t *error)
{
    char *word = malloc(strlen(text) + 1);
    words->items = (char **)calloc(strlen(text) / 2 + 1, sizeof *words->items);
    hb_status_t status = word && words->items ? HB_OK : hb_fail_memory(error);
    while (status == HB_OK && *(text += strspn(text, BLANKS))) {
        if (!take_word(&text, word))
            status = hb_fail(error, HB_ERR_INVALID, "a quote is not closed");
        else if (!(words->items[words->count++] = strdup(word)))
            status = hb_fail_memory(error);
    }
    free(word);
    return status;
}

/* These would hide the tasks from us, or run something else in their place. */
static hb_status_t check_sbatch_option(const char *word, hb_error_t *error)
{
    static const struct {
        const char *name, *letter, *advice;
    } reserved[] = {
        { "--array", "-a", "; --plan-tasks limits their number" },
        { "--clusters", "-M", "; set SLURM_CLUSTERS to choose a cluster" },
        { "--job-name", "-J", "; --comment can label them" },
        { "--wait", "-W", "" },
        { "--wrap", NULL, "" },
    };
    for (size_t i = 0; i < HB_COUNT(reserved); i++) {
        const size_t length = strcspn(word, "=");
        if ((length == strlen(reserved[i].name) && strncmp(word, reserved[i].name, length) == 0) ||
            (reserved[i].letter && strncmp(word, reserved[i].letter, 2) == 0))
            return hb_fail(error, HB_ERR_INVALID, "sbatch's %s is not for Downshift's tasks%s", reserved[i].name,
                           reserved[i].advice);
    }
    return HB_OK;
}

hb_status_t hb_cluster_setting_parse(const char *text, hb_cluster_setting_t *setting, hb_error_t *error)
{
    static const char *const names[] = { [HB_CLUSTER_SLURM] = "slurm", [HB_CLUSTER_PARALLEL] = "parallel" };
    *setting = (hb_cluster_setting_t){ 0 };
    const size_t length = strcspn(text, ":");
    size_t kind = 0;
    while (kind < HB_COUNT(names) && (length != strlen(names[kind]) || strncasecmp(text, names[kind], length) != 0))
        kind++;
    if (kind == HB_COUNT(names))
        return hb_fail(error, HB_ERR_INVALID, "\"%.*s\" is no cluster; choose slurm[:OPTIONS] or parallel[:OPTIONS]",
                       (int)length, text);
    setting->kind = (hb_cluster_kind_t)kind;

    const hb_names_t *options = &setting->options;
    HB_TRY(split(text + length + (text[length] == ':'), &setting->options, error));
    if (options->count > 0 && options->items[0][0] != '-')
        return hb_fail(error, HB_ERR_INVALID, "\"%s\" is no option; they start with a dash", options->items[0]);
    for (int i = 0; i < options->count && setting->kind == HB_CLUSTER_SLURM; i++)
        HB_TRY(check_sbatch_option(options->items[i], error));
    return HB_OK;
}

void hb_cluster_job_read(const hb_fields_t *fields, hb_job_cluster_t *cluster)
{
    cluster->tasks = hb_field_int(fields, "PlanTasks", 0, INT_MAX, 0);
    if (!(cluster->setting = hb_field_path(fields, "Cluster")))
        return;
    hb_cluster_setting_t setting;
    hb_error_t cause;
    const hb_status_t status = hb_cluster_setting_parse(cluster->setting, &setting, &cause);
    if (status == HB_ERR_INVALID)
        hb_field_reject(fields, "Cluster", "%s", cause.message);
    else if (status != HB_OK)
        hb_fields_out_of_memory(fields);
    hb_names_clear(&setting.options);
}
