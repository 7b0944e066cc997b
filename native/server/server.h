// What the parts of the server's native side share.
#pragma once

#include "../library/shared.h"

extern Shared* shared;

// channel.c. A thread that fetches the server from its event loop.
void* answerBell(void* unused);
