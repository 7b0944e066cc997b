#pragma once

#include <hipts/version.h>
