// Knows nothing of CUDA, and loads, uses and unloads each plug-in that it is given. With OVERRUN it also has one copy
// more than a buffer holds.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  for (int index = 1; index < argc; index++) {
    void* plugin = dlopen(argv[index], RTLD_NOW);
    if (!plugin) return puts(dlerror());
    printf("used %d, ", ((int (*)(void))dlsym(plugin, "use"))());
    void* buffer = malloc(16);
    ((int (*)(void*, size_t))dlsym(plugin, "copyFromDevice"))(buffer, getenv("OVERRUN") ? 20 : 16);
    free(buffer);
    dlclose(plugin);
  }
  return 0;
}
