// MP4 and WebM, through an ffmpeg child process. Of a request it sees only raw frames and numbers.
//
// ffmpeg writes to a file in memory and not to a pipe, because it must go back to put the length
// and the index at the front. Without those, players can neither show the length nor seek.
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/base/system/child.h"
#include "core/codec/movie/planes.h"
#include "core/codec/movie/writer.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

enum {
    DEFAULT_QUALITY = 70,
    KEY_FRAME_SECONDS = 2,
    THREADS_MAX = 8,
    LONGEST_FRAME_MS = 1000001,
    ARGUMENTS_MAX = 96,
    // What ffmpeg is charged to the memory budget. Its address space also holds stacks and
    // libraries that it hardly touches, so its hard limit is well above that.
    PROCESS_BYTES = 32 << 20,
    BYTES_A_PIXEL = 96,
    BYTES_A_PIXEL_AND_THREAD = 16,
    UNTOUCHED_BYTES = 512 << 20,
};

typedef struct Codec {
    const char *arguments;
    double worst_crf, best_crf; // At the qualities 0 and 100.
    bool keeps_alpha;
} Codec;

// A CRF of 0 would select H.264's lossless profile, which browsers and phones do not play.
static const Codec H264 = {
    .arguments = "-c:v libx264 -preset veryfast -profile:v high -x264-params cpu-independent=1 "
                 "-movflags +faststart -f mp4",
    .worst_crf = 51,
    .best_crf = 11,
};
static const Codec VP9 = {
    .arguments = "-c:v libvpx-vp9 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1 "
                 "-lag-in-frames 0 -f webm",
    .worst_crf = 63,
    .best_crf = 10,
    .keeps_alpha = true,
};

static const char COLOR_TAGS[] = "-color_range tv -colorspace bt709 -color_primaries bt709 "
                                 "-color_trc bt709";

typedef struct Video {
    const MovieDesc *desc; // NULL until the first frame, as all else is zero.
    const Codec *codec;
    Planes planes;
    Child child;
    size_t process_bytes, file_bytes; // Claimed from the memory budget.
} Video;

static void write_arguments(const Video *video, int threads, Buffer *out) {
    const MovieDesc *desc = video->desc;
    const Codec *codec = video->codec;
    double share = (desc->quality ? desc->quality : DEFAULT_QUALITY) / 100.0;
    buffer_add_string(out, "-nostdin -nostats -loglevel error -xerror -progress pipe:2 -y "
                           "-filter_threads 1 -threads 1 ");
    buffer_printf(out, "-f rawvideo -pixel_format %s -video_size %dx%d -framerate %.9f %s ",
                  video->planes.has_alpha ? "yuva420p" : "yuv420p", video->planes.width,
                  video->planes.height, desc->fps, COLOR_TAGS);
    buffer_printf(out, "-i pipe:0 -threads %d -g %.0f -crf %.0f %s %s ", threads,
                  ceil(KEY_FRAME_SECONDS * desc->fps),
                  codec->worst_crf + (codec->best_crf - codec->worst_crf) * share, COLOR_TAGS,
                  codec->arguments);
    // The same frames give the same bytes, so a player may fetch them in ranges.
    buffer_add_string(out, "-fflags +bitexact file:/proc/self/fd/1");
}

static bool start(Video *video, const MovieDesc *desc, Error *err) {
    const Codec *codec = desc->writer == &MP4_WRITER ? &H264 : &VP9;
    bool has_alpha = desc->transparent && codec->keeps_alpha;
    *video = (Video){desc, codec, planes_describe(desc->width, desc->height, has_alpha),
                     .child = CHILD_NONE};
    int threads = (int)maths_clamp(video->desc->threads, 1, THREADS_MAX);
    Planes *planes = &video->planes;
    size_t pixels = (size_t)planes->width * (size_t)planes->height * (planes->has_alpha ? 2 : 1);
    size_t bytes =
        PROCESS_BYTES + pixels * (BYTES_A_PIXEL + (size_t)threads * BYTES_A_PIXEL_AND_THREAD);
    if (bytes > mem_budget()) {
        return error_set(err, ERROR_LIMIT, "%s of this size needs %zu MiB of memory (--memory-mb)",
                         video->desc->writer->name, bytes >> 20);
    }
    if (!(planes->bytes = mem_alloc(planes->size)) || !mem_claim(bytes)) {
        return error_no_memory(err);
    }
    video->process_bytes = bytes;

    Buffer line = {0};
    write_arguments(video, threads, &line);
    const char *arguments[ARGUMENTS_MAX] = {video->desc->ffmpeg};
    char *rest = (char *)buffer_string(&line);
    for (size_t count = 1; !line.failed && rest; count++) {
        assert(count + 1 < ARGUMENTS_MAX);
        arguments[count] = strsep(&rest, " ");
    }
    ChildDesc child = {arguments, 2 * bytes + UNTOUCHED_BYTES, mem_budget()};
    bool ok = line.failed ? error_no_memory(err) : child_start(&video->child, &child, err);
    buffer_free(&line);
    return ok;
}

static bool claim_file(Video *video, Error *err) {
    size_t size = child_file_size(video->child.output) + child_file_size(video->child.log);
    if (size > video->file_bytes) {
        if (!mem_claim(size - video->file_bytes)) {
            return error_no_memory(err);
        }
        video->file_bytes = size;
    }
    return true;
}

// ffmpeg's log has its progress as lines of "key=value", among any complaints.
typedef struct Report {
    int64_t frames;
    bool has_ended;
    const char *complaint; // The first; or NULL.
} Report;

static Report read_report(char *log) {
    Report report = {0};
    for (char *line; (line = strsep(&log, "\n"));) {
        if (strncmp(line, "frame=", strlen("frame=")) == 0) {
            report.frames = strtoll(line + strlen("frame="), NULL, 10);
        } else if (*line && line[strcspn(line, "= ")] != '=' && !report.complaint) {
            report.complaint = line;
        }
        report.has_ended |= strcmp(line, "progress=end") == 0;
    }
    return report;
}

// Whether ffmpeg, which has exited, has written every frame.
static bool check_exit(const Video *video, Error *err) {
    Buffer log = {0};
    buffer_add_char(&log, '\n');
    if (!child_file_read(video->child.log, &log) || log.failed) {
        buffer_free(&log);
        return error_no_memory(err);
    }
    Report report = read_report((char *)buffer_string(&log));
    int status = video->child.status;
    bool ok = status == 0 && report.has_ended && report.frames == video->desc->frames &&
              child_file_size(video->child.output) > 0;
    if (WIFSIGNALED(status)) {
        error_set(err, ERROR_INTERNAL, "ffmpeg was killed by signal %d", WTERMSIG(status));
    } else if (!ok) {
        error_set(err, ERROR_INTERNAL, "ffmpeg exited with status %d%s%s", WEXITSTATUS(status),
                  report.complaint ? ": " : " before the video was whole",
                  report.complaint ? report.complaint : "");
    }
    buffer_free(&log);
    return ok;
}

static bool video_write(void *self, const Shot *shot, const Halt *halt, Buffer *out, Error *err) {
    Video *video = self;
    if (!shot->previous && !start(video, shot->desc, err)) {
        return false;
    }
    planes_update(&video->planes, shot->still, shot->previous);
    bool is_closed;
    if (!child_feed(&video->child, video->planes.bytes, video->planes.size, &is_closed, halt,
                    err) ||
        !claim_file(video, err)) {
        return false;
    }
    if (shot->next && !is_closed) {
        return true;
    }
    if (!child_finish(&video->child, halt, err) || !check_exit(video, err)) {
        return false;
    }
    if (is_closed) {
        return error_set(err, ERROR_INTERNAL, "ffmpeg did not read every frame");
    }
    mem_unclaim(video->process_bytes);
    video->process_bytes = 0;
    return child_file_read(video->child.output, out) || error_no_memory(err);
}

static bool video_check(const MovieDesc *desc, Error *err) {
    return desc->ffmpeg ||
           error_set(err, ERROR_PARAMETER,
                     "%s needs ffmpeg, which was not found: install it (apt install ffmpeg), or "
                     "give its path with --ffmpeg",
                     desc->writer->name);
}

static void video_release(void *self) {
    Video *video = self;
    if (video->desc) {
        child_close(&video->child);
    }
    mem_unclaim(video->process_bytes + video->file_bytes);
    mem_free(video->planes.bytes);
}

#define VIDEO_WRITER(name_)                                                                 \
    {                                                                                       \
        .name = (name_), .unit_ms = 1, .longest_delay = LONGEST_FRAME_MS, .is_video = true, \
        .is_written_last = true, .check = video_check, .state_size = sizeof(Video),         \
        .write = video_write, .release = video_release,                                     \
    }

const MovieWriter MP4_WRITER = VIDEO_WRITER("an MP4");
const MovieWriter WEBM_WRITER = VIDEO_WRITER("a WebM");
