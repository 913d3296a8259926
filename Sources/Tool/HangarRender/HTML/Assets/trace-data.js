"use strict";

/**
 * What TraceChart+JSON.swift writes. Times are nanoseconds, and a column of numbers is a string for `unpack`.
 * @typedef {object} TraceData
 * @property {number} end
 * @property {boolean} isOwn Whether the monitor made it.
 * @property {boolean} hasTimedSamples Otherwise the time that a sample stands for is inferred.
 * @property {number} long Past this an update is orange, and past twice this red.
 * @property {string[]} threads
 * @property {string[]} states
 * @property {string[]} texts The first is empty.
 * @property {Record<string, {known: number[][], absence: string}>} parts By kind.
 * @property {PackedRows[]} lanes
 * @property {PackedStacks} stacks
 * @property {ViewData[]} views
 * @property {Record<number, string[][]>} writerStacks Each function and its place, innermost first.
 */

/**
 * @typedef {Record<"kind" | "gaps" | "lengths" | "names" | "notes" | "tags" | "stacks" | "amounts", string>
 *   & Record<"thread" | "count" | "total", number>} PackedRows
 * @typedef {{count: number, callers: string, labels: string} & Record<"names" | "binaries" | "roles", string[]>}
 *   PackedStacks A caller is given by how far back it is.
 * @typedef {{from: number, to: number}} Stretch
 * @typedef {{rows: Rows, row: number}} Item
 */

/** An update's tag, as TraceChart.Mark numbers them. */
const Mark = Object.freeze({ ran: 0, unnecessary: 1, check: 2, unfinished: 3 });

/** @type {Record<string, string>} */
const stateWords = {
  running: "Running",
  starved: "Waiting for a CPU",
  blockedOnLock: "Blocked on a lock or condition",
  blockedOnFile: "Blocked on a file",
  blockedOnNetworkOrIPC: "Blocked on the network or IPC",
  asleep: "Asleep",
  blocked: "Blocked",
};

/**
 * @param {string} packed
 * @param {number} count
 * @returns {Float64Array} Times pass 32 bits, so this multiplies where it might shift.
 */
function unpack(packed, count) {
  /** @type {string} */
  const bytes = atob(packed);
  /** @type {Float64Array} */
  const numbers = new Float64Array(count);
  for (let at = 0, place = 0, scale = 1; at < bytes.length; at++) {
    numbers[place] += (bytes.charCodeAt(at) & 127) * scale;
    if (bytes.charCodeAt(at) < 128) place++;
    scale = bytes.charCodeAt(at) < 128 ? 1 : scale * 128;
  }
  return numbers;
}

/**
 * @param {Float64Array | Uint32Array} sorted
 * @param {number} value
 * @returns {number} How many are below the value.
 */
function countBelow(sorted, value) {
  /** @type {number} */
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    /** @type {number} */
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** One kind of row on one thread, by start. TraceChart.Row says what the columns mean. */
class Rows {
  /** @param {PackedRows} packed */
  constructor(packed) {
    /** @type {string} */
    this.kind = packed.kind;
    /** @type {number} */
    this.thread = packed.thread;
    /** @type {number} */
    this.count = packed.count;
    /** @type {boolean} */
    this.isThinned = packed.count < packed.total;
    /** @type {Float64Array} */
    this.starts = unpack(packed.gaps, this.count);
    for (let row = 1; row < this.count; row++) this.starts[row] += this.starts[row - 1];
    /** @type {Float64Array} */
    this.lengths = unpack(packed.lengths, this.count);
    /** @type {Float64Array} */
    this.amounts = unpack(packed.amounts, this.count);
    /** @type {Uint32Array} */
    this.names = new Uint32Array(unpack(packed.names, this.count));
    /** @type {Uint32Array} */
    this.notes = new Uint32Array(unpack(packed.notes, this.count));
    /** @type {Uint8Array} */
    this.tags = new Uint8Array(unpack(packed.tags, this.count));
    /** @type {Uint32Array} Counted from 1, with 0 for none. */
    this.stacks = new Uint32Array(unpack(packed.stacks, this.count));
  }

  /**
   * Visits each row that has a part in a stretch, with the length of that part.
   * @param {Stretch} stretch
   * @param {(row: number, length: number) => void} visit
   * @returns {void}
   */
  within({ from, to }, visit) {
    for (let row = 0, end = countBelow(this.starts, to); row < end; row++) {
      /** @type {number} */
      const length = Math.min(this.starts[row] + this.lengths[row], to) - Math.max(this.starts[row], from);
      if (length > 0 || this.starts[row] >= from) visit(row, length);
    }
  }
}

/** A recording, unpacked. It touches no element. */
class Trace {
  /** @param {TraceData} data */
  constructor(data) {
    /** @type {TraceData} */
    this.data = data;
    /** @type {Rows[]} */
    this.rows = data.lanes.map((packed) => new Rows(packed));
    /** @type {Float64Array} By stack, as rows count them. */
    this.callers = new Float64Array(data.stacks.count + 1);
    this.callers.set(unpack(data.stacks.callers, data.stacks.count).map((back, stack) => stack + 1 - back), 1);
    /** @type {Float64Array} */
    this.labels = new Float64Array(data.stacks.count + 1);
    this.labels.set(unpack(data.stacks.labels, data.stacks.count), 1);
  }

  /**
   * @param {string} kind
   * @param {number} thread Or -1 for all.
   * @returns {Rows[]}
   */
  all(kind, thread = -1) {
    return this.rows.filter((rows) => rows.kind === kind && (thread < 0 || rows.thread === thread));
  }

  /**
   * @param {string} kind
   * @param {number} limit
   * @param {(item: Item) => boolean} admits
   * @returns {Item[]} Longest first.
   */
  longest(kind, limit, admits = () => true) {
    /** @type {Item[]} */
    let found = [];
    /** @type {(item?: Item) => number} */
    const length = (item) => item?.rows.lengths[item.row] ?? -1;
    for (const rows of this.all(kind)) {
      for (let row = 0; row < rows.count; row++) {
        if (rows.lengths[row] <= length(found[limit - 1]) || !admits({ rows, row })) continue;
        found = [...found, { rows, row }].sort((left, right) => length(right) - length(left)).slice(0, limit);
      }
    }
    return found;
  }

  /**
   * @param {Item} item
   * @returns {Stretch} For a hitch, it starts when the work on the late frame began.
   */
  stretch({ rows, row }) {
    /** @type {number} */
    const lead = rows.kind === "hitches" ? rows.amounts[row] : 0;
    return { from: Math.max(rows.starts[row] - lead, 0), to: rows.starts[row] + rows.lengths[row] };
  }

  /**
   * @param {Item} item
   * @returns {string}
   */
  title({ rows, row }) {
    /** @type {string} */
    const name = this.data.texts[rows.names[row]];
    if (rows.kind === "states") return stateWords[this.data.states[rows.tags[row]]];
    if (rows.kind === "hitches") return name ? `Hitch: ${name}` : "Hitch";
    return name || { hangs: "Hang", groups: "Update group", calls: "Unknown call" }[rows.kind] || "Unnamed";
  }

  /**
   * @param {Item} item
   * @returns {string} Its figures, in words.
   */
  describe({ rows, row }) {
    /** @type {string} */
    const note = this.data.texts[rows.notes[row]];
    /** @type {string} */
    const length = rows.lengths[row] ? formatTime(rows.lengths[row]) + (rows.kind === "hitches" ? " late" : "") : "";
    /** @type {string[]} */
    const marks = ["", "unnecessary: it changed nothing", "a check that ended without a run", "not finished"];
    return [
      length,
      `at ${formatMoment(rows.starts[row])}`,
      rows.kind === "updates" && marks[rows.tags[row]],
      note && ({ updates: "because of ", writes: "written by ", calls: "on " }[rows.kind] ?? "") + note,
    ].filter(Boolean).join(" · ");
  }
}

/**
 * @param {number} time
 * @returns {string}
 */
function formatTime(time) {
  if (time > 0 && time < 999_500) return `${Number((time / 1e3).toPrecision(3))} µs`;
  return formatAmount(time / 1e9, "seconds");
}

/**
 * @param {number} time
 * @param {number} grain The smallest difference that must show.
 * @returns {string} A place on the recording's clock.
 */
function formatMoment(time, grain = 1e6) {
  return `${(time / 1e9).toFixed(Math.min(Math.max(9 - Math.floor(Math.log10(grain) + 1e-9), 0), 9))} s`;
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function formatCount(count, noun = "") {
  return count.toLocaleString("en-US") + (noun && ` ${noun}${count === 1 ? "" : "s"}`);
}
