#include <thrust/version.h>

int versionForHostCompiler() { return THRUST_VERSION; }
