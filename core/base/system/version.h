#pragma once

// The engine number. While it stays the same, state, hashes and decoded pixels never change. Raise
// it only when a wrong result is corrected.
enum { ENGINE_NUMBER = 2 };

const char *version_string(void); // Of this release, such as "0.1.0".
