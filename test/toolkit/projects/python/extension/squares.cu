// A Python module with one function, which adds up the first squares in a kernel.
#include <Python.h>

__managed__ int total;

__global__ void addSquares() { atomicAdd(&total, threadIdx.x * threadIdx.x); }

static PyObject* sumBelow(PyObject*, PyObject* count) {
  total = 0;
  addSquares<<<1, PyLong_AsLong(count)>>>();
  const cudaError_t status = cudaDeviceSynchronize();
  return status ? PyErr_Format(PyExc_RuntimeError, "%s", cudaGetErrorString(status)) : PyLong_FromLong(total);
}

static PyMethodDef methods[] = {{"sum_below", sumBelow, METH_O, nullptr}, {}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "squares", nullptr, -1, methods};

PyMODINIT_FUNC PyInit_squares() { return PyModule_Create(&definition); }
