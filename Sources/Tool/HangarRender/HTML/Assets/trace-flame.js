/** @type {{share: number, depth: number}} Frames under this share of the whole, or past this depth, are folded. */
const flameLimits = { share: 1 / 2000, depth: 200 };

/**
 * The stacks of a selection: its samples, and its waits in system calls, each under a frame that says so.
 * @param {Trace} trace
 * @param {Choice} choice
 * @returns {{data: FlameData, samples: number, waited: number}}
 */
function flameOf(trace, choice) {
  /** @type {Float64Array} By stack, in seconds. Stack 0 is the whole. */
  const weights = new Float64Array(trace.callers.length);
  /** @type {Map<number, Map<string, number>>} What ended in each stack without running there. */
  const ends = new Map();
  /** @type {(stack: number, time: number, end: string) => void} */
  const add = (stack, time, end) => {
    weights[stack] += time / 1e9;
    if (!end || !time) return;
    /** @type {Map<string, number>} */
    const known = ends.get(stack) ?? new Map();
    ends.set(stack, known.set(end, (known.get(end) ?? 0) + time / 1e9));
  };
  /** @type {number[]} */
  let [samples, waited] = [0, 0];
  for (const rows of trace.all("samples", choice.thread)) {
    rows.within(choice, (row) => {
      samples++;
      /** @type {string} */
      const endIfRunning = rows.stacks[row] ? "" : "(no stack)";
      add(rows.stacks[row], rows.amounts[row], rows.tags[row] ? "(not running)" : endIfRunning);
    });
  }
  for (const rows of trace.all("waits", choice.thread)) {
    rows.within(choice, (row, length) => {
      /** @type {number} */
      const time = (rows.amounts[row] * length) / rows.lengths[row];
      waited += time;
      add(rows.stacks[row], time, `(in ${trace.data.texts[rows.names[row]] || "a system call"})`);
    });
  }
  for (let stack = weights.length - 1; stack > 0; stack--) weights[trace.callers[stack]] += weights[stack];
  return { data: foldStacks(trace, weights, ends), samples, waited };
}

/**
 * @param {Trace} trace
 * @param {Float64Array} weights With the callees'.
 * @param {Map<number, Map<string, number>>} ends
 * @returns {FlameData} Each frame has a label of its own.
 */
function foldStacks(trace, weights, ends) {
  /** @type {FlameData} */
  const data = {
    unit: "seconds", suffix: "", names: [], binaries: [], roles: [],
    parents: [], labels: [], weights: [], difference: null,
  };
  /** @type {(parent: number, weight: number, name: string, role: string, binary?: string) => number} */
  const add = (parent, weight, name, role, binary = "") => {
    data.parents.push(parent);
    data.weights.push(weight);
    data.names.push(name);
    data.roles.push(role);
    data.binaries.push(binary);
    return data.labels.push(data.labels.length) - 1;
  };
  /** @type {PackedStacks} */
  const { names, roles, binaries } = trace.data.stacks;
  /** @type {Map<number, {frame: number, depth: number, folded: number}>} By stack. */
  const kept = new Map([[0, { frame: add(-1, weights[0], "All", "all"), depth: 0, folded: 0 }]]);
  for (let stack = 1; stack < weights.length; stack++) {
    /** @type {ReturnType<typeof kept.get>} */
    const caller = weights[stack] ? kept.get(trace.callers[stack]) : undefined;
    if (!caller) continue;
    if (weights[stack] < weights[0] * flameLimits.share || caller.depth >= flameLimits.depth) {
      caller.folded += weights[stack];
      continue;
    }
    /** @type {number} */
    const label = trace.labels[stack];
    /** @type {number} */
    const frame = add(caller.frame, weights[stack], names[label], roles[label], binaries[label]);
    kept.set(stack, { frame, depth: caller.depth + 1, folded: 0 });
  }
  for (const [stack, { frame, depth, folded }] of kept) {
    for (const [name, weight] of ends.get(stack) ?? []) add(frame, weight, name, "waiting");
    if (folded) add(frame, folded, depth < flameLimits.depth ? "Thin frames" : "Deeper frames", "folded");
  }
  return data;
}
