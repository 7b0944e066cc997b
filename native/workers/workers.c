// The workers' library, as one unit: it builds sooner that way, and inlines across files.
// clang-format off
#include "alignment.c"
#include "barriers.c"
#include "client.c"
#include "cores.c"
#include "debugging.c"
#include "execute.c"
#include "faults.c"
#include "fibres.c"
#include "hosting.c"
#include "lanes.c"
#include "pool.c"
#include "progress.c"
#include "queue.c"
#include "sharing.c"

#ifdef HIPTS_CHECK
#include "../check/access.c"
#include "../check/arenas.c"
#include "../check/facts.c"
#include "../check/findings.c"
#include "../check/guards.c"
#include "../check/heap.c"
#include "../check/lines.c"
#include "../check/sync_points.c"
#include "../check/objects.c"
#include "../check/order.c"
#include "../check/plain.c"
#include "../check/races.c"
#include "../check/runs.c"
#include "../check/services.c"
#include "../check/tables.c"
#include "../check/traces.c"
#include "../check/transfers.c"
#include "../check/trials.c"
#include "../check/warps.c"
#endif

// The functions that must run where the workers do.
static const Service services[] = {
    SERVICE(hipts_start_pool), SERVICE(hipts_program_client), SERVICE(hipts_allocate), SERVICE(hipts_free),
    SERVICE(hipts_abort), SERVICE(hipts_move_to_file),
#ifdef HIPTS_CHECK
    SERVICE(hipts_check_open), SERVICE(hipts_check_close), SERVICE(hipts_check_allocate),
    SERVICE(hipts_check_register), SERVICE(hipts_check_divide), SERVICE(hipts_check_free),
    SERVICE(hipts_check_discard), SERVICE(hipts_check_reveal), SERVICE(hipts_check_describe),
    SERVICE(hipts_check_begin), SERVICE(hipts_check_end), SERVICE(hipts_check_leaks),
    SERVICE(hipts_check_follow_uses), SERVICE(hipts_check_excuse), SERVICE(hipts_check_guard),
    SERVICE(hipts_check_lift_guards), SERVICE(hipts_check_is_stalled),
#endif
    {0},
};
// clang-format on

#ifdef HIPTS_CHECK
EXPORT const Workers hipts_checked_workers = {hostPool, services};
#else
EXPORT const Workers hipts_plain_workers = {hostPool, services};
#endif
