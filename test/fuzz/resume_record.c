/* The record of an earlier run. Whatever it holds, the run goes on with its own key and a sane number of threads. */
#include "libhb/engine/segment/store.h"
#include "test/fuzz/support/fuzz.h"
#include "test/fuzz/support/json_mutator.h"

#define KEY 0xabc

static hb_store_t *store;

static void sow(void)
{
    static char output[] = "out.mp4";
    hb_error_t error;
    REQUIRE_OK(
        hb_store_open(&(hb_job_t){ .destination = output }, &(hb_destination_t){ .path = output }, &store, &error),
        &error);
    fuzz_words("abc 0xABC ../abc ffffffffffffffffff", ' ');
    fuzz_seed_json("{ 'Version': 1, 'Key': '0000000000000abc', 'EncoderThreads': 3 }");
}

static void run(fuzz_input_t input)
{
    hb_error_t error;
    hb_resume_record_t record = { .key = KEY, .encoder_threads = 2 }, again = record;
    fuzz_file(".out.mp4.downshift/record.json", input);
    REQUIRE_OK(hb_store_claim(store, true, &record, &error), &error);
    REQUIRE(record.key == KEY && record.encoder_threads >= 1 && record.encoder_threads <= 1024);
    REQUIRE_OK(hb_store_claim(store, true, &again, &error), &error);
    REQUIRE(again.encoder_threads == record.encoder_threads);
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 500, .takes_json = true)
