#pragma once

#include <hipts/host/annotations.h>
