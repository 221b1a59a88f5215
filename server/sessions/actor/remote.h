// Turns a message from another node into a call to its session, and sends back the answer.
#pragma once

#include "server/cluster/relay.h"

MessageHandler remote_receive; // Its user is the Sessions.
