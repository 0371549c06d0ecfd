/* A folder job, and the record in its destination, which never names a file outside that. */
#include "libhb/job/folder.h"
#include "libhb/engine/folder/ledger.h"
#include "test/fuzz/support/fuzz.h"
#include "test/fuzz/support/json_mutator.h"

#include <stdlib.h>
#include <string.h>

static void sow(void)
{
    fuzz_words("../a /a a/../../b av_mkv av_webm", ' ');
    fuzz_seed_json("{'Version':1,'Source':'i','Destination':[233],'MinDuration':1,'Preset':{'FileFormat':'av_mkv'}}");
    fuzz_seed_json("{'Version':1,'Output':'a.mp4','Source':[97,233],'SourceMark':1,'Size':2,'Modified':3,'Settings':4,"
                   "'Mark':5,'EarlierMark':0,'Complete':true}");
}

static void run(fuzz_input_t input)
{
    hb_error_t error;
    hb_folder_t *folder;
    if (fuzz_accepted(hb_folder_parse(input.text, &folder, &error), &error))
        REQUIRE(*folder->source && *folder->destination && folder->extension);
    hb_folder_close(&folder);

    hb_ledger_t ledger = { .path = strdup("record"), .fd = -1 };
    char *text = strdup(input.text);
    REQUIRE(text && ledger.path);
    const bool is_read = hb_ledger_parse(&ledger, text, strlen(text), &error) == HB_OK;
    for (int i = 0; is_read && i < ledger.count; i++) {
        const char *output = ledger.entries[i].output;
        REQUIRE(hb_ledger_find(&ledger, output) == &ledger.entries[i] && *output != '/' && !strstr(output, "/../"));
    }
    hb_ledger_close(&ledger);
    free(text);
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 500, .takes_json = true)
