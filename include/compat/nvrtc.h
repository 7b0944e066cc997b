#pragma once

#include <hipts/host/nvrtc.h>
