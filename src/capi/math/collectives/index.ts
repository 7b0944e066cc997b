// NCCL and RCCL, whose functions have the same names.
import { Api } from "../../../names/abi/api.js";
import { apis } from "../../../names/abi/index.js";
import * as texts from "../../../names/abi/math/nccl.js";
import { int, out } from "../../bridge/c-types.js";
import { type ApiFunction, api, despiteFaults, NotYet } from "../../hip/define.js";
import { failureStatus, type MathLibrary, StatusError } from "../define.js";
import { communicatorFunctions } from "./communicators.js";
import { endGroup, failGroup, startGroup } from "./groups.js";
import { operationFunctions } from "./operations.js";
import { comm, reported } from "./state.js";

function isInProgress(thrown: unknown): boolean {
  return thrown instanceof StatusError && thrown.status === "InProgress";
}

/** A failure leaves its message for `ncclGetLastError`, and fails the group that the call is in. */
function reporting(definition: ApiFunction): ApiFunction {
  return {
    ...definition,
    handle(values, thread) {
      const fail = (thrown: unknown): never => {
        if (thrown instanceof NotYet || isInProgress(thrown)) throw thrown;
        failGroup(thread, thrown);
        throw reported(thread.program, thrown);
      };
      try {
        const outcome = definition.handle(values, thread);
        return outcome instanceof Promise ? outcome.catch(fail) : outcome;
      } catch (thrown) {
        return fail(thrown);
      }
    },
  };
}

const functions = {
  ...communicatorFunctions,
  ...operationFunctions,
  GroupStart: api({}, (_, thread) => startGroup(thread)),
  GroupEnd: api({}, (_, thread) => endGroup(thread)),
  CommGetAsyncError: despiteFaults(
    api({ comm, status: out(int) }, ({ comm: { failure, joined }, status }, { program }) => {
      const state = failure ? reported(program, failure) : new StatusError(joined ? "Success" : "InProgress", "");
      status.set(failureStatus(nccl, state));
    }),
  ),
};

const common = {
  prefix: "nccl",
  statusPrefix: "nccl",
  statuses: {
    hipErrorInvalidValue: "InvalidArgument",
    hipErrorInvalidDevice: "InvalidArgument",
    hipErrorIllegalState: "InvalidUsage",
    hipErrorNotSupported: "InvalidUsage",
    hipErrorOperatingSystem: "SystemError",
    otherwise: "UnhandledCudaError",
  },
  handlers: Object.fromEntries(Object.entries(functions).map(([name, definition]) => [name, reporting(definition)])),
};

export const nccl: MathLibrary = {
  ...common,
  soname: "libnccl.so.2",
  api: new Api(texts.nccl, apis.cudaRuntime),
  includes: ["cuda_runtime.h"],
  followsHip: false,
};

export const rccl: MathLibrary = {
  ...common,
  soname: "librccl.so.1",
  api: new Api(texts.rccl, apis.hip),
  includes: ["hip.h"],
  followsHip: true,
};
