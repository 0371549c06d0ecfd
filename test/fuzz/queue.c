/* A queue, or a bare job. Each job that is accepted must survive the trip through its own JSON. */
#include "libhb/job/job.h"
#include "test/fuzz/support/fuzz.h"
#include "test/fuzz/support/json_mutator.h"
#include "test/fuzz/support/settings.h"

#include <handbrake/queue.h>

#include <libavutil/avstring.h>

#include <stdio.h>

#define FILES "'Source':{'Path':'in'},'Destination':{'File':'out','Mux':'av_mkv'}"
#define VIDEO "'Video':{'Encoder':'x264'}"

static void sow_filters(const char *list)
{
    char *job = av_asprintf("{" FILES "," VIDEO ",'PAR':{'Num':8,'Den':9},'Filters':{'FilterList':[%s]}}", list);
    fuzz_seed_json(job);
    av_free(job);
}

static void sow(void)
{
    settings_sow_words();
    fuzz_seed_json("[{'Job':{'Source':{'Path':[99,233],'Range':{'Type':'chapter','Start':1,'End':2}}," VIDEO ","
                   "'Destination':{'File':'o','Mux':131072,'ChapterMarkers':true,'ChapterList':[{'Name':'a'},{}],"
                   "'Options':{'Optimize':true}},'Metadata':{'Name':'n','CreationTime':'2020-01-02T03:04:05Z'}}}]");
    fuzz_seed_json("{'DownshiftQueueVersion':1,'JobList':[{'Job':{" VIDEO ",'Destination':{'File':'o','Mux':'mp4'},"
                   "'Source':{'Path':'i','Range':{'Type':'preview','Start':2,'End':90000,'SeekPoints':10}},"
                   "'Downshift':{'Version':1,'Backend':'opencl','OpenCLDevice':0,'Parallel':2,'WorkDir':'w'}}}]}");
    fuzz_seed_json("{" FILES ",'Video':{'Encoder':'x265','Bitrate':900,'Quality':20,'TwoPass':true,'Turbo':true,"
                   "'Preset':'fast','Tune':'grain','Profile':'main','Level':'4.1','Options':'ref=2',"
                   "'ColorPrimaries':9,'ColorTransfer':16,'ColorMatrix':9,'ColorRange':1,'ChromaLocation':1}}");
    fuzz_seed_json("{" FILES "," VIDEO ",'Audio':{'CopyMask':['copy:aac'],'FallbackEncoder':'ac3','AudioList':["
                   "{'Track':0,'Encoder':'copy','Name':'n'},{'Track':1,'Encoder':'opus','Bitrate':96,'Gain':2,"
                   "'Mixdown':'stereo','Samplerate':48000,'Quality':-3,'CompressionLevel':5,'DRC':1.5,"
                   "'NormalizeMixLevel':true,'DitherMethod':'auto'}]}}");
    fuzz_seed_json("{" FILES "," VIDEO ",'Subtitle':{'Search':{'Enable':true,'Burn':false,'Forced':true},"
                   "'SubtitleList':[{'Track':1,'Burn':true},{'Default':true,'Offset':-50,'Name':'n',"
                   "'Import':{'Filename':'a.srt','Codeset':'UTF-8','Language':'fre'}}]}}");
    sow_filters("{'ID':14,'Settings':{'width':640,'height':360,'crop-top':2,'crop-left':4}},"
                "{'ID':16,'Settings':{'y-strength':0.25,'y-size':7}}");
    sow_filters("{'ID':6,'Settings':{'mode':1,'rate':'27000000/900900'}},{'ID':7,'Settings':{'qp':6}}");
    for (int id = 0; id < 40; id++) {
        char entry[96];
        snprintf(entry, sizeof entry, "{'ID':%d,'Settings':{}}", id < 36 ? id : 1001 + id - 36);
        sow_filters(entry);
    }
    sow_filters("{'ID':11,'Settings':{'width':64,'height':32}},{'ID':14,'Settings':{'angle':90,'hflip':1}},"
                "{'ID':16,'Settings':{'width':80,'height':80,'color':'red','x':2,'top':4}}");
}

static void try_job(const hb_queue_t *queue, int index)
{
    hb_error_t error;
    hb_job_t *job;
    if (!fuzz_accepted(hb_queue_job(queue, index, &job, &error), &error))
        return;
    fuzz_require_same(job->source, hb_queue_source(queue, index));
    fuzz_require_same(job->destination, hb_queue_destination(queue, index));
    settings_require_round_trip(job);
    if (fuzz_accepted(hb_job_check_against(job, settings_title(0), &error), &error))
        fuzz_accepted(hb_job_take_source_size(job, settings_title(0), &error), &error);
    hb_job_close(&job);
}

static void run(fuzz_input_t input)
{
    hb_error_t error;
    hb_queue_t *queue;
    if (!fuzz_accepted(hb_queue_read_json(input.text, &queue, &error), &error))
        return;
    for (int i = 0; i < hb_queue_count(queue); i++)
        try_job(queue, i);
    hb_queue_close(&queue);
}

FUZZ_TARGET(.sow = sow, .run = run, .takes_json = true)
