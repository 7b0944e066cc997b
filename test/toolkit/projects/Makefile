NVCC ?= $(CUDA_HOME)/bin/nvcc

main: main.o whole.o
	g++ -o $@ -lcudart $^

%.o: sources/%.cu
	$(LAUNCHER) "$(NVCC)" -MMD -MP -c $< -o $@

%.o: sources/%.cpp
	"$(NVCC)" -MMD -MP -c $< -o $@

-include main.d whole.d
