// What messages call templates and lambdas.
import assert from "node:assert/strict";
import { it } from "node:test";
import { folderWith } from "../compiler/support.js";
import { refusalOf, run } from "../program/run-support.js";
import { needsCpu } from "../support/devices.js";

const launches = (body) => `template <class Work, class... Tags> struct Wrapper { Work work; };
struct ATagWithALongName;
template <class Wrapped> __global__ void apply(Wrapped wrapped) { wrapped.work(); }
struct Missing { __device__ int operator()(int); };
int main() {
  int* values;
  cudaMalloc(&values, sizeof(int));
  auto work = [=] __device__() { ${body}; };
  using Tag = ATagWithALongName;
  apply<<<1, 1>>>(Wrapper<decltype(work), Tag, Tag, Tag, Tag, Tag>{work});
  cudaDeviceSynchronize();
}`;

it("a report shortens a kernel's name, and keeps its lambda", needsCpu, async (t) => {
  const cwd = folderWith(t, { "main.cu": launches("values[1] = 1") });
  const { stderr } = await run(["--check", "main.cu"], { cwd });
  assert.deepEqual(stderr.match(/apply<.*?>/g), Array(2).fill("apply<..., lambda at main.cu:8>"), stderr);
});

it("a refusal names an operator as the source does", needsCpu, async (t) => {
  const cwd = folderWith(t, { "main.cu": launches("*values = Missing()(1)") });
  assert.match(await refusalOf(["main.cu"], { cwd }), /a call of Missing::operator\(\), which has no definition/);
});
