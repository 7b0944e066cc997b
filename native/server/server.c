// The server's native side, as one unit.
#include "../library/shared.c"
#include "channel.c"
#include "life.c"
