"use strict";

/**
 * What FlameGraph+Markup.swift writes. Frames come after their callers, and frame 0 is the whole.
 * @typedef {object} FlameData
 * @property {string} unit
 * @property {string} suffix Follows an amount.
 * @property {string[]} names By label, as are the next two.
 * @property {string[]} binaries
 * @property {string[]} roles "all", "cause", "app", "library", "folded" or, in a recording, "waiting".
 * @property {number[]} parents By frame, as are the next two.
 * @property {number[]} labels
 * @property {number[]} weights With the callees'.
 * @property {?{base: string, candidate: string, tolerance: number, weights: number[]}} difference
 */

/** A flame graph's frames: where each lies, and what to say about it. It touches no element. */
class FlameTree {
  /**
   * @param {FlameData} data
   * @param {number[]} widths The weights that decide the layout.
   */
  constructor(data, widths) {
    /** @type {FlameData} */
    this.data = data;
    /** @type {number[]} */
    this.widths = widths;
    /** @type {number[][]} Left to right, and only those with a width. */
    this.children = widths.map(() => []);
    /** @type {number[]} */
    this.starts = widths.map(() => 0);
    /** @type {number[]} */
    this.depths = widths.map(() => 0);
    data.parents.forEach((parent, frame) => {
      if (parent >= 0 && widths[frame] > 0) this.children[parent].push(frame);
    });
    /** @type {(frame: number) => number} Widest first, and what was folded last. */
    const rank = (frame) => (this.role(frame) === "folded" ? 0 : widths[frame]);
    this.children.forEach((children, parent) => {
      /** @type {number} */
      let start = this.starts[parent];
      children.sort((left, right) => rank(right) - rank(left) || left - right);
      for (const child of children) {
        this.starts[child] = start;
        this.depths[child] = this.depths[parent] + 1;
        start += widths[child];
      }
    });
  }

  /**
   * @param {number} frame
   * @returns {string}
   */
  name(frame) {
    return this.data.names[this.data.labels[frame]];
  }

  /**
   * @param {number} frame
   * @returns {string}
   */
  binary(frame) {
    return this.data.binaries[this.data.labels[frame]];
  }

  /**
   * @param {number} frame
   * @returns {string}
   */
  role(frame) {
    return this.data.roles[this.data.labels[frame]];
  }

  /**
   * @param {number} frame
   * @returns {number[]} Its callers, outermost first.
   */
  ancestors(frame) {
    /** @type {number[]} */
    const path = [];
    while ((frame = this.data.parents[frame]) >= 0) path.push(frame);
    return path.reverse();
  }

  /**
   * @param {number} top
   * @returns {number[]} It and all below it, row by row and left to right.
   */
  below(top) {
    /** @type {number[]} */
    const frames = [top];
    for (const frame of frames) frames.push(...this.children[frame]);
    return frames;
  }

  /**
   * The frames whose function or binary has this text, and their share, in which a stack counts once.
   * @param {string} text
   * @returns {{frames: number[], share: number}}
   */
  search(text) {
    /** @type {string} */
    const wanted = text.toLowerCase();
    /** @type {(frame: number) => boolean} */
    const matches = (frame) =>
      this.role(frame) !== "folded" && `${this.name(frame)}\n${this.binary(frame)}`.toLowerCase().includes(wanted);
    /** @type {number[]} */
    const frames = wanted ? this.below(0).slice(1).filter(matches) : [];
    /** @type {Set<number>} */
    const found = new Set(frames);
    /** @type {number[]} */
    const outermost = frames.filter((frame) => !this.ancestors(frame).some((caller) => found.has(caller)));
    return { frames, share: outermost.reduce((sum, frame) => sum + this.widths[frame], 0) / this.widths[0] };
  }

  /**
   * How a frame differs between the two sides. It is strong where it has doubled or halved, by a fiftieth or more of
   * the whole, so that neither the shared trunk nor the noise draws the eye.
   * @param {number} frame
   * @returns {?{direction: string, isStrong: boolean, text: string}}
   */
  change(frame) {
    if (!this.data.difference) return null;
    /** @type {number} */
    const before = this.data.difference.weights[frame];
    /** @type {number} */
    const after = this.data.weights[frame];
    /** @type {number} */
    const tolerance = this.data.difference.tolerance;
    /** @type {number} */
    const whole = Math.max(this.data.weights[0], this.data.difference.weights[0]);
    /** @type {boolean} */
    const isStrong = Math.abs(after - before) >= Math.max(Math.min(after, before), whole / 50);
    if (after > before * (1 + tolerance)) {
      /** @type {string} */
      const size =
        after < before * 3 ? `+${Math.round((after / before - 1) * 100)}%` : `${(after / before).toFixed(1)}x`;
      return { direction: "grown", isStrong, text: before ? `▲ ${size}` : "▲ new" };
    }
    if (after < before * (1 - tolerance)) {
      return { direction: "shrunk", isStrong, text: after ? `▼ −${formatShare(1 - after / before)}` : "▼ gone" };
    }
    return { direction: "level", isStrong: false, text: "" };
  }

  /**
   * @param {number} frame
   * @returns {string} Its figures, in words.
   */
  describe(frame) {
    /** @type {(weight: number) => string} */
    const amount = (weight) => formatAmount(weight, this.data.unit) + this.data.suffix;
    /** @type {FlameData["difference"]} */
    const difference = this.data.difference;
    /** @type {string[]} */
    const parts = [this.binary(frame) === this.name(frame) ? "no symbols" : this.binary(frame)];
    if (difference) {
      parts.push(
        `${amount(difference.weights[frame])} in ${difference.base}`,
        `${amount(this.data.weights[frame])} in ${difference.candidate}`,
        this.change(frame)?.text ?? "",
      );
    } else {
      /** @type {number} */
      const own = this.children[frame].reduce((rest, child) => rest - this.widths[child], this.widths[frame]);
      parts.push(amount(this.widths[frame]), `${formatShare(this.widths[frame] / this.widths[0])} of this graph`);
      // Weights have six digits, so less than this is rounding.
      if (own > this.widths[frame] * 1e-4) parts.push(`${amount(own)} in itself`);
    }
    return parts.filter(Boolean).join(" · ");
  }
}

/**
 * @param {number} share
 * @returns {string} As Format.percent has it: only all is 100%, and only nothing is 0%.
 */
function formatShare(share) {
  if (share <= 0) return "0%";
  if (share < 0.001) return "<0.1%";
  if (share >= 0.995 && share < 0.99999) return ">99%";
  return `${(share * 100).toFixed(share < 0.0995 ? 1 : 0)}%`;
}

/**
 * @param {number} value
 * @param {string} unit
 * @returns {string} In the units that Format.amount would choose.
 */
function formatAmount(value, unit) {
  if (unit === "percent") return formatShare(value / 100);
  if (unit === "share" && value <= 1) return formatShare(value);
  /** @type {Record<string, [size: number, name: string, from: number][]>} */
  const steps = {
    seconds: [[3600, "h", 7200], [60, "min", 120], [1, "s", 1], [0.001, "ms", Number.MIN_VALUE], [1, "s", 0]],
    bytes: [[1e12, "TB", 1e12], [1e9, "GB", 1e9], [1e6, "MB", 1e6], [1e3, "kB", 1e3], [1, "B", 0]],
    secondsPerHour: [[1, "s/h", 0]],
    share: [[1, "builds' worth", 0]],
    count: [[1, "", 0]],
  };
  /** @type {[number, string, number]} */
  const [size, name] = steps[unit]?.find((step) => value >= step[2]) ?? [1, value === 1 ? unit.slice(0, -1) : unit, 0];
  /** @type {Intl.NumberFormatOptions} */
  const digits = value / size < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return `${(value / size).toLocaleString("en-US", digits)} ${name}`.trimEnd();
}
