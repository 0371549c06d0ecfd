#include "libhb/job/track_json.h"

#include "libhb/job/json.h"
#include "libhb/job/language.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/channel_layout.h>

#include <inttypes.h>
#include <string.h>

/* HandBrake's number and name for a codec. A list ends with those for every other codec. */
typedef struct kind {
    enum AVCodecID codec;
    int number;
    const char *name; /* NULL for FFmpeg's. */
} kind_t;

static const kind_t audio_kinds[] = {
    { AV_CODEC_ID_AAC, 0x10000, "AAC" },      { AV_CODEC_ID_AC3, 0x800, "AC3" },
    { AV_CODEC_ID_EAC3, 0x1000000, "E-AC3" }, { AV_CODEC_ID_TRUEHD, 0x2000000, "TrueHD" },
    { AV_CODEC_ID_DTS, 0x2000, "DTS" },       { AV_CODEC_ID_MP2, 0x8000000, "MP2" },
    { AV_CODEC_ID_MP3, 0x80000, "MP3" },      { AV_CODEC_ID_FLAC, 0x100000, "FLAC" },
    { AV_CODEC_ID_OPUS, 0x4000000, "Opus" },  { AV_CODEC_ID_VORBIS, 0x20000, "Vorbis" },
    { AV_CODEC_ID_NONE, 0x20000, NULL },
};

static const kind_t subtitle_kinds[] = {
    { AV_CODEC_ID_DVD_SUBTITLE, 0, "VOBSUB" },
    { AV_CODEC_ID_EIA_608, 1, "CC608" },
    { AV_CODEC_ID_SUBRIP, 3, "UTF-8" },
    { AV_CODEC_ID_TEXT, 3, "UTF-8" },
    { AV_CODEC_ID_MOV_TEXT, 4, "TX3G" },
    { AV_CODEC_ID_ASS, 5, "SSA" },
    { AV_CODEC_ID_HDMV_PGS_SUBTITLE, 6, "PGS" },
    { AV_CODEC_ID_DVB_SUBTITLE, 9, "DVB" },
    { AV_CODEC_ID_NONE, 3, NULL },
};

static kind_t find_kind(const kind_t *kinds, enum AVCodecID codec)
{
    while (kinds->codec != codec && kinds->codec != AV_CODEC_ID_NONE)
        kinds++;
    return (kind_t){ codec, kinds->number, kinds->name ? kinds->name : avcodec_get_name(codec) };
}

/* The profile, if there is one, qualifies AAC and names the kind of DTS. */
static kind_t audio_kind(const AVCodecParameters *codec, const char **qualifier)
{
    static const int dts_hd = 0x40000;
    const char *profile = avcodec_profile_name(codec->codec_id, codec->profile);
    *qualifier = codec->codec_id == AV_CODEC_ID_AAC && profile ? profile : "";
    if (codec->codec_id == AV_CODEC_ID_DTS && profile && av_strstart(profile, "DTS-HD", NULL))
        return (kind_t){ AV_CODEC_ID_DTS, dts_hd, profile };
    return find_kind(audio_kinds, codec->codec_id);
}

static uint64_t channel_mask(const AVChannelLayout *layout)
{
    AVChannelLayout usual;
    av_channel_layout_default(&usual, layout->nb_channels);
    return av_channel_layout_subset(layout->order == AV_CHANNEL_ORDER_UNSPEC ? &usual : layout, UINT64_MAX);
}

static json_t *audio_json(const hb_track_t *track)
{
    const AVCodecParameters *codec = track->codec;
    const char *qualifier, *language = hb_language_name(track->language);
    const kind_t kind = audio_kind(codec, &qualifier);
    const uint64_t mask = channel_mask(&codec->ch_layout);
    const int channels = codec->ch_layout.nb_channels;
    const int lfe = !!(mask & AV_CH_LOW_FREQUENCY) + !!(mask & AV_CH_LOW_FREQUENCY_2);

    char layout[128] = "", description[128] = "";
    av_channel_layout_describe(&codec->ch_layout, layout, sizeof layout);
    av_strlcatf(description, sizeof description, "%s (%s%s%s) (%d.%d ch)", language, kind.name, qualifier[0] ? " " : "",
                qualifier, channels - lfe, lfe);
    if (codec->bit_rate >= 1000)
        av_strlcatf(description, sizeof description, " (%" PRId64 " kbps)", codec->bit_rate / 1000);

    const int flags = track->disposition;
    json_t *attributes =
        json_pack("{sb sb sb sb sb sb}", "AltCommentary", false, "Commentary", flags & AV_DISPOSITION_COMMENT,
                  "Default", flags & AV_DISPOSITION_DEFAULT, "Normal", false, "Secondary", false, "VisuallyImpaired",
                  flags & AV_DISPOSITION_VISUAL_IMPAIRED);
    json_t *object =
        json_pack("{si si ss sI si si si sI ss ss ss}", "Codec", kind.number, "CodecParam", codec->codec_id,
                  "CodecName", avcodec_get_name(codec->codec_id), "BitRate", (json_int_t)codec->bit_rate, "SampleRate",
                  codec->sample_rate, "ChannelCount", channels, "LFECount", lfe, "ChannelLayout", (json_int_t)mask,
                  "ChannelLayoutName", layout, "Language", language, "Description", description);
    return hb_json_with(object, "Attributes", attributes);
}

static json_t *subtitle_json(const hb_track_t *track)
{
    static const char *const of_discs[] = { "4By3", "Children", "Large", "Letterbox", "Normal", "PanScan", "Wide" };
    const AVCodecDescriptor *codec = avcodec_descriptor_get(track->codec->codec_id);
    const kind_t kind = find_kind(subtitle_kinds, track->codec->codec_id);
    const int flags = track->disposition;
    const bool is_captions = flags & AV_DISPOSITION_CAPTIONS;

    json_t *attributes =
        json_pack("{sb sb sb sb}", "ClosedCaption", is_captions, "Commentary", flags & AV_DISPOSITION_COMMENT,
                  "Default", flags & AV_DISPOSITION_DEFAULT, "Forced", flags & AV_DISPOSITION_FORCED);
    for (size_t i = 0; i < HB_COUNT(of_discs); i++)
        attributes = hb_json_with(attributes, of_discs[i], json_false());

    json_t *object = json_pack("{si ss ss}", "Source", kind.number, "SourceName", kind.name, "Format",
                               codec && codec->props & AV_CODEC_PROP_BITMAP_SUB ? "bitmap" : "text");
    object = hb_json_with(object, "Attributes", attributes);
    return hb_json_with(
        object, "Language",
        json_sprintf("%s%s [%s]", hb_language_name(track->language), is_captions ? ", Closed Caption" : "", kind.name));
}

static json_t *tracks_json(const hb_track_t *tracks, int count, json_t *(*describe)(const hb_track_t *track))
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        const hb_track_t *track = &tracks[i];
        json_t *object = hb_json_with(describe(track), "TrackNumber", json_integer(i + 1));
        object = hb_json_with(object, "LanguageCode", json_string(hb_language_standard_code(track->language)));
        if (track->name)
            object = hb_json_with(object, "Name", hb_json_label(track->name, strlen(track->name)));
        list = hb_json_append(list, object);
    }
    return list;
}

json_t *hb_audio_tracks_json(const hb_title_t *title)
{
    return tracks_json(title->audio, title->audio_count, audio_json);
}

json_t *hb_subtitle_tracks_json(const hb_title_t *title)
{
    return tracks_json(title->subtitles, title->subtitle_count, subtitle_json);
}
