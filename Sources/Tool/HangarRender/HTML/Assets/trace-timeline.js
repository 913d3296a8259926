/**
 * @typedef {Stretch & {item?: Item, lane?: Lane, thread: number}} Choice What is selected. Thread -1 is all.
 * @typedef {{lane: Lane, box: HTMLElement, track: HTMLElement}} LaneRow
 */

/** The lanes and what is selected in them. Titles and remarks are elements, and one canvas lies over the tracks. */
class Timeline {
  /** @type {number} In pixels, as are the next two. */
  static level = 18;
  /** @type {number} */
  static margin = 3;
  /** @type {number} */
  static ruler = 24;

  /**
   * @param {HTMLElement} root
   * @param {Trace} trace
   * @param {(choice: Choice) => void} report
   */
  constructor(root, trace, report) {
    /** @type {Trace} */
    this.trace = trace;
    /** @type {(choice: Choice) => void} */
    this.report = report;
    /** @type {Stretch} */
    this.whole = { from: 0, to: trace.data.end };
    /** @type {Stretch} */
    this.shown = this.whole;
    /** @type {?Choice} */
    this.choice = null;
    /** @type {boolean} */
    this.isDue = false;
    /** @type {LaneRow[]} */
    this.lanes = [];
    /** @type {HTMLCanvasElement} */
    this.canvas = element("canvas", { "aria-hidden": "true" });
    /** @type {HTMLCanvasElement} */
    this.overview = element("canvas", { "aria-hidden": "true" });
    /** @type {HTMLElement} */
    this.tip = element("div", { class: "tip", hidden: "" });
    /** @type {HTMLElement} */
    this.extent = element("output", { "aria-live": "off" });
    /** @type {LaneGroup[]} */
    const groups = makeLanes(trace);
    /** @type {HTMLElement} */
    this.board = element(
      "div",
      {
        class: "board",
        tabindex: "0",
        role: "application",
        "aria-label": "Timeline",
        "aria-describedby": "timeline-keys",
      },
      element("div", { style: `height:${Timeline.ruler}px` }),
      ...groups.map((group) => this.group(group)),
      this.canvas,
      this.tip,
    );
    /** @type {number} The lane that the arrow keys move along. */
    this.current = 0;
    /** @type {number} */
    const quiet = groups.filter((group) => group.isQuiet).length;
    /** @type {HTMLInputElement} */
    const more = element("input", { type: "checkbox" });
    more.addEventListener("change", () => this.board.classList.toggle("full", more.checked));
    root.append(
      timelineTools(this),
      element("div", { class: "overview" }, element("span", {}, "Whole run"), this.overview),
      this.board,
      quiet ? element("label", { class: "note" }, more, ` Show ${formatCount(quiet, "more thread")}`) : "",
      timelineLegend(this),
    );
    new ResizeObserver(() => this.draw()).observe(this.board);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  /**
   * @param {LaneGroup} group
   * @returns {HTMLElement}
   */
  group({ title, lanes, isQuiet }) {
    /** @type {LaneRow[]} */
    const rows = lanes.map((lane) => {
      /** @type {HTMLElement} */
      const track = element(
        "div",
        { class: "track", style: `height:${lane.levels * Timeline.level + 2 * Timeline.margin - 1}px` },
        lane.remark && element("span", {}, lane.remark),
      );
      /** @type {HTMLElement} */
      const name = element("span", { title: lane.title }, lane.title);
      return { lane, track, box: element("div", { class: "lane" }, name, track) };
    });
    this.lanes.push(...rows);
    return element("div", isQuiet ? { class: "quiet" } : {}, element("h4", {}, title), ...rows.map((row) => row.box));
  }

  /**
   * @param {Stretch} stretch
   * @returns {void}
   */
  show({ from, to }) {
    /** @type {number} */
    const length = Math.min(this.fit(to - from), this.whole.to);
    /** @type {number} */
    const start = Math.min(Math.max((from + to - length) / 2, 0), this.whole.to - length);
    this.shown = { from: start, to: start + length };
    this.draw();
  }

  /**
   * @param {number} length
   * @returns {number} No shorter than the clock's numbers can tell apart across the canvas.
   */
  fit(length) {
    return Math.max(length, 2e3, this.whole.to * 1e-10);
  }

  /**
   * @param {number} factor Above 1 shows more.
   * @param {number} [pivot] The time that stays put. Unless given, the selection's middle if that is in view.
   * @returns {void}
   */
  zoom(factor, pivot) {
    /** @type {Stretch} */
    const { from, to } = this.shown;
    /** @type {number} */
    const middle = this.choice ? (this.choice.from + this.choice.to) / 2 : -1;
    /** @type {number} */
    const still = pivot ?? (middle > from && middle < to ? middle : (from + to) / 2);
    /** @type {number} */
    const scale = this.fit((to - from) * factor) / (to - from);
    this.show({ from: still - (still - from) * scale, to: still + (to - still) * scale });
  }

  /**
   * @param {number} share Of what is shown.
   * @returns {void}
   */
  pan(share) {
    /** @type {number} */
    const step = (this.shown.to - this.shown.from) * share;
    this.show({ from: this.shown.from + step, to: this.shown.to + step });
  }

  /** @returns {void} */
  frame() {
    /** @type {Stretch} */
    const { from, to } = this.choice ?? this.whole;
    /** @type {number} An instant is shown with a frame on each side. */
    const margin = (to - from) / 4 || 16e6;
    this.show({ from: from - margin, to: to + margin });
  }

  /**
   * @param {Item} item
   * @param {Lane} [lane]
   * @returns {void}
   */
  chooseItem(item, lane) {
    lane ??= this.lanes.find((row) => row.lane.rows === item.rows && this.level(row.lane, item) >= 0)?.lane;
    this.current = Math.max(this.lanes.findIndex((row) => row.lane === lane), 0);
    this.choice = { ...this.trace.stretch(item), item, lane, thread: item.rows.thread };
    this.draw();
    this.report(this.choice);
  }

  /**
   * @param {Stretch} stretch
   * @param {number} thread
   * @returns {void}
   */
  chooseRange({ from, to }, thread = -1) {
    this.choice = { from, to, thread };
    this.draw();
    this.report(this.choice);
  }

  /**
   * @param {Item} item
   * @returns {void}
   */
  visit(item) {
    this.chooseItem(item);
    this.frame();
  }

  /**
   * @param {Lane} lane
   * @param {Item} item
   * @returns {number} Or -1, if the lane leaves it out.
   */
  level(lane, { row }) {
    return lane.strips.find(({ members }) => members[countBelow(members, row)] === row)?.level ?? -1;
  }

  /**
   * However often it is asked, it draws once a frame.
   * @returns {void}
   */
  draw() {
    if (!this.isDue) requestAnimationFrame(() => this.paint());
    this.isDue = true;
  }

  /** @returns {void} */
  paint() {
    this.isDue = false;
    /** @type {Painter} */
    const painter = new Painter(this.canvas, this.trace, this.shown);
    /** @type {LaneRow[]} */
    const open = this.lanes.filter((row) => row.track.offsetHeight);
    for (const { lane, track } of open) painter.ground(lane, track.offsetTop, track.offsetHeight);
    painter.ruler(Timeline.ruler);
    for (const { lane, track } of open) painter.lane(lane, track.offsetTop + Timeline.margin, Timeline.level);
    if (this.choice) painter.band(this.choice);
    for (const { lane, track } of open) {
      if (lane !== this.choice?.lane || !this.choice.item) continue;
      /** @type {number} */
      const top = track.offsetTop + Timeline.margin + this.level(lane, this.choice.item) * Timeline.level;
      /** @type {Stretch} */
      const own = { from: this.choice.item.rows.starts[this.choice.item.row], to: this.choice.to };
      painter.use("ink");
      painter.pen.lineWidth = 1.5;
      painter.pen.strokeRect(...painter.box(own, top, Timeline.level - 1));
    }

    /** @type {Painter} */
    const map = new Painter(this.overview, this.trace, this.whole);
    /** @type {(kind: string) => Lane[]} */
    const lanes = (kind) => this.lanes.map((row) => row.lane).filter((lane) => lane.kind === kind);
    for (const lane of lanes("samples").slice(0, 1)) map.lane(lane, 9, 9);
    for (const lane of [...lanes("hitches"), ...lanes("hangs")]) map.lane(lane, 2, 6);
    map.use("page", 0.65);
    map.pen.fillRect(0, 0, map.x(this.shown.from), map.height);
    map.pen.fillRect(map.x(this.shown.to), 0, map.width, map.height);
    map.use("accent");
    map.pen.strokeRect(...map.box(this.shown, 0.5, map.height - 1));

    /** @type {number} */
    const length = this.shown.to - this.shown.from;
    this.extent.textContent = `Showing ${formatTime(length)} from ${formatMoment(this.shown.from, length / 100)}`;
    this.lanes.forEach((row, place) => row.box.classList.toggle("current", place === this.current));
  }
}
