/** Turns the pointer, the wheel and the keys into a timeline's moves. */
class TimelineInput {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    /** @type {Timeline} */
    this.timeline = timeline;
    /** @type {Map<number, number>} Where each pointer that is down last was. */
    this.pointers = new Map();
    /** @type {{x: number, time: number, thread: number, pans: boolean, hasMoved: boolean}} */
    this.drag = { x: 0, time: 0, thread: -1, pans: false, hasMoved: false };
    /** @type {Timeline} */
    const { canvas, overview, board, tip } = timeline;
    canvas.addEventListener("pointerdown", (event) => this.begin(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.end(event));
    canvas.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("pointerleave", () => (tip.hidden = true));
    canvas.addEventListener("dblclick", () => timeline.frame());
    canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
    overview.addEventListener("pointerdown", (event) => {
      overview.setPointerCapture(event.pointerId);
      this.centre(event);
    });
    overview.addEventListener("pointermove", (event) => event.buttons && this.centre(event));
    board.addEventListener("keydown", (event) => {
      if (!event.altKey && !event.ctrlKey && !event.metaKey && this.press(event.key)) event.preventDefault();
    });
  }

  /**
   * @param {MouseEvent} event
   * @returns {{time: number, lane?: Lane, item: ?Item}} What is under it.
   */
  find({ offsetX, offsetY }) {
    /** @type {Timeline} */
    const { shown, canvas, lanes } = this.timeline;
    /** @type {number} */
    const pixel = (shown.to - shown.from) / canvas.clientWidth;
    /** @type {number} */
    const time = Math.min(Math.max(shown.from + offsetX * pixel, shown.from), shown.to);
    /** @type {LaneRow | undefined} */
    const row = lanes.find(({ track }) => offsetY >= track.offsetTop && offsetY < track.offsetTop + track.offsetHeight);
    if (!row) return { time, item: null };
    /** @type {number} */
    const level = Math.floor(Math.max(offsetY - row.track.offsetTop - Timeline.margin, 0) / Timeline.level);
    return { time, lane: row.lane, item: itemAt(row.lane, Math.min(level, row.lane.levels - 1), time, 5 * pixel) };
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  begin(event) {
    if (event.button !== 0) return;
    /** @type {ReturnType<TimelineInput["find"]>} */
    const { time, lane } = this.find(event);
    /** @type {boolean} */
    const pans = event.pointerType === "touch" || event.shiftKey || event.offsetY < Timeline.ruler;
    /** @type {number} */
    const thread = lane?.rows && lane.kind !== "writes" ? lane.rows.thread : -1;
    this.drag = { x: event.offsetX, time, thread, pans, hasMoved: this.pointers.size > 0 };
    this.pointers.set(event.pointerId, event.offsetX);
    this.timeline.canvas.setPointerCapture(event.pointerId);
    this.timeline.tip.hidden = true;
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  move(event) {
    /** @type {Timeline} */
    const timeline = this.timeline;
    /** @type {number | undefined} */
    const last = this.pointers.get(event.pointerId);
    if (last === undefined) return this.hover(event);
    this.drag.hasMoved ||= Math.abs(event.offsetX - this.drag.x) > 4;
    if (!this.drag.hasMoved) return;
    /** @type {number | undefined} The other finger of a pinch. */
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.pointers.set(event.pointerId, event.offsetX);
    if (other !== undefined) {
      /** @type {number} */
      const pivot =
        timeline.shown.from + ((timeline.shown.to - timeline.shown.from) * other) / timeline.canvas.clientWidth;
      timeline.zoom(Math.max(Math.abs(last - other), 20) / Math.max(Math.abs(event.offsetX - other), 20), pivot);
    } else if (this.drag.pans) {
      timeline.pan((last - event.offsetX) / timeline.canvas.clientWidth);
    } else {
      /** @type {number[]} */
      const ends = [this.drag.time, this.find(event).time];
      timeline.choice = { from: Math.min(...ends), to: Math.max(...ends), thread: this.drag.thread };
      timeline.draw();
    }
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  end(event) {
    if (!this.pointers.delete(event.pointerId)) return;
    /** @type {ReturnType<TimelineInput["find"]>} */
    const { item, lane } = this.find(event);
    if (!this.drag.hasMoved && item) this.timeline.chooseItem(item, lane);
    if (this.drag.hasMoved && !this.drag.pans && this.timeline.choice) {
      this.timeline.chooseRange(this.timeline.choice, this.drag.thread);
    }
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  hover(event) {
    /** @type {Timeline} */
    const { tip, trace, canvas } = this.timeline;
    /** @type {?Item} */
    const item = this.find(event).item;
    canvas.style.cursor = item ? "pointer" : event.offsetY < Timeline.ruler ? "grab" : "crosshair";
    tip.hidden = !item;
    if (!item) return;
    tip.replaceChildren(element("b", {}, trace.title(item)), element("small", {}, trace.describe(item)));
    /** @type {number} */
    const left = Math.min(event.offsetX + 12, canvas.clientWidth - tip.offsetWidth) + canvas.offsetLeft;
    tip.style.translate = `${Math.max(left, 0)}px ${event.offsetY + 18}px`;
  }

  /**
   * A plain turn of the wheel is left to scroll the page. A trackpad's pinch comes as one with Ctrl.
   * @param {WheelEvent} event
   * @returns {void}
   */
  scroll(event) {
    /** @type {number} */
    const across = event.deltaX || (event.shiftKey ? event.deltaY : 0);
    if (event.ctrlKey || event.metaKey) {
      this.timeline.zoom(2 ** (Math.min(Math.max(event.deltaY, -40), 40) / 70), this.find(event).time);
    } else if (event.shiftKey || Math.abs(across) > Math.abs(event.deltaY)) {
      this.timeline.pan(across / this.timeline.canvas.clientWidth);
    } else {
      return;
    }
    this.timeline.tip.hidden = true;
    event.preventDefault();
  }

  /**
   * @param {PointerEvent} event On the overview.
   * @returns {void}
   */
  centre({ offsetX }) {
    /** @type {Timeline} */
    const { shown, whole, overview } = this.timeline;
    this.timeline.pan(((offsetX / overview.clientWidth) * whole.to - shown.from) / (shown.to - shown.from) - 0.5);
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key meant something.
   */
  press(key) {
    /** @type {Timeline} */
    const timeline = this.timeline;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      arrowleft: () => this.along(-1),
      arrowright: () => this.along(1),
      arrowup: () => this.across(-1),
      arrowdown: () => this.across(1),
      w: () => timeline.zoom(0.7),
      s: () => timeline.zoom(1 / 0.7),
      a: () => timeline.pan(-0.15),
      d: () => timeline.pan(0.15),
      enter: () => timeline.frame(),
      escape: () => timeline.show(timeline.whole),
    };
    actions[key.toLowerCase()]?.();
    return key.toLowerCase() in actions;
  }

  /**
   * @param {number} step
   * @returns {void}
   */
  along(step) {
    /** @type {Timeline} */
    const { choice, shown, lanes, current } = this.timeline;
    /** @type {Lane} */
    const lane = lanes[current].lane;
    if (!lane.rows) return;
    /** @type {number} */
    const row =
      choice?.item && choice.lane === lane
        ? choice.item.row
        : countBelow(lane.rows.starts, (choice ?? shown).from) - (step > 0 ? 1 : 0);
    this.reach(itemBeside(lane, row, step), lane);
  }

  /**
   * Goes to the next lane that has spans, and there to the first from the selection's start, or else the last.
   * @param {number} step
   * @returns {void}
   */
  across(step) {
    /** @type {Timeline} */
    const { choice, shown, lanes, current } = this.timeline;
    for (let place = current + step; lanes[place]; place += step) {
      /** @type {LaneRow} */
      const { lane, track } = lanes[place];
      /** @type {number} */
      const row = lane.rows ? countBelow(lane.rows.starts, (choice ?? shown).from) : 0;
      /** @type {?Item} */
      const item = itemBeside(lane, row - 1, 1) ?? itemBeside(lane, row, -1);
      if (item && track.offsetHeight) return this.reach(item, lane);
    }
  }

  /**
   * Selects it, and pans to it if it is out of view.
   * @param {?Item} item
   * @param {Lane} lane
   * @returns {void}
   */
  reach(item, lane) {
    if (!item) return;
    /** @type {Stretch} */
    const { from, to } = this.timeline.shown;
    /** @type {Stretch} */
    const stretch = this.timeline.trace.stretch(item);
    this.timeline.chooseItem(item, lane);
    if (stretch.to < from || stretch.from > to) this.timeline.pan((stretch.from - from) / (to - from) - 0.25);
  }
}
