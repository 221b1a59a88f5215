// Tells which part of a session's past, made by an earlier engine, this one still reproduces.
#pragma once

#include "server/sessions/log/cursor.h"

// ERROR_GONE unless simulating from the stored snapshot that serves `tick` arrives at the next one.
// It may wait for the store.
Verifier upgrade_verify;
