// Whether a kernel node is cooperative. That is an attribute of the node, so it outlasts a change of its parameters.
import type { LaunchCommand } from "../../backends/commands.js";
import { type NodeAction, tasksOf } from "../../runtime/graph/graph.js";
import { checkLaunchShape, launchCommand } from "../../runtime/launch/launch.js";
import type { Launch } from "./launches.js";
import { HostThread } from "./state/thread.js";

/** Of a kernel node. */
export function commandOf(action: NodeAction): LaunchCommand {
  const { command } = tasksOf(action)[0]!;
  return (command.kind === "supervised" ? command.launch : command) as LaunchCommand;
}

export function cooperates(action: NodeAction): boolean {
  return action.type === "kernel" && commandOf(action).cooperative;
}

/** The same launch, with the same arguments. Any other kind of action is returned as it is. */
export function withCooperation(action: NodeAction, cooperative: boolean): NodeAction {
  if (action.type !== "kernel" || cooperates(action) === cooperative) return action;
  const launch = { ...(action.parameters as Launch), cooperative };
  const { accesses } = action.tasks[0]!;
  const device = HostThread.current.program.devices.find(({ context }) => context === accesses[0]!.resource.context)!;
  const kernel = launch.kernel.on(device);
  checkLaunchShape(kernel, launch);
  const { args, argsOffset } = commandOf(action);
  const command = launchCommand(kernel, launch, args, argsOffset);
  return { type: "kernel", tasks: [{ command, accesses }], parameters: launch };
}
