// `flipbook load`: drives a server with a document or a URL, and reports how it held up.
#pragma once

// `words` begins after "load", and ends with NULL. Returns the exit status.
int load_main(char *const *words);
