#pragma once

#include <hipts/device.h>
