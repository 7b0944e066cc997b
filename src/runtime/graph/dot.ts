// A graph in Graphviz's DOT language, with child graphs as clusters.

import { detailsOf } from "../queue/tracer.js";
import { nameOf } from "../queue/work.js";
import { graphsIn, type NodeAction, tasksOf, type WorkGraph } from "./graph.js";

function labelOf(action: NodeAction, showsSymbols: boolean): string {
  const command = tasksOf(action).at(-1)?.command;
  if ("allocation" in action) return `${action.type}\nbytes: ${action.allocation.bytes}`;
  if (command === undefined) return action.type;
  const title = action.type === "kernel" || action.type === "host" ? nameOf(command) : action.type;
  const symbol = showsSymbols && command.kind === "launch" ? { symbol: command.kernel.signature.symbol } : {};
  return [
    title,
    ...Object.entries({ ...detailsOf(command), ...symbol }).map(([key, value]) => `${key}: ${value}`),
  ].join("\n");
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/\r?\n|\r/g, "\\n")}"`;
}

/** `showsSymbols` adds each kernel's mangled name. */
export function toDot(root: WorkGraph, showsSymbols = false): string {
  const lines = ["digraph {", "  node [shape=box];"];
  const graphs = [{ graph: root, owner: "" }];
  for (const [index, { graph, owner }] of graphs.entries()) {
    const prefix = index === 0 ? "n" : `g${index}n`;
    if (index > 0) lines.push(`  subgraph cluster_${index} {`, `  label=${quote(`graph of ${owner}`)};`);
    for (const node of graph.nodes) {
      lines.push(`  ${prefix}${node.id} [label=${quote(`${node.id}: ${labelOf(node.action, showsSymbols)}`)}];`);
      for (const nested of graphsIn(node.action)) graphs.push({ graph: nested, owner: `${prefix}${node.id}` });
      for (const dependency of node.dependencies) lines.push(`  ${prefix}${dependency.id} -> ${prefix}${node.id};`);
    }
    if (index > 0) lines.push("  }");
  }
  return `${lines.join("\n")}\n}\n`;
}
