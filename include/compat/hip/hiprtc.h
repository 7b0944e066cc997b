#pragma once

#include <hipts/host/hiprtc.h>
