#include "api/problem/problem.h"
#include "clients/cli/action.h"
#include "clients/cli/load/load.h"
#include "clients/cli/terminal.h"
#include "core/base/system/version.h"

static const char HELP[] =
    "Usage: flipbook COMMAND [FLAG...]\n"
    "\n"
    "Draws and simulates Flipbook documents and Tiled maps. No server is needed.\n"
    "\n"
    "Commands:\n"
    "  render FILE -o OUT   writes a picture, an animation, a video or numbered frames\n"
    "  state FILE           prints the state at a tick, or over a range, as JSON\n"
    "  check FILE...        lists what is wrong with documents\n"
    "  load                 measures a server under load\n"
    "\n"
    "Examples:\n"
    "  flipbook render examples/julia.json --t 1000 -o julia.png\n"
    "  flipbook render examples/platformer.json --to 4000 -o level.gif\n"
    "  flipbook state examples/platformer.json --tick 60 --fields x,y\n"
    "\n"
    "`flipbook COMMAND --help` lists a command's flags; `flipbook --version` gives the version.\n"
    "Exit status: 0 done, 1 invalid or different, 2 wrong usage.\n";

static const struct {
    const char *name;
    Action action;
    const char *help;
} COMMANDS[] = {
    {"render", ACTION_RENDER,
     "Usage: flipbook render FILE -o OUT [FLAG...]\n"
     "\n"
     "Draws a document. OUT's name picks the format: .png, .jpg, .webp, .gif, .apng, .mp4, .webm,\n"
     ".rgba, numbered files such as frame-%04d.png, or - for PNGs on standard output.\n"
     "\n"
     "Examples:\n"
     "  flipbook render examples/julia.json --t 1000 --set.julia.cRe=-0.8 -o julia.png\n"
     "  flipbook render examples/platformer.json --to 4000 --fps 25 -o level.gif\n"
     "  flipbook render examples/traffic.json --toTick 10 -o frame-%04d.png\n"
     "  flipbook render examples/traffic.json --to 1000 -o traffic.mp4\n"
     "  flipbook render examples/julia.json --t 1000 -o old.png\n"
     "  flipbook render examples/julia.json --t 1000 --compare old.png --diff diff.png\n"},
    {"state", ACTION_STATE,
     "Usage: flipbook state FILE [FLAG...]\n"
     "\n"
     "Simulates a document, and prints its state as JSON: one line for each tick that is asked "
     "for.\n"
     "\n"
     "Examples:\n"
     "  flipbook state examples/platformer.json --tick 60\n"
     "  flipbook state examples/platformer.json --to 1000 --every 10 --fields x,y\n"},
    {"check", ACTION_CHECK,
     "Usage: flipbook check FILE... [FLAG...]\n"
     "\n"
     "Reads documents and the files that they use. Prints nothing if all is well, and else each\n"
     "error as file:line:column: what is wrong.\n"
     "\n"
     "Examples:\n"
     "  flipbook check examples/julia.json examples/platformer.json\n"},
};

static int run(size_t command, char *const *arguments) {
    Options options;
    Error err = {0};
    int status = EXIT_DONE;
    if (!options_read(&options, COMMANDS[command].action, arguments, &err)) {
        terminal_say("flipbook: %s", problem_detail(&err).text);
        terminal_say("See `flipbook %s --help`.", COMMANDS[command].name);
        status = EXIT_USAGE;
    } else if (options.wants_help) {
        fputs(COMMANDS[command].help, stdout);
        options_print_flags(options.action, stdout);
    } else {
        status = action_run(&options);
    }
    options_free(&options);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs(HELP, stderr);
        return EXIT_USAGE;
    }
    const char *name = argv[1];
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i].name) == 0) {
            return run(i, argv + 2);
        }
    }
    if (strcmp(name, "load") == 0) {
        return load_main(argv + 2);
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        fputs(HELP, stdout);
        return EXIT_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        printf("flipbook %s (engine %d)\n", version_string(), ENGINE_NUMBER);
        return EXIT_DONE;
    }
    terminal_say("flipbook: there is no command \"%s\"; there are render, state, check and load",
                 name);
    return EXIT_USAGE;
}
