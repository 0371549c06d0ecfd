#include "libhb/engine/folder/kind.h"

#include "libhb/base/path.h"
#include "libhb/container/demuxer.h"
#include "libhb/container/file_size.h"
#include "libhb/engine/scan/tracks.h"

#include <libavutil/avstring.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define VIDEO_EXTENSIONS                                                                                               \
    "3g2,3gp,asf,avi,divx,dv,f4v,flv,m2t,m2ts,m2v,m4v,mkv,mov,mp4,mpeg,mpg,mxf,ogv,qt,rmvb,vob,webm,wmv,wtv,y4m"

/* These are also TypeScript's. */
#define STREAM_EXTENSIONS "ts,mts"

/* Saves opening them; and libavformat takes several kinds of photo for a film. */
#define OTHER_EXTENSIONS                                                                                               \
    "arw,avif,bmp,cr2,cr3,dng,gif,heic,heif,ico,jpeg,jpg,jxl,nef,orf,png,psd,raf,rw2,svg,thm,tif,tiff,webp,"           \
    "aac,aiff,flac,m4a,m4b,mka,mp3,opus,wav,wma,ass,idx,srt,ssa,sub,sup,vtt,"                                          \
    "7z,doc,docx,gz,html,iso,json,log,md,nfo,pdf,rar,tar,txt,xml,xmp,zip,crdownload,part"

#define PICTURE_FORMATS "image2,gif,apng,ico,tty,bin,xbin,adf,idf"

typedef struct contents {
    bool is_known, has_film, has_sound, is_cut_short;
} contents_t;

static contents_t look_inside(const char *path, hb_interrupt_t *interrupt)
{
    const hb_demuxer_params_t params = {
        .path = path,
        .stream_index = HB_ALL_STREAMS,
        .interrupt = hb_interrupt_callback(interrupt),
    };
    hb_demuxer_t *demuxer = NULL;
    if (hb_demuxer_open(&params, &demuxer, &(hb_error_t){ 0 }) != HB_OK)
        return (contents_t){ .is_cut_short = hb_file_is_cut_short(NULL, path) };

    const AVFormatContext *format = hb_demuxer_format(demuxer);
    const char *name = format->iformat->name;
    const bool is_picture = strstr(name, "_pipe") || av_match_name(name, PICTURE_FORMATS);
    contents_t contents = { .is_known = true, .is_cut_short = hb_file_is_cut_short(format, path) };
    for (unsigned i = 0; i < format->nb_streams; i++) {
        contents.has_film |= !is_picture && hb_stream_is_film(format->streams[i]);
        contents.has_sound |= format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    }
    hb_demuxer_close(&demuxer);
    return contents;
}

static bool is_text(const char *path)
{
    char opening[4096];
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    const size_t size = fread(opening, 1, sizeof opening, file);
    fclose(file);
    return size > 0 && !memchr(opening, 0, size);
}

bool hb_is_meant_as_video(const char *path, hb_interrupt_t *interrupt)
{
    const char *name = hb_path_name(path);
    if (av_match_ext(name, VIDEO_EXTENSIONS))
        return true;
    if (av_match_ext(name, STREAM_EXTENSIONS))
        return !is_text(path);
    if (av_match_ext(name, OTHER_EXTENSIONS))
        return false;
    if (access(path, R_OK) != 0)
        return access(path, F_OK) == 0;
    const contents_t contents = look_inside(path, interrupt);
    return contents.is_known ? contents.has_film : contents.is_cut_short;
}

bool hb_is_sound_alone(const char *path, hb_interrupt_t *interrupt)
{
    const contents_t contents = look_inside(path, interrupt);
    return contents.has_sound && !contents.has_film && !contents.is_cut_short;
}
