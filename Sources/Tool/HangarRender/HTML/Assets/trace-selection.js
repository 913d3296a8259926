/** What happened in the selected stretch: its states, flame graph, system calls and updates. */
class SelectionPanel {
  /** @type {number} Of each table. */
  static rows = 8;

  /**
   * @param {HTMLElement} root
   * @param {Trace} trace
   * @param {(view: string) => void} explain Shows a view's graph.
   */
  constructor(root, trace, explain) {
    /** @type {Trace} */
    this.trace = trace;
    /** @type {(view: string) => void} */
    this.explain = explain;
    /** @type {Choice} */
    this.choice = { from: 0, to: 0, thread: -1 };
    /** @type {HTMLElement} */
    this.heading = element("h3", { "aria-live": "polite" });
    /** @type {HTMLSelectElement} */
    this.menu = element("select", { "aria-label": "Thread" }, element("option", { value: "-1" }, "All threads"));
    trace.data.threads.forEach((title, thread) => {
      if (!this.hasOwnRows(thread)) return;
      this.menu.append(element("option", { value: String(thread) }, title));
    });
    /** @type {HTMLElement} */
    this.body = element("div", {});
    this.menu.addEventListener("change", () => this.show({ ...this.choice, thread: Number(this.menu.value) }));
    root.append(element("div", { class: "tools" }, this.heading, this.menu), this.body);
  }

  /**
   * @param {number} thread
   * @returns {boolean} False for the unknown thread of a write or a hitch.
   */
  hasOwnRows(thread) {
    return ["samples", "states", "calls", "updates"].some((kind) => this.trace.all(kind, thread).length);
  }

  /**
   * @param {Choice} chosen
   * @returns {void}
   */
  show(chosen) {
    /** @type {Choice} */
    const choice = (this.choice = { ...chosen, thread: this.hasOwnRows(chosen.thread) ? chosen.thread : -1 });
    /** @type {Choice} */
    const { item, from, to } = choice;
    /** @type {string} */
    const range = `${formatTime(to - from)} · from ${formatMoment(from, Math.min(to - from || 1e6, 1e6))}`;
    this.heading.replaceChildren(
      item ? this.trace.title(item) : to - from < this.trace.data.end ? "Range" : "Whole run",
      " ",
      element("small", {}, item ? this.trace.describe(item) : range),
    );
    this.menu.value = String(choice.thread);
    if (to === from) return this.body.replaceChildren(note("It has no length. Drag over a range to see stacks."));
    /** @type {string[]} */
    const remarks = [
      item?.rows.kind === "hitches" ? `This covers its whole frame, of ${formatTime(to - from)}.` : "",
      this.states(),
      this.trace.rows.some((rows) => rows.isThinned) ? "The timeline was thinned, so counts here may be low." : "",
    ];
    /** @type {HTMLElement} */
    const figure = element("figure", { class: "flame", "aria-label": "Flame graph of the selection" });
    this.body.replaceChildren(
      ...(remarks.some(Boolean) ? [note(remarks.join(" "))] : []),
      figure,
      element("div", { class: "cards" }, this.calls(), this.updates()),
    );
    this.flame(figure);
  }

  /**
   * @param {string} kind
   * @returns {string} What to say where the selection has none of a kind.
   */
  absence(kind) {
    /** @type {TraceData["parts"][string]} */
    const { known, absence } = this.trace.data.parts[kind];
    if (!known.length) return `${absence}.`;
    return known[0][1] < this.choice.to ? "Unknown: the table ends before this does." : "";
  }

  /** @returns {string} */
  states() {
    /** @type {Map<string, number>} */
    const times = new Map();
    for (const rows of this.choice.thread < 0 ? [] : this.trace.all("states", this.choice.thread)) {
      rows.within(this.choice, (row, length) => {
        /** @type {string} */
        const state = this.trace.title({ rows, row });
        times.set(state, (times.get(state) ?? 0) + length);
      });
    }
    /** @type {number} */
    const whole = this.choice.to - this.choice.from;
    /** @type {number} */
    const rest = [...times.values()].reduce((left, time) => left - time, whole);
    if (times.size && rest > whole / 100) times.set("In no recorded state", rest);
    return [...times]
      .sort((left, right) => right[1] - left[1])
      .map(([state, time]) => `${state} for ${formatTime(time)}.`)
      .join(" ");
  }

  /**
   * @param {HTMLElement} figure
   * @returns {void}
   */
  flame(figure) {
    /** @type {ReturnType<typeof flameOf>} */
    const { data, samples, waited } = flameOf(this.trace, this.choice);
    if (!data.weights[0]) {
      /** @type {string} */
      const reason = this.absence("samples") || "No sample fell in this, so where the time went is unknown.";
      return figure.replaceWith(note(`No flame graph. ${reason}`));
    }
    /** @type {string[]} */
    const caption = [
      `From ${formatCount(samples, "sample")}${waited ? `, and ${formatTime(waited)} in system calls` : ""}.`,
      samples < 10 ? "So few samples say little of the time spent running." : "",
      samples && !this.trace.data.hasTimedSamples ? "Their times are inferred from the gaps between them." : "",
      this.absence("samples") && `Samples: ${this.absence("samples")}`,
    ];
    figure.append(element("figcaption", { class: "note" }, caption.join(" ")));
    /** @type {FlameView} */
    const view = new FlameView(figure, "selection-flame", data);
    // The callers that every stack shares are the least of it, so a tall graph opens at its heaviest app function.
    /** @type {number[]} */
    const heaviest = [0];
    for (const frame of heaviest) heaviest.push(...view.tree.children[frame].slice(0, 1));
    view.zoom(0, heaviest.reverse().find((frame) => view.tree.role(frame) === "app") ?? 0);
    view.graph.scrollTop = (view.tree.depths[view.selected] - 10) * (view.boxes.get(0)?.offsetHeight ?? 0);
  }

  /**
   * @param {string} kind
   * @param {(rows: Rows, row: number) => number} key
   * @returns {{item: Item, time: number, counts: number[]}[]} Longest first. The counts are by tag.
   */
  totals(kind, key) {
    /** @type {Map<number, {item: Item, time: number, counts: number[], reach: number, rows: Rows}>} */
    const totals = new Map();
    for (const rows of this.trace.all(kind, this.choice.thread)) {
      rows.within(this.choice, (row, length) => {
        /** @type {ReturnType<typeof totals.get>} */
        let total = totals.get(key(rows, row));
        if (!total) {
          total = { item: { rows, row }, time: 0, counts: [0, 0, 0, 0], reach: 0, rows };
          totals.set(key(rows, row), total);
        }
        total.counts[rows.tags[row]]++;
        // One inside another of the same name adds no time.
        if (total.rows === rows && rows.starts[row] + rows.lengths[row] <= total.reach) return;
        total.time += length;
        total.rows = rows;
        total.reach = rows.starts[row] + rows.lengths[row];
      });
    }
    return [...totals.values()].sort((left, right) => right.time - left.time);
  }

  /** @returns {HTMLElement} */
  calls() {
    /** @type {string[]} */
    const texts = this.trace.data.texts;
    /** @type {ReturnType<SelectionPanel["totals"]>} */
    const totals = this.totals("calls", (rows, row) => rows.names[row] * texts.length + rows.notes[row]);
    /** @type {string} */
    const none =
      this.absence("calls") ||
      (this.trace.data.isOwn ? "None seen. Only calls that wait are, and brief ones are often missed." : "None.");
    return this.table(["System calls", "Count", "Time"], totals, none, ({ item, counts, time }) => [
      element(
        "span",
        {},
        element("code", {}, this.trace.title(item)),
        " ",
        element("small", {}, texts[item.rows.notes[item.row]]),
      ),
      formatCount(counts[0]),
      formatTime(time),
    ]);
  }

  /** @returns {HTMLElement} */
  updates() {
    /** @type {ReturnType<SelectionPanel["totals"]>} */
    const totals = this.totals("updates", (rows, row) => rows.names[row]);
    /** @type {string[]} Instruments tells of neither. */
    const marks = this.trace.data.isOwn ? ["Unnecessary", "Checks"] : [];
    /** @type {string} */
    const none = this.absence("updates") || "None.";
    return this.table(["Views", "Updates", ...marks, "Time"], totals, none, ({ item, counts, time }) => {
      /** @type {string} */
      const name = this.trace.title(item);
      return [
        this.trace.data.views.some((view) => view.name === name)
          ? button(name, () => this.explain(name), { class: "link", title: "Show why it ran" })
          : name,
        formatCount(counts[Mark.ran] + counts[Mark.unnecessary] + counts[Mark.unfinished]),
        ...(marks.length ? [formatCount(counts[Mark.unnecessary]), formatCount(counts[Mark.check])] : []),
        formatTime(time),
      ];
    });
  }

  /**
   * @template Total
   * @param {string[]} header
   * @param {Total[]} totals
   * @param {string} none
   * @param {(total: Total) => (Node | string)[]} cells
   * @returns {HTMLElement}
   */
  table(header, totals, none, cells) {
    if (!totals.length) return element("div", {}, element("h4", {}, header[0]), note(none));
    /** @type {HTMLElement[]} */
    const rows = totals
      .slice(0, SelectionPanel.rows)
      .map(
        (total) => element("tr", {}, ...cells(total).map((cell, column) => element(column ? "td" : "th", {}, cell))),
      );
    /** @type {HTMLElement} */
    const head = element("thead", {}, element("tr", {}, ...header.map((title) => element("th", {}, title))));
    return element(
      "div",
      { class: "table" },
      element("table", {}, head, element("tbody", {}, ...rows)),
      totals.length > rows.length ? note(`And ${formatCount(totals.length - rows.length)} more.`) : "",
    );
  }
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
function note(text) {
  return element("p", { class: "note" }, text);
}
