// Calls from a kernel to the host, and the parts of the C library that need the runtime: printf, assert and the heap.
//
// All that touches the channel is a template, so a module that never calls the host has no trace of it.
#pragma once

#include "declare.h"
#include "print.h"
#include "c_library.h"
