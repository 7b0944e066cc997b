#pragma once

#include <hipts/host/hip.h>
