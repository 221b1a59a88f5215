// `flipbook load`: drives a server with one document, and reports how it held up.
#pragma once

// `argv[0]` is "load". Returns the exit status.
int load_main(int argc, char **argv);
