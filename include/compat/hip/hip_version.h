#pragma once

#include <hipts/hip_version.h>
