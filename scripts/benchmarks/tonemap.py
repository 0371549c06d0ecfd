"""HDR to SDR as a whole job. The part's docstring is printed above its table."""

import json
from pathlib import Path

from benchmarks import clips
from benchmarks.contenders import HANDBRAKE, QUALITY, Contender, Job, best_of, downshift, peers
from benchmarks.context import BenchError, Context
from benchmarks.measure import output_of
from benchmarks.transcodes import print_race

RATE = 24
MEGABITS = 25
GRADING = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50):max-cll=1000,400"


def hdr10(context: Context) -> Path:
    """One second of moving shapes under noise, repeated to the context's length."""
    picture = (f"testsrc2=3840x2160:rate={RATE},noise=all_strength=4:all_flags=t,"
               "zscale=tin=bt709:pin=bt709:min=bt709:t=smpte2084:p=bt2020:m=bt2020nc:npl=600,format=yuv420p10le")
    second = clips.made_once(context.scratch / "hdr10-second.mp4", "-f", "lavfi", "-i", picture, "-frames:v", RATE,
                             "-c:v", "libx265", "-preset", "ultrafast", "-b:v", f"{MEGABITS}M",
                             "-x265-params", f"log-level=error:bframes=0:open-gop=0:{GRADING}",
                             "-color_primaries", "bt2020", "-color_trc", "smpte2084", "-colorspace", "bt2020nc")
    return clips.made_once(context.scratch / "hdr10.mp4", "-stream_loop", -1, "-i", second, "-c", "copy",
                           "-frames:v", context.frames)


def to_sdr(contender: Contender) -> Contender:
    return Contender(contender.name, lambda job: [*contender.command(job), "--colorspace", "bt709"])


def check_sdr(name: str, path: Path) -> None:
    text = output_of("ffprobe", "-v", "error", "-select_streams", "v:0", "-show_streams", "-of", "json", path)
    if (transfer := json.loads(text)["streams"][0].get("color_transfer")) != "bt709":
        raise BenchError(f"{name} wrote the transfer {transfer}, not bt709")


def tonemap(context: Context) -> None:
    """4K HDR10 HEVC to 1080p SDR with --colorspace bt709 and x264: frames a second of the whole process."""
    contenders = [to_sdr(downshift(context, backend)) for backend in context.backends]
    contenders += [to_sdr(peer) for peer in peers() if context.with_peers and peer.name == HANDBRAKE]
    source = hdr10(context)
    entries = {each.name: (each, Job(source, context.scratch / f"sdr-{number}.mp4", context.frames, 1920, 1080,
                                     sharpen=False))
               for number, each in enumerate(contenders)}
    # Untimed: it fills the page cache, and the cache of compiled kernels.
    first, work = entries[contenders[0].name]
    first.run(work)
    costs = best_of(context.rounds, entries)
    for name, (_, job) in entries.items():
        check_sdr(name, job.output)
    print_race("x264 preset", {work.encoder_preset: (work.frames, costs)})
    megabits = source.stat().st_size * 8 * RATE / work.frames / 1e6
    print(f"\nSource: a synthetic clip at {RATE} frames a second and {megabits:.0f} Mb/s, looped. "
          f"{work.frames} frames, CRF {QUALITY}, best of {context.rounds}.")
