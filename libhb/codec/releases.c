#include "libhb/codec/releases.h"

#include "libhb/base/isolation.h"
#include "libhb/job/video_copy.h"

#include <libavutil/avstring.h>

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <x264.h>

/* A library that libavcodec has loaded, and that we have no headers for. */
typedef struct library {
    const char *name, *symbol;
    bool is_variable; /* The symbol points to the text, rather than returning it. */
} library_t;

static const library_t video_libraries[] = {
    [HB_VIDEO_X265] = { "x265", "x265_version_str", true },
    [HB_VIDEO_SVT_AV1] = { "SVT-AV1", "svt_av1_get_version", false },
    [HB_VIDEO_VP9] = { "libvpx", "vpx_codec_version_str", false },
};

static const library_t audio_libraries[] = {
    [HB_AUDIO_MP3] = { "LAME", "get_lame_version", false },
    [HB_AUDIO_OPUS] = { "Opus", "opus_get_version_string", false },
    [HB_AUDIO_VORBIS] = { "Vorbis", "vorbis_version_string", false },
};

static void add(hb_releases_t *releases, const char *name, const char *release)
{
    av_strlcatf(releases->text, sizeof releases->text, "%s%s %.50s", releases->text[0] ? ", " : "", name, release);
}

static void add_library(hb_releases_t *releases, const library_t *library)
{
    const union {
        void *address;
        const char *const *variable;
        const char *(*function)(void);
    } found = { dlsym(RTLD_DEFAULT, library->symbol) };
    if (library->is_variable)
        add(releases, library->name, found.variable ? *found.variable : "unknown");
    else
        add(releases, library->name, found.function ? found.function() : "unknown");
}

static void add_from_banner(hb_releases_t *releases, const x264_nal_t *units, int count)
{
    static const char lead[] = "x264 - core ";
    char release[64] = "unknown";
    for (const x264_nal_t *unit = units; unit < units + count; unit++) {
        const char *start = memmem(unit->p_payload, unit->i_payload, lead, strlen(lead));
        start = start ? start + strlen(lead) : NULL;
        const char *end = start ? memmem(start, (char *)unit->p_payload + unit->i_payload - start, " - ", 3) : NULL;
        if (end)
            snprintf(release, sizeof release, "%.*s", (int)(end - start), start);
    }
    add(releases, "x264", release);
}

/* X264_BUILD counts only changes of its interface. It tells its revision nowhere but in a stream's header. */
static hb_status_t add_x264(hb_releases_t *releases, hb_error_t *error)
{
    const hb_isolation_t host = hb_isolation_begin();
    x264_param_t param;
    x264_param_default_preset(&param, "ultrafast", NULL);
    param.i_width = param.i_height = 16;
    param.i_threads = 1;
    param.i_log_level = X264_LOG_NONE;
    param.rc.i_rc_method = X264_RC_CQP;
    param.rc.i_qp_constant = 0;
    x264_t *x264 = x264_encoder_open(&param);
    x264_nal_t *units;
    int count;
    const bool has_headers = x264 && x264_encoder_headers(x264, &units, &count) >= 0;
    if (has_headers)
        add_from_banner(releases, units, count);
    if (x264)
        x264_encoder_close(x264);
    hb_isolation_end(&host);
    return has_headers ? HB_OK : hb_fail_memory(error);
}

static bool uses_audio_codec(const hb_job_t *job, hb_audio_codec_t codec)
{
    for (int i = 0; i < job->audio_count; i++) {
        if (job->audio[i].codec == codec)
            return true;
    }
    return false;
}

hb_status_t hb_encoder_releases(const hb_job_t *job, hb_releases_t *releases, hb_error_t *error)
{
    releases->text[0] = '\0';
    if (!hb_copies_video(job)) {
        const hb_video_library_t library = job->video.encoder->family->library;
        if (library == HB_VIDEO_X264)
            HB_TRY(add_x264(releases, error));
        else
            add_library(releases, &video_libraries[library]);
    }
    for (size_t codec = 0; codec < HB_COUNT(audio_libraries); codec++) {
        if (audio_libraries[codec].name && uses_audio_codec(job, (hb_audio_codec_t)codec))
            add_library(releases, &audio_libraries[codec]);
    }
    return HB_OK;
}
