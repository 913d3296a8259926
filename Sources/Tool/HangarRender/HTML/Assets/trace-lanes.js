/**
 * @typedef {object} Lane
 * @property {string} title
 * @property {string} kind
 * @property {?Rows} rows
 * @property {Strip[]} strips Later ones are drawn over earlier ones.
 * @property {number} levels
 * @property {string} remark Said in place of rows.
 * @property {number[][]} known The stretches in which it was recorded.
 * @typedef {{title: string, lanes: Lane[], isQuiet: boolean}} LaneGroup
 */

/** The rows of one colour on one level, indexed so that any stretch is summed up in two searches. */
class Strip {
  /**
   * @param {Rows} rows
   * @param {number[]} members
   * @param {number} level
   * @param {string} colour The name of a CSS variable.
   */
  constructor(rows, members, level, colour) {
    /** @type {Uint32Array} */
    this.members = Uint32Array.from(members);
    /** @type {number} */
    this.level = level;
    /** @type {string} */
    this.colour = colour;
    /** @type {Float64Array} */
    this.starts = new Float64Array(members.length);
    /** @type {Float64Array} The latest end so far. */
    this.reaches = new Float64Array(members.length);
    /** @type {Float64Array} The time in all those before. */
    this.sums = new Float64Array(members.length + 1);
    members.forEach((row, place) => {
      this.starts[place] = rows.starts[row];
      this.reaches[place] = Math.max(place && this.reaches[place - 1], rows.starts[row] + rows.lengths[row]);
      this.sums[place + 1] = this.sums[place] + (rows.kind === "samples" ? rows.amounts : rows.lengths)[row];
    });
  }
}

/**
 * Puts each row on the first level that is free, so that one inside another lies below it.
 * @param {Rows} rows
 * @param {number} limit Deeper rows share the last level.
 * @param {string[]} colours
 * @param {(row: number) => number} choose A row's colour, or -1 to leave it out.
 * @returns {Strip[]}
 */
function makeStrips(rows, limit, colours, choose) {
  /** @type {number[]} */
  const ends = Array(limit).fill(0);
  /** @type {number[][][]} */
  const members = colours.map(() => ends.map(() => []));
  for (let row = 0; row < rows.count; row++) {
    /** @type {number} */
    const colour = choose(row);
    if (colour < 0) continue;
    /** @type {number} */
    let level = 0;
    while (level < limit - 1 && ends[level] > rows.starts[row]) level++;
    ends[level] = rows.starts[row] + rows.lengths[row];
    members[colour][level].push(row);
  }
  return members
    .flatMap((levels, colour) => levels.map((list, level) => new Strip(rows, list, level, colours[colour])))
    .filter((strip) => strip.members.length);
}

/**
 * @param {Rows} rows
 * @param {number} slack Shorter gaps are passed over, which keeps the list short.
 * @returns {number[][]} The stretches that the rows fill.
 */
function covered(rows, slack) {
  /** @type {number[][]} */
  const stretches = [];
  rows.starts.forEach((start, row) => {
    /** @type {number[] | undefined} */
    const last = stretches.at(-1);
    if (last && start - last[1] < slack) last[1] = Math.max(last[1], start + rows.lengths[row]);
    else stretches.push([start, start + rows.lengths[row]]);
  });
  return stretches;
}

/**
 * How each lane is made from its rows.
 * @param {TraceData} data
 * @returns {Record<string, [kind: string, levels: number, colours: string[], (rows: Rows, row: number) => number]>}
 */
function laneRecipes(data) {
  /** @type {(rows: Rows, row: number) => number} */
  const severity = (rows, row) =>
    rows.tags[row] === Mark.check || rows.lengths[row] <= data.long ? -1 : Number(rows.lengths[row] > 2 * data.long);
  return {
    Hangs: ["hangs", 1, ["red"], () => 0],
    Hitches: ["hitches", 2, ["orange"], () => 0],
    "Update groups": ["groups", 2, ["group"], () => 0],
    "Long updates": ["updates", 3, ["orange", "red"], severity],
    "All updates": ["updates", 5, ["update", "wasted", "check", "update"], (rows, row) => rows.tags[row]],
    Writes: ["writes", 1, ["write"], () => 0],
    CPU: ["samples", 1, ["running"], (rows, row) => (data.states[rows.tags[row]] === "running" ? 0 : -1)],
    State: ["states", 1, ["blocked", "running", "starved"], (rows, row) => [1, 2][rows.tags[row]] ?? 0],
    "System calls": ["calls", 2, ["call"], () => 0],
    Signposts: ["signposts", 4, ["signpost"], () => 0],
  };
}

/**
 * A part with no rows keeps its lane, which says whether that is good news or none.
 * @param {Trace} trace
 * @returns {LaneGroup[]}
 */
function makeLanes(trace) {
  /** @type {TraceData} */
  const data = trace.data;
  /** @type {ReturnType<typeof laneRecipes>} */
  const recipes = laneRecipes(data);
  /** @type {(title: string, thread: number, isKept: boolean) => Lane[]} */
  const lanes = (title, thread, isKept) => {
    /** @type {(typeof recipes)[string]} */
    const [kind, limit, colours, choose] = recipes[title];
    /** @type {Rows[]} */
    const found = trace.all(kind, thread);
    /** @type {TraceData["parts"][string]} */
    const { known, absence } = data.parts[kind];
    if (!found.length) {
      /** @type {boolean} Other threads have rows, and this one may not have been followed. */
      const isPassedOver = kind !== "calls" && trace.all(kind).length > 0;
      /** @type {string} */
      const remark = isPassedOver ? "Unknown: none recorded for this thread" : absence;
      if (!isKept) return [];
      return [{ title, kind, rows: null, strips: [], levels: 1, remark, known: isPassedOver ? [] : known }];
    }
    return found.map((rows) => {
      /** @type {Strip[]} */
      const strips = makeStrips(rows, limit, colours, (row) => choose(rows, row));
      return {
        title: found.length > 1 ? `${title}, ${data.threads[rows.thread]}` : title,
        kind,
        rows,
        strips,
        levels: kind === "samples" ? 2 : Math.max(0, ...strips.map((strip) => strip.level)) + 1,
        remark: strips.length ? "" : kind === "updates" ? "None over 0.5 ms" : "No sample while running",
        known: kind === "states" ? covered(rows, data.end / 5000) : known,
      };
    });
  };
  /** @type {string[]} */
  const updates = trace.all("updates").length ? ["Long updates", "All updates"] : ["Long updates"];
  /** @type {string[]} */
  const own = ["CPU", "State", "System calls", "Signposts"];
  /** @type {LaneGroup[]} */
  const threads = data.threads
    .map((title, thread) => ({ title, thread }))
    .filter(({ thread }) => own.some((title) => trace.all(recipes[title][0], thread).length))
    .map(({ title, thread }, place) => ({
      title,
      lanes: own.flatMap((name) => lanes(name, thread, !place && (name !== "Signposts" || !trace.all("signposts")[0]))),
      isQuiet: place >= 3,
    }));
  return [
    { title: "Responsiveness", lanes: ["Hangs", "Hitches"].flatMap((title) => lanes(title, -1, true)), isQuiet: false },
    {
      title: "Views",
      lanes: ["Update groups", ...updates, "Writes"].flatMap((title) => lanes(title, -1, title !== "Writes")),
      isQuiet: false,
    },
    ...(threads.length
      ? threads
      : [{ title: "Threads", lanes: own.flatMap((name) => lanes(name, -1, true)), isQuiet: false }]),
  ];
}

/**
 * @param {Lane} lane
 * @param {number} level
 * @param {number} time
 * @param {number} slack How far off a row may be.
 * @returns {?Item} The nearest and, of those equally near, the one drawn on top.
 */
function itemAt({ rows, strips, kind }, level, time, slack) {
  if (!rows || kind === "samples") return null;
  /** @type {?Item} */
  let item = null;
  for (const strip of strips.filter((strip) => strip.level === level)) {
    /** @type {number} */
    const next = countBelow(strip.starts, time);
    for (const place of [countBelow(strip.reaches, time), next - 1, next]) {
      /** @type {number} */
      const row = strip.members[place];
      /** @type {number} Past either end of the strip it is NaN, which is never near. */
      const distance = Math.max(rows.starts[row] - time, time - rows.starts[row] - rows.lengths[row], 0);
      if (distance <= slack) [item, slack] = [{ rows, row }, distance];
    }
  }
  return item;
}

/**
 * @param {Lane} lane
 * @param {number} row
 * @param {number} step 1 or -1.
 * @returns {?Item} The lane's next row after this one, or the one before.
 */
function itemBeside({ rows, strips, kind }, row, step) {
  if (!rows || kind === "samples" || !strips.length) return null;
  /** @type {number[]} */
  const near = strips.flatMap(({ members }) => {
    /** @type {number} */
    const place = countBelow(members, step > 0 ? row + 1 : row) - (step > 0 ? 0 : 1);
    return place >= 0 && place < members.length ? [members[place]] : [];
  });
  return near.length ? { rows, row: step > 0 ? Math.min(...near) : Math.max(...near) } : null;
}
