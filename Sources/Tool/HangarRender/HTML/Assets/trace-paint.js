/** Draws a stretch of the recording on a canvas. Its work follows the canvas's width, and not the number of rows. */
class Painter {
  /** @type {number} Rows narrower than this many pixels are drawn together, as strongly as they fill them. */
  static grain = 2;

  /**
   * Clears the canvas, and fits it to its box.
   * @param {HTMLCanvasElement} canvas
   * @param {Trace} trace
   * @param {Stretch} shown
   */
  constructor(canvas, trace, shown) {
    /** @type {Trace} */
    this.trace = trace;
    /** @type {Stretch} */
    this.shown = shown;
    /** @type {number} */
    this.width = canvas.clientWidth;
    /** @type {number} */
    this.height = canvas.clientHeight;
    /** @type {number} The time in one pixel. */
    this.pixel = (shown.to - shown.from) / Math.max(this.width, 1);
    /** @type {CSSStyleDeclaration} */
    this.style = getComputedStyle(canvas);
    /** @type {number[]} */
    const size = [this.width, this.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    /** @type {CanvasRenderingContext2D} */
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.pen.clearRect(0, 0, this.width, this.height);
    this.pen.font = `11px ${this.style.fontFamily}`;
    this.pen.textBaseline = "middle";
  }

  /**
   * @param {string} colour
   * @param {number} alpha
   * @returns {void}
   */
  use(colour, alpha = 1) {
    this.pen.fillStyle = this.pen.strokeStyle = this.style.getPropertyValue(`--${colour}`);
    this.pen.globalAlpha = alpha;
  }

  /**
   * @param {number} time
   * @returns {number} Kept near the canvas, since a far edge would lose its precision there.
   */
  x(time) {
    return Math.min(Math.max((time - this.shown.from) / this.pixel, -4), this.width + 4);
  }

  /**
   * @param {Stretch} stretch
   * @param {number} top
   * @param {number} height
   * @returns {[number, number, number, number]}
   */
  box({ from, to }, top, height) {
    return [this.x(from), top, Math.max(this.x(to) - this.x(from), Painter.grain), height];
  }

  /**
   * @param {number} height The ruler's. Its lines go on down the canvas.
   * @returns {void}
   */
  ruler(height) {
    /** @type {number} */
    const power = 10 ** Math.floor(Math.log10(this.pixel * 84));
    /** @type {number} */
    const step = power * ([1, 2, 5].find((times) => times * power >= this.pixel * 84) ?? 10);
    for (let tick = Math.floor(this.shown.from / step); tick * step < this.shown.to; tick++) {
      /** @type {number} */
      const x = Math.round((tick * step - this.shown.from) / this.pixel);
      this.use("soft", 0.16);
      this.pen.fillRect(x, 0, 1, this.height);
      this.use("soft");
      if (x >= 0) this.pen.fillText(formatMoment(tick * step, step), x + 5, height / 2);
    }
  }

  /**
   * Covers the lane's hatching where it was recorded.
   * @param {Lane} lane
   * @param {number} top
   * @param {number} height
   * @returns {void}
   */
  ground(lane, top, height) {
    this.use("page");
    for (const [from, to] of lane.known) {
      if (to > this.shown.from && from < this.shown.to) this.pen.fillRect(...this.box({ from, to }, top, height));
    }
  }

  /**
   * @param {Lane} lane
   * @param {number} top
   * @param {number} level The height of one.
   * @returns {void}
   */
  lane({ rows, strips, levels, kind }, top, level) {
    if (!rows) return;
    for (const strip of strips) {
      if (kind === "samples") this.load(strip, top, levels * level - 1);
      else this.spans(rows, strip, top + strip.level * level, level - 1);
    }
  }

  /**
   * The share of the time that samples stand for, in bars wide enough to hold a few.
   * @param {Strip} strip
   * @param {number} top
   * @param {number} height
   * @returns {void}
   */
  load(strip, top, height) {
    /** @type {number} */
    const usual = Math.max(strip.sums[strip.starts.length] / strip.starts.length, 1e3);
    /** @type {number} It goes in doublings, so that the bars keep their shape while the timeline moves. */
    const bar = usual * 2 ** Math.max(Math.ceil(Math.log2((Painter.grain * this.pixel) / usual)), 2);
    this.use(strip.colour);
    for (let from = Math.floor(this.shown.from / bar) * bar; from < this.shown.to; from += bar) {
      /** @type {number} */
      const busy = strip.sums[countBelow(strip.starts, from + bar)] - strip.sums[countBelow(strip.starts, from)];
      /** @type {number[]} */
      const [left, right, tall] = [this.x(from), this.x(from + bar), Math.min(busy / bar, 1) * height].map(Math.round);
      if (busy) this.pen.fillRect(left, top + height, right - left, -Math.max(tall, 1));
    }
  }

  /**
   * @param {Rows} rows
   * @param {Strip} strip
   * @param {number} top
   * @param {number} height
   * @returns {void}
   */
  spans(rows, strip, top, height) {
    /** @type {number} */
    const grain = Painter.grain * this.pixel;
    /** @type {number} A state is as faint as it is brief. Trouble is drawn in full, however brief. */
    const faintest = rows.kind === "states" ? 0 : ["red", "orange", "write"].includes(strip.colour) ? 1 : 0.5;
    /** @type {[row: number, left: number, width: number][]} */
    const wide = [];
    /** @type {number} */
    const end = countBelow(strip.starts, this.shown.to);
    /** @type {number} */
    const first = countBelow(strip.starts, this.shown.from);
    this.use(strip.colour);
    for (let place = countBelow(strip.reaches, this.shown.from); place < end; ) {
      /** @type {number} */
      const row = strip.members[place];
      /** @type {number} */
      const start = rows.starts[row];
      if (rows.lengths[row] >= grain || place < first) {
        /** @type {number[]} */
        const [left, , width] = this.box({ from: start, to: start + rows.lengths[row] }, top, height);
        this.pen.globalAlpha = 1;
        this.pen.fillRect(left, top, width > 4 ? width - 1 : width, height);
        if (width > 36) wide.push([row, Math.max(left, 0), Math.min(left + width, this.width) - Math.max(left, 0)]);
        place = Math.max(place + 1, first - 1);
        continue;
      }
      /** @type {number} */
      const cell = Math.floor((start - this.shown.from) / grain);
      /** @type {number} */
      let next = Math.max(countBelow(strip.starts, this.shown.from + (cell + 1) * grain), place + 1);
      if (next > place + 1 && rows.lengths[strip.members[next - 1]] >= grain) next--;
      this.pen.globalAlpha = faintest + (1 - faintest) * Math.min((strip.sums[next] - strip.sums[place]) / grain, 1);
      this.pen.fillRect(cell * Painter.grain, top, Painter.grain, height);
      place = next;
    }
    if (height < 12) return;
    this.use("on-span");
    for (const [row, left, width] of wide) this.label({ rows, row }, left + 5, top + height / 2 + 0.5, width - 9);
  }

  /**
   * @param {Item} item
   * @param {number} x
   * @param {number} y
   * @param {number} room
   * @returns {void}
   */
  label(item, x, y, room) {
    /** @type {string} */
    const title = this.trace.title(item);
    /** @type {string} */
    const length = formatTime(item.rows.lengths[item.row]);
    /** @type {string} What matters most where both do not fit. */
    const gist = ["hangs", "hitches", "groups"].includes(item.rows.kind) ? length : title;
    /** @type {string} */
    const whole = `${title}  ${length}`;
    /** @type {number} */
    const fitting = Math.floor((gist.length * room) / this.pen.measureText(gist).width);
    /** @type {string} */
    const short = fitting >= gist.length ? gist : fitting > 4 && gist === title ? `${title.slice(0, fitting - 2)}…` : "";
    this.pen.fillText(this.pen.measureText(whole).width <= room ? whole : short, x, y, room);
  }

  /**
   * @param {Stretch} stretch
   * @returns {void}
   */
  band(stretch) {
    /** @type {number[]} */
    const [left, , width] = this.box(stretch, 0, 0);
    this.use("accent", 0.1);
    this.pen.fillRect(left, 0, width, this.height);
    this.use("accent");
    for (const x of [left, left + width - 1]) this.pen.fillRect(Math.round(x), 0, 1, this.height);
  }
}
