/* The desktop front-end's saved queue. What it loads it can save, and that loads as the same queue. */
#include "apps/gtk/queue/format.h"
#include "apps/gtk/queue/job.h"
#include "test/fuzz/support/fuzz.h"
#include "test/fuzz/support/json_mutator.h"

#define JOB "'Job':{'Source':{'Path':[105,233]},'Destination':{'File':'/o','Mux':'av_mp4'},'Video':{'Encoder':'x264'}}"

static void sow(void)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    fuzz_words("waiting started done incomplete failed canceled held", ' ');
    fuzz_seed_json("{'DownshiftQueueVersion':1,'EndedList':[],'JobList':[{'State':'started','PresetName':'p',"
                   "'Replaceable':['1:2'],'SetupWarnings':'w'," JOB "}]}");
    fuzz_seed_json("{'DownshiftQueueVersion':1,'JobList':[],'EndedList':[{'State':'held','Seconds':1.5,'Result':'r',"
                   "'HeldBy':'1:2','Message':[255],'Warnings':'w','Log':'l'," JOB "}]}");
}

/* Consumes `root`. NULL if it is refused. */
static json_t *saved_again(json_t *root)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) jobs = ds_queue_from_json(root, &error);
    json_decref(root);
    if (!jobs)
        return NULL;
    g_autoptr(GListStore) list = g_list_store_new(DS_TYPE_JOB);
    g_list_store_splice(list, 0, 0, jobs->pdata, jobs->len);
    json_t *saved = ds_queue_to_json(G_LIST_MODEL(list));
    REQUIRE(saved);
    return saved;
}

static void run(fuzz_input_t input)
{
    json_t *first = saved_again(json_loads(input.text, 0, NULL));
    if (!first)
        return;
    /* A job that libhb refuses moves to the ended ones, which changes the order once. */
    json_t *second = saved_again(first), *third = saved_again(json_incref(second));
    REQUIRE(second && json_equal(second, third));
    json_decref(second);
    json_decref(third);
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 1000, .takes_json = true)
