#pragma once

#include <hipts/cooperative_groups.h>
